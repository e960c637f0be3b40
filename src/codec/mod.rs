//! Writing PNG and APNG.

mod apng;
mod chunk;
mod deflate;
mod fast;
mod small;
#[cfg(test)]
mod tests;

pub(crate) use apng::{ApngFrame, ApngWriter};
pub use deflate::Tuning;
pub use small::golden_png;

use crate::{
    geometry::{Point, Rect, Size},
    raster::{Palette, Surface},
};
use std::{fmt, sync::Arc};

/// What a PNG is made for. Both kinds are lossless and standard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum PngEffort {
    /// Compress only what changed since the last frame.
    #[default]
    Fast,
    /// Try hard, for files that are kept.
    Small,
}

/// Encodes the frames of one canvas, each as a PNG of its own.
///
/// A file's bytes depend on its pixels, its origin and the arguments of [`new`](Self::new), never on the frames before it.
///
/// ```
/// use ronin_render::codec::{PngEffort, PngEncoder, Tuning};
/// use ronin_render::{geometry::{Rect, Size}, raster::Surface};
///
/// let mut canvas = Surface::new(Size::new(64, 64));
/// let mut encoder = PngEncoder::new(PngEffort::Fast, Tuning::default());
/// assert!(encoder.encode(&canvas, &[]).starts_with(b"\x89PNG"));
///
/// let dot = Rect::from_xywh(8, 8, 2, 2);
/// canvas.fill(dot, [255, 0, 0]);
/// let second = image::load_from_memory(encoder.encode(&canvas, &[dot]))?;
/// assert_eq!(second.into_rgb8(), canvas.to_image());
/// # Ok::<(), image::ImageError>(())
/// ```
pub struct PngEncoder {
    effort: PngEffort,
    tuning: Tuning,
    /// The size and palette of the last canvas.
    shape: (Size, Option<Arc<Palette>>),
    origin: Point,
    fast: Option<fast::FastPng>,
    small: Vec<u8>,
}

impl fmt::Debug for PngEncoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PngEncoder").field("effort", &self.effort).finish_non_exhaustive()
    }
}

impl PngEncoder {
    /// An encoder that has seen no frame.
    pub fn new(effort: PngEffort, tuning: Tuning) -> Self {
        Self { effort, tuning, shape: Default::default(), origin: Point::default(), fast: None, small: Vec::new() }
    }

    /// The file for `canvas`, which must not be empty. After the first call, `changed` must hold every pixel that
    /// differs from the last, unless the size does too.
    pub fn encode(&mut self, canvas: &Surface, changed: &[Rect]) -> &[u8] {
        self.encode_at(canvas, Point::default(), changed)
    }

    /// The same for a canvas that shows a plane from `origin` on. Here `changed` must hold the pixels that differ
    /// from what the last canvas showed of the same place in the plane, so a pan alone changes none.
    pub fn encode_at(&mut self, canvas: &Surface, origin: Point, changed: &[Rect]) -> &[u8] {
        let shape = (canvas.size(), canvas.format().palette.clone());
        if self.shape != shape {
            (self.shape, self.fast, self.small) = (shape, None, Vec::new());
        }
        if self.effort == PngEffort::Small {
            let has_moved = std::mem::replace(&mut self.origin, origin) != origin;
            if has_moved || !changed.is_empty() || self.small.is_empty() {
                self.small = small::smallest_png(canvas);
            }
            return &self.small;
        }
        self.fast.get_or_insert_with(|| fast::FastPng::new(canvas, &self.tuning)).encode(canvas, origin, changed)
    }
}

/// A zlib stream of `bytes`, at a `level` from 1 to 9.
pub(crate) fn zlib(bytes: &[u8], level: i32) -> Vec<u8> {
    let mut stream = vec![0; zlib_rs::compress_bound(bytes.len())];
    zlib_rs::compress_slice(&mut stream, bytes, zlib_rs::DeflateConfig::new(level)).0.to_vec()
}
