//! How far a picture is from its golden, and where.

use super::members;
use crate::{
    capture::Shot,
    geometry::{Rect, Size},
    raster::{PixelMask, Rgb, Surface},
};
use serde::Serialize;
use std::fmt;

const MARK: Rgb = [255, 0, 160];
/// The darkest grey of the faded picture under the marks.
const PALE: u8 = 191;

/// How two pictures of one size differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// How many pixels differ.
    pub pixels: u64,
    /// The smallest rect around them.
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// The largest difference in red, green, blue or alpha, out of 255.
    pub max_channel_difference: u8,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pixels, bounds, max_channel_difference: levels } = self;
        let differ = if *pixels == 1 { "pixel differs" } else { "pixels differ" };
        write!(f, "{pixels} {differ} in {bounds:?}, by up to {levels} of 255")
    }
}

/// The pixels outside `ignore` in which a channel is off by more than `allowed` levels, if there are any.
pub(super) fn locate(expected: &Shot, actual: &Shot, allowed: u8, ignore: &[Rect]) -> Option<(Difference, PixelMask)> {
    let view = actual.size().rect();
    let mut mask = actual.differences_from(expected);
    ignore.iter().filter_map(|rect| rect.intersection(view)).for_each(|rect| mask.remove(rect));

    let mut largest = 0;
    let mut beyond_tolerance = (allowed > 0).then(|| PixelMask::new(view.size()));
    for (x, y) in members(&mask) {
        let channels = expected.pixel(x, y).into_iter().zip(actual.pixel(x, y));
        let gap = channels.fold(0, |gap, (expected, actual)| expected.abs_diff(actual).max(gap));
        if let Some(beyond) = beyond_tolerance.as_mut().filter(|_| gap > allowed) {
            beyond.insert(x as usize, y, 1);
        }
        largest = largest.max(gap);
        if (allowed, largest) == (0, u8::MAX) {
            break;
        }
    }
    let mask = beyond_tolerance.unwrap_or(mask);
    let bounds = mask.hull_in(view)?;
    Some((Difference { pixels: mask.count_in(bounds), bounds, max_channel_difference: largest }, mask))
}

/// For pictures of two sizes, laid corner on corner: the pixels that differ, and those that only one of them has.
pub(super) fn across_sizes(expected: &Shot, actual: &Shot) -> PixelMask {
    let [old, new] = [expected, actual].map(|shot| shot.size().rect());
    let common = old.intersection(new).unwrap_or_default();
    let mut mask = PixelMask::new(old.hull(new).size());
    mask.fill(old);
    mask.fill(new);
    mask.remove(common);
    for (x, y) in members(&actual.cropped(common.size()).differences_from(&expected.cropped(common.size()))) {
        mask.insert(x as usize, y, 1);
    }
    mask
}

/// A picture the size of `mask`: `actual` in pale grey, with the pixels of the mask in magenta.
pub(super) fn highlight(actual: &Shot, mask: &PixelMask) -> Surface {
    let Size { width, height } = mask.size();
    let mut picture = image::RgbImage::from_pixel(width, height, [255; 3].into());
    for (row, colors) in picture.rows_mut().zip(actual.color.to_image().rows()) {
        for (pixel, color) in row.zip(colors) {
            let brightness: u16 = color.0.into_iter().map(u16::from).sum();
            pixel.0 = [PALE + (brightness / 12) as u8; 3];
        }
    }
    members(mask).for_each(|(x, y)| picture[(x as u32, y as u32)].0 = MARK);
    picture.into()
}
