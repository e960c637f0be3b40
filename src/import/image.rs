//! Images as other files name or hold them.

use super::{aseprite, unsupported::refusing_by_name};
use crate::{
    Result,
    geometry::{Rect, Size},
    input::{Cause, Files, Locate, cause, decode_rgba},
    raster::{Cell, Rgb},
};
use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT};
use image::RgbaImage;
use std::{
    path::Path,
    sync::{Arc, Mutex},
};

/// Images of this size are decoded one at a time, so that each finds out truly whether there is memory for it.
const LARGE_PIXELS: u64 = 1 << 24;
static DECODING_LARGE: Mutex<()> = Mutex::new(());

/// A rect of a shared image.
#[derive(Clone)]
pub(crate) struct ImagePart {
    pub image: Arc<RgbaImage>,
    pub rect: Rect,
}

impl ImagePart {
    pub fn whole(image: Arc<RgbaImage>) -> Self {
        Self { rect: Size::from(<[u32; 2]>::from(image.dimensions())).rect(), image }
    }

    pub fn to_cell(&self) -> Cell {
        Cell::region(self.image.clone(), self.rect)
    }
}

/// Which pixels of an image are made transparent.
#[derive(Clone, Copy)]
pub(crate) enum ColorKey {
    /// Those of this colour, whatever their alpha, as a scene means it.
    AnyAlpha(Rgb),
    /// Only those that are also opaque, as Tiled means it.
    Opaque(Rgb),
}

impl ColorKey {
    fn hides(self, [color @ .., alpha]: [u8; 4]) -> bool {
        match self {
            Self::AnyAlpha(key) => color == key,
            Self::Opaque(key) => color == key && alpha == u8::MAX,
        }
    }
}

/// The picture in a file of any format that we know, as 8-bit straight RGBA. Of an animation, the first frame.
pub(crate) fn read(path: &Path, key: Option<ColorKey>, files: &Files) -> Result<Arc<RgbaImage>> {
    let mut image = refusing_by_name(path, || files.image(path, |bytes| decode(bytes, files)))?;
    apply_key(&mut image, key, files).at(path)?;
    Ok(image)
}

/// A picture that a text file holds as base64, which may be in the form of a `data:` URL.
pub(crate) fn embedded(text: &str, key: Option<ColorKey>, files: &Files) -> Result<Arc<RgbaImage>, Cause> {
    let digits = match text.strip_prefix("data:") {
        Some(url) => url.split_once(";base64,").ok_or_else(|| cause!("the embedded image is not in base64"))?.1,
        None => text,
    };
    let image = decode(&from_base64(digits)?, files).map_err(|fault| cause!("the embedded image {fault}"))?;
    let mut image = Arc::new(image);
    apply_key(&mut image, key, files).map(|()| image)
}

/// Whether what stands in the place of a file's name is the picture itself.
pub(crate) fn is_embedded(source: &str) -> bool {
    source.starts_with("data:")
}

/// The bytes of base64 that may be broken into lines.
pub(super) fn from_base64(text: &str) -> Result<Vec<u8>, Cause> {
    STANDARD_PAD_INDIFFERENT.decode(text.split_ascii_whitespace().collect::<String>()).context("broken base64")
}

fn decode(bytes: &[u8], files: &Files) -> Result<RgbaImage, Cause> {
    if aseprite::is_aseprite(bytes) {
        return aseprite::first_frame(bytes, files);
    }
    let mut turn = None;
    let mut admit = |size: Size| {
        turn = (size.area() >= LARGE_PIXELS).then(|| crate::lock(&DECODING_LARGE));
        files.reserve_pixels(size)
    };
    decode_rgba(bytes, &mut admit)
}

/// An image that is shared is copied first.
pub(super) fn apply_key(image: &mut Arc<RgbaImage>, key: Option<ColorKey>, files: &Files) -> Result<(), Cause> {
    let Some(key) = key else { return Ok(()) };
    if Arc::strong_count(image) > 1 {
        files.reserve_pixels(Size::new(image.width(), image.height()))?;
    }
    for pixel in Arc::make_mut(image).pixels_mut().filter(|pixel| key.hides(pixel.0)) {
        pixel.0[3] = 0;
    }
    Ok(())
}
