//! One cell onto the picture, pixel by pixel.

use super::{Canvas, modes::blended, tracks::round};
use image::RgbaImage;
use serde_json::Value;

pub struct Blit {
    pub at: [i64; 2],
    /// How far the anchor lies from `at`, which only a piece of a nine-slice does.
    pub fraction: [f64; 2],
    pub anchor: [i64; 2],
    pub degrees: f64,
    pub scale: [f64; 2],
    pub tint: [u8; 4],
    pub opacity: f64,
    pub flash: [u8; 4],
    pub mode: Value,
}

impl Blit {
    /// The cell as it is, hanging from this point.
    pub fn at(at: [i64; 2]) -> Self {
        Self {
            at,
            fraction: [0.0; 2],
            anchor: [0; 2],
            degrees: 0.0,
            scale: [1.0; 2],
            tint: [255; 4],
            opacity: 1.0,
            flash: [0; 4],
            mode: Value::Null,
        }
    }
}

fn sin_cos(degrees: f64) -> [f64; 2] {
    let exact = |value: f64| if degrees % 90.0 == 0.0 { value.round() } else { value };
    [libm::sin(degrees.to_radians()), libm::cos(degrees.to_radians())].map(exact)
}

pub fn turn([x, y]: [f64; 2], degrees: f64) -> [f64; 2] {
    let [sin, cos] = sin_cos(degrees);
    [x * cos - y * sin, x * sin + y * cos]
}

pub fn blend(picture: &mut Canvas, cell: &RgbaImage, blit: &Blit) {
    let &Blit { at, fraction, anchor, degrees, scale, tint, opacity, flash, ref mode } = blit;
    if scale.iter().any(|scale| scale.abs() < 1.0 / 4096.0) {
        return;
    }
    let [sin, cos] = sin_cos(degrees);
    let unit = 1i128 << 32;
    let matrix = [[cos, sin], [-sin, cos]];
    let matrix = [0, 1].map(|axis| matrix[axis].map(|part| i128::from(round(unit as f64 * part / scale[axis]))));
    let lag = matrix.map(|row| i128::from(round(2.0 * (row[0] as f64 * fraction[0] + row[1] as f64 * fraction[1]))));
    let divide = |value: u32| (value + 127) / 255;
    // No pixel further than this from the position can be in the cell.
    let radius = (cell.width() + cell.height()) as f64 + (anchor[0].abs() + anchor[1].abs()) as f64;
    let radius = (radius * scale[0].abs().max(scale[1].abs())) as i64 + 2;
    let near = |axis: usize, side: u32| (at[axis] - radius).max(0)..(at[axis] + radius).min(side.into());
    let columns = near(0, picture.width());
    for (x, y) in near(1, picture.height()).flat_map(|y| columns.clone().map(move |x| (x, y))) {
        let [dx, dy] = [x - at[0], y - at[1]].map(|distance| 2 * i128::from(distance) + 1);
        let [u, v] = [0, 1].map(|axis| {
            i128::from(anchor[axis]) + (matrix[axis][0] * dx + matrix[axis][1] * dy - lag[axis]).div_euclid(2 * unit)
        });
        let inside = u32::try_from(u).ok().zip(u32::try_from(v).ok());
        let Some(over) = inside.and_then(|(u, v)| cell.get_pixel_checked(u, v)) else { continue };
        let alpha = divide(u32::from(over[3]) * round(opacity.clamp(0.0, 1.0) * 255.0) as u32);
        for (channel, under) in picture.pixel_mut(x as u32, y as u32).0.iter_mut().enumerate() {
            let tinted = divide(u32::from(over[channel]) * u32::from(tint[channel]));
            let source = divide(u32::from(flash[channel]) * u32::from(flash[3]) + tinted * u32::from(255 - flash[3]));
            let old = u32::from(*under);
            *under = match mode.as_str().unwrap_or("normal") {
                "add" => (old + divide(source * alpha)).min(255),
                mode => divide(blended(mode, source, old) * alpha + old * (255 - alpha)),
            } as u8;
        }
    }
}
