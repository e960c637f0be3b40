//! Comparing a frame with the picture that was expected.

use crate::{
    geometry::{Rect, Size},
    raster::{PixelMask, Surface},
};
use image::{DynamicImage, RgbImage};
use serde::Serialize;

/// How two pictures of one size differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// How many pixels differ.
    pub pixels: u64,
    /// The smallest rect around them.
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// The largest difference in red, green, blue or alpha, out of 255.
    pub max_channel_difference: u8,
}

impl Difference {
    /// Compares decoded pixels, alpha included. A pixel differs if a channel is off by more than `allowed` levels.
    ///
    /// # Panics
    /// If the sizes differ.
    ///
    /// ```
    /// use ronin_render::{analysis::Difference, geometry::{Rect, Size}, raster::Surface};
    ///
    /// let mut frame = Surface::new(Size::new(8, 8));
    /// let expected = frame.to_image().into();
    /// frame.fill(Rect::from_xywh(1, 2, 3, 1), [0, 9, 0]);
    ///
    /// let found = Difference::between(&expected, &frame, 0).unwrap();
    /// assert_eq!((found.pixels, found.max_channel_difference), (3, 9));
    /// assert_eq!(Difference::between(&expected, &frame, 9), None);
    /// ```
    pub fn between(expected: &DynamicImage, actual: &Surface, allowed: u8) -> Option<Self> {
        locate(expected, actual, allowed).map(|(difference, _)| difference)
    }
}

/// The difference, and the pixels that make it up.
pub(super) fn locate(expected: &DynamicImage, actual: &Surface, allowed: u8) -> Option<(Difference, PixelMask)> {
    let size = actual.size();
    assert_eq!(Size::new(expected.width(), expected.height()), size);
    let (mut mask, mut largest) = (PixelMask::new(size), 0);
    let mut row = vec![0; size.width as usize * 3];
    // Opaque pictures are the rule, and compare a row at a time.
    let with_alpha = expected.as_rgb8().is_none().then(|| expected.to_rgba8());
    let (bytes, depth) = with_alpha.as_ref().map_or((expected.as_bytes(), 3), |image| (image, 4));
    for (y, wanted) in (0..).zip(bytes.chunks_exact(size.width as usize * depth)) {
        actual.read_rgb(Rect { top: y, bottom: y + 1, ..size.rect() }, &mut row);
        if wanted == row {
            continue;
        }
        for (x, (wanted, got)) in wanted.chunks_exact(depth).zip(row.as_chunks::<3>().0).enumerate() {
            let alpha_gap = wanted.get(3).map_or(0, |alpha| 255 - alpha);
            let gap = (0..3).fold(alpha_gap, |gap, channel| gap.max(wanted[channel].abs_diff(got[channel])));
            if gap > allowed {
                mask.insert(x, y, 1);
                largest = largest.max(gap);
            }
        }
    }
    let bounds = mask.hull_in(size.rect())?;
    Some((Difference { pixels: mask.count_in(bounds), bounds, max_channel_difference: largest }, mask))
}

/// The frame as a pale ghost, with the pixels of `mask` in magenta.
pub(super) fn highlight(actual: &Surface, mask: &PixelMask) -> RgbImage {
    let mut picture = actual.to_image();
    for (row, marks) in picture.rows_mut().zip(mask.rows()) {
        for (x, pixel) in row.enumerate() {
            let ghost = 191 + (pixel.0.iter().map(|&channel| u16::from(channel)).sum::<u16>() / 12) as u8;
            pixel.0 = if marks[x / 64] >> (x % 64) & 1 == 1 { [255, 0, 160] } else { [ghost; 3] };
        }
    }
    picture
}
