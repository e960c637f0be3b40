//! A level's background image: cropped, scaled or repeated once, on loading.

use super::format::LevelSpec;
use crate::{
    geometry::{Size, round},
    import::{image::ImagePart, map::LayerPart},
    input::{Cause, Files, cause},
};
use image::RgbaImage;
use std::sync::Arc;

/// The image as it lies in the level, and its top-left there, unless none of it shows.
pub(super) fn place(
    level: &LevelSpec,
    image: Arc<RgbaImage>,
    files: &Files,
) -> Result<Option<([f64; 2], LayerPart)>, Cause> {
    let placement = level.bg_placement.as_ref().ok_or_else(|| cause!("the background image has no place"))?;
    let repeats = level.bg_pos.as_deref() == Some("Repeat");
    let [across, down] = [0, 1].map(|axis| {
        let level_length = [level.px_wid, level.px_hei][axis].0;
        let crop_start = placement.crop_rect[axis].0;
        // LDtk draws whole pixels of the image.
        let crop_length = placement.crop_rect[axis + 2].0.floor().max(1.0);
        let pivot = [level.bg_pivot_x, level.bg_pivot_y][axis].map_or(0.5, |pivot| pivot.0);
        let (origin, scale) = match repeats {
            true => (pivot * (level_length as f64 - crop_length), 1.0),
            false => (placement.top_left_px[axis].0, placement.scale[axis].0),
        };
        let ends = [origin, origin + crop_length * scale].map(|end| round(end).clamp(0, level_length));
        let [start, end] = if repeats { [0, level_length] } else { ends };
        let last = [image.width(), image.height()][axis] - 1;
        Stretch { start, length: (end - start).max(0) as u32, origin, scale, crop_start, crop_length, last }
    });
    let size = Size::new(across.length, down.length);
    if size.area() == 0 {
        return Ok(None);
    }
    files.reserve_pixels(size)?;
    let [columns, rows] = [&across, &down].map(Stretch::samples);
    let placed = RgbaImage::from_fn(size.width, size.height, |x, y| image[(columns[x as usize], rows[y as usize])]);
    let part = LayerPart::Image { image: ImagePart::whole(Arc::new(placed)), repeat: [false; 2] };
    Ok(Some(([across.start as f64, down.start as f64], part)))
}

/// How the image lies along one axis.
struct Stretch {
    /// The pixels of the level that it covers.
    start: i64,
    length: u32,
    /// Where in the level the crop starts, and how much it is enlarged.
    origin: f64,
    scale: f64,
    /// In the image.
    crop_start: f64,
    crop_length: f64,
    last: u32,
}

impl Stretch {
    /// The pixel of the image under the centre of each pixel that it covers.
    fn samples(&self) -> Vec<u32> {
        let sample = |step: u32| {
            let in_crop = (self.start as f64 + f64::from(step) + 0.5 - self.origin) / self.scale;
            ((self.crop_start + in_crop.rem_euclid(self.crop_length)) as u32).min(self.last)
        };
        (0..self.length).map(sample).collect()
    }
}
