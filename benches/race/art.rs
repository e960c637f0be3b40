//! Sheets made from a seed: pixel art in about a hundred colours, textured tiles in thousands, smooth art with soft edges, and a "photograph".

use image::{Rgba, RgbaImage, imageops};
use std::path::Path;

/// Cells in a row of each sheet. The rows are ground, props and actors.
pub const COLUMNS: u32 = 24;

/// A well-mixed number for each list of numbers.
pub fn hash(parts: impl IntoIterator<Item = u64>) -> u64 {
    let mix =
        |state: u64, part| (state ^ state >> 29).wrapping_add(part).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31);
    mix(parts.into_iter().fold(1, mix), 0)
}

/// From 0 to 1, varying smoothly over about `grain` pixels.
fn noise(seed: u64, x: u32, y: u32, grain: u32) -> f32 {
    let corner = |right: u32, down: u32| {
        (hash([seed, (x / grain + right).into(), (y / grain + down).into()]) % 1000) as f32 / 1000.0
    };
    let between = |a: f32, b: f32, at: u32| a + (b - a) * (at % grain) as f32 / grain as f32;
    between(between(corner(0, 0), corner(1, 0), x), between(corner(0, 1), corner(1, 1), x), y)
}

/// Cells of `side` pixels, whose shades change over `grain` pixels and blend over `softness`.
fn sheet(seed: u64, side: u32, grain: u32, softness: f32) -> RgbaImage {
    let edge = |distance: f32| {
        if softness == 0.0 { f32::from(distance > 0.0) } else { (distance / softness).clamp(0.0, 1.0) }
    };
    RgbaImage::from_fn(COLUMNS * side, 3 * side, |x, y| {
        let (cell, u, v) = (hash([seed, (x / side).into(), (y / side).into()]), x % side, y % side);
        let is_ground = y < side;
        let height = noise(cell, u, v, if is_ground { grain } else { grain * 2 / 3 });
        let shade: f32 = [0.3, 0.6, 0.8].into_iter().map(|level| edge((height - level) * grain as f32 * 2.0)).sum();
        let hue = hash([seed, (cell + u64::from(!is_ground && v > side / 2)) % 26]).to_le_bytes();
        let [red, green, blue] =
            [0, 1, 2].map(|channel| (f32::from(hue[channel] / 2 + 30) * (1.0 + shade / 5.0)) as u8);
        let from_centre = (u as f32 - side as f32 / 2.0).hypot((v as f32 - side as f32 / 2.0) * 0.8);
        let alpha = if is_ground { 1.0 } else { edge(side as f32 * (0.3 + height / 8.0) - from_centre) };
        Rgba([red, green, blue, (alpha * 255.0) as u8])
    })
}

pub fn draw(folder: &Path, seed: u64) {
    let small = sheet(seed, 16, 3, 0.0);
    let photograph = RgbaImage::from_fn(1280, 720, |x, y| {
        let channel = |channel| {
            noise(seed + channel, x, y, 90) * 160.0
                + noise(seed, x, y, 7) * 80.0
                + noise(seed + channel, x, y, 1) * 12.0
        };
        Rgba([channel(1) as u8, channel(2) as u8, channel(3) as u8, 255])
    });
    let mut textured = sheet(seed, 24, 4, 0.0);
    for (x, y, pixel) in textured.enumerate_pixels_mut() {
        let grit = (hash([seed, x.into(), y.into()]) % 12) as u8;
        pixel.0[..3].iter_mut().for_each(|channel| *channel = channel.saturating_add(grit));
    }
    let doubled = imageops::resize(&small, small.width() * 2, small.height() * 2, imageops::Nearest);
    for (name, image) in [
        ("16", small),
        ("32", doubled),
        ("128", sheet(seed, 128, 40, 1.5)),
        ("textured", textured),
        ("photograph", photograph),
    ] {
        image.save(folder.join(format!("{name}.png"))).unwrap();
    }
}
