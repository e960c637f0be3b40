//! A decoded picture, and the one way in which two are compared.

use crate::{
    Result,
    geometry::{Rect, Size},
    input::{Files, into_rgba},
    raster::{PixelMask, Surface},
};
use image::{DynamicImage, RgbaImage, buffer::ConvertBuffer};
use std::path::Path;

const OPAQUE: u8 = 255;

/// A picture from a file or a canvas: 8-bit colour, and alpha if it has any.
pub(crate) struct Shot {
    /// Never in a palette, so that any two can be compared as bytes.
    pub color: Surface,
    /// Row by row, unless every pixel is opaque.
    pub alpha: Option<Vec<u8>>,
}

impl From<DynamicImage> for Shot {
    fn from(image: DynamicImage) -> Self {
        Self::new(image, None)
    }
}

impl Shot {
    fn new(image: DynamicImage, spare: Option<Self>) -> Self {
        let spare = spare.map(|spare| spare.color);
        if let DynamicImage::ImageRgb8(rgb) = &image {
            return Self { color: Surface::of_image(rgb, spare), alpha: None };
        }
        let rgba = into_rgba(image);
        let alphas = || rgba.as_chunks::<4>().0.iter().map(|pixel| pixel[3]);
        let is_opaque = alphas().fold(OPAQUE, |all, alpha| all & alpha) == OPAQUE;
        let alpha = (!is_opaque).then(|| alphas().collect());
        Self { color: Surface::of_image(&rgba.convert(), spare), alpha }
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::load_over(path, None)
    }

    /// The same in the memory of `spare`, if that fits.
    pub fn load_over(path: &Path, spare: Option<Self>) -> Result<Self> {
        Files::lone_image(path).map(|image| Self::new(image, spare))
    }

    pub fn copy_of(color: &Surface, alpha: Option<&[u8]>) -> Self {
        let mut copy = Surface::new(color.size());
        copy.copy_from(color, [0, 0], color.size().rect());
        Self { color: copy, alpha: alpha.map(<[u8]>::to_vec) }
    }

    pub fn size(&self) -> Size {
        self.color.size()
    }

    /// Red, green, blue and alpha.
    pub fn pixel(&self, x: i32, y: i32) -> [u8; 4] {
        let [red, green, blue] = self.color.pixel(x, y);
        [red, green, blue, self.alpha_at(x, y)]
    }

    fn alpha_at(&self, x: i32, y: i32) -> u8 {
        self.alpha.as_ref().map_or(OPAQUE, |alpha| alpha[y as usize * self.size().width as usize + x as usize])
    }

    /// The top-left part that is `size` large.
    pub fn cropped(&self, size: Size) -> Self {
        let crop = |alpha: &Vec<u8>| {
            let rows = alpha.chunks(self.size().width as usize).take(size.height as usize);
            rows.flat_map(|row| &row[..size.width as usize]).copied().collect()
        };
        Self { color: self.color.crop(size.rect()), alpha: self.alpha.as_ref().map(crop) }
    }

    pub fn to_rgba(&self) -> RgbaImage {
        let Size { width, height } = self.size();
        RgbaImage::from_fn(width, height, |x, y| self.pixel(x as i32, y as i32).into())
    }

    /// The pixels in which any channel differs from that of `other`, which has the same size.
    ///
    /// The colour of a transparent pixel counts too: an engine that leaves its alpha at zero still shows it.
    pub fn differences_from(&self, other: &Self) -> PixelMask {
        let view = self.size().rect();
        let mut mask = PixelMask::new(self.size());
        self.color.mark_differences([&other.color], view, &mut mask);
        if self.alpha != other.alpha {
            for (x, y) in pixels_of(view).filter(|&(x, y)| self.alpha_at(x, y) != other.alpha_at(x, y)) {
                mask.insert(x as usize, y, 1);
            }
        }
        mask
    }
}

fn pixels_of(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
    (rect.top..rect.bottom).flat_map(move |y| (rect.left..rect.right).map(move |x| (x, y)))
}
