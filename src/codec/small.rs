//! The smallest of the PNGs that the `png` crate makes of a picture at its highest effort.

use crate::raster::{Rgb, Surface};
use image::RgbImage;
use png::{BitDepth, ColorType, Compression, Filter};
use rustc_hash::FxHashMap;

pub(super) fn encode(canvas: &Surface) -> Vec<u8> {
    let image = canvas.to_image();
    // Filters help gradients and photographs, and harm flat art.
    let filtered = write(&image, Filter::Adaptive, None, &image);
    let unfiltered = match index(&image) {
        Some((palette, indices)) => {
            let depths = [BitDepth::One, BitDepth::Two, BitDepth::Four];
            let depth = depths
                .into_iter()
                .find(|&depth| palette.len() <= 1 << depth as u8)
                .unwrap_or(BitDepth::Eight);
            let rows = pack(&indices, image.width() as usize, depth as usize);
            write(&image, Filter::NoFilter, Some((palette.as_flattened(), depth)), &rows)
        }
        None => write(&image, Filter::NoFilter, None, &image),
    };
    std::cmp::min_by_key(filtered, unfiltered, Vec::len)
}

/// The picture's colours and each pixel's index among them, if they fit a palette.
fn index(image: &RgbImage) -> Option<(Vec<Rgb>, Vec<u8>)> {
    let (mut palette, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut indices = Vec::with_capacity(image.len() / 3);
    for run in image.as_chunks::<3>().0.chunk_by(|a, b| a == b) {
        let number = *numbers.entry(run[0]).or_insert_with(|| {
            palette.push(run[0]);
            palette.len() - 1
        });
        indices.resize(indices.len() + run.len(), u8::try_from(number).ok()?);
    }
    Some((palette, indices))
}

fn pack(indices: &[u8], width: usize, bits: usize) -> Vec<u8> {
    let byte = |group: &[u8]| {
        group.iter().zip(1..).fold(0, |byte, (index, place)| byte | index << (8 - place * bits))
    };
    indices.chunks(width).flat_map(|row| row.chunks(8 / bits).map(byte)).collect()
}

fn write(image: &RgbImage, filter: Filter, palette: Option<(&[u8], BitDepth)>, rows: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
    encoder.set_color(if palette.is_some() { ColorType::Indexed } else { ColorType::Rgb });
    if let Some((palette, depth)) = palette {
        encoder.set_palette(palette);
        encoder.set_depth(depth);
    }
    encoder.set_compression(Compression::High);
    encoder.set_filter(filter);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(rows).and_then(|()| writer.finish()));
    written.expect("a picture that is not empty can be written to memory");
    file
}
