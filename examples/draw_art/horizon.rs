//! The far distance, in pictures that repeat sideways and slide past each other with parallax.

use crate::canvas::{Picture, ascii, paint};
use crate::noise::drift;
use crate::palette::*;

const CLOUD: &str = "
    ...........wwwww..............
    .........wwwwwwwww............
    ........wwwwwwwwwww.wwww......
    ....www.wwwwwwwwwwwwwwwww.....
    ..wwwwwwwwwwwwwwwwwwwwwwwww...
    .wwwwwwwwwwwwwwqqwwwwwwwwwwww.
    qqqqwwwwwqqqqqqqqqqqwwwwqqqqqq
    ..qqqqqqqqqqqq...qqqqqqqqqq...";

pub fn cloud() -> Picture {
    ascii(CLOUD)
}

/// 64x64, in dithered bands.
pub fn sky() -> Picture {
    let bands = [0x8cc8ec, 0xa4d6f0, 0xc0e2f0, 0xe0e8ec, 0xfce6dc, 0xffdcc8].map(opaque);
    paint(64, 64, |x, y| bands[((y + (x + y) % 2 * 2) as usize / 9).min(bands.len() - 1)])
}

/// 256x56: the sun and a snowy peak behind low hills.
pub fn mountains() -> Picture {
    const WIDTH: i32 = 256;
    const PEAK: i32 = 128;
    const HILLS: Colour = opaque(0x80b0b0);
    const SLOPE: Colour = opaque(0x90a4d4);
    const SHADED_SLOPE: Colour = opaque(0x7c8cc4);
    paint(WIDTH, 56, |x, y| {
        let depth = y - 6;
        let on_peak = depth >= 0 && (x - PEAK).abs() <= 5 + depth + depth * depth / 36;
        let snowy = depth < 8 + (x % 8 - 4).abs() + (4.0 * drift(x, 0, 4, WIDTH)) as i32;
        let shaded = x - PEAK > depth / 3 + (6.0 * drift(0, y, 4, WIDTH)) as i32 - 2;
        if y as f32 > 26.0 + 16.0 * drift(x, 0, 32, WIDTH) + 3.0 * drift(x, 0, 8, WIDTH) {
            HILLS
        } else if on_peak {
            match (snowy, shaded) {
                (true, false) => WHITE,
                (true, true) => MIST,
                (false, false) => SLOPE,
                (false, true) => SHADED_SLOPE,
            }
        } else if (x - PEAK - 24).pow(2) + (y - 17).pow(2) < 110 {
            ORANGE
        } else {
            CLEAR
        }
    })
}
