//! The smallest of the PNGs that the `png` crate makes of a picture at its highest effort.

use crate::raster::{Rgb, Surface};
use image::RgbImage;
use png::{BitDepth, ColorType, Compression, Filter};
use rustc_hash::FxHashMap;
use std::io::Write;

pub(super) fn encode(canvas: &Surface) -> Vec<u8> {
    let image = canvas.to_image();
    let unfiltered = match index(&image) {
        Some((palette, indices)) => {
            let depths = [BitDepth::One, BitDepth::Two, BitDepth::Four];
            let depth = depths.into_iter().find(|&depth| palette.len() <= 1 << depth as u8).unwrap_or(BitDepth::Eight);
            let rows = pack(&indices, image.width() as usize, depth as usize);
            write(&image, Filter::NoFilter, Some((palette.as_flattened(), depth)), &rows)
        }
        None => write(&image, Filter::NoFilter, None, &image),
    };
    // Filters help gradients and photographs. On flat art they are slow and lose early, so they get a trial first.
    if !filters_fit_in(&image, unfiltered.len() + unfiltered.len() / 16 + 64) {
        return unfiltered;
    }
    std::cmp::min_by_key(write(&image, Filter::Adaptive, None, &image), unfiltered, Vec::len)
}

fn filters_fit_in(image: &RgbImage, bytes: usize) -> bool {
    let mut room = vec![0; bytes];
    let writer = encoder(&mut room[..], image, Filter::Adaptive).write_header();
    writer.is_ok_and(|mut writer| writer.stream_writer().is_ok_and(|mut rows| rows.write_all(image).is_ok()))
}

fn encoder<'a, W: Write>(file: W, image: &RgbImage, filter: Filter) -> png::Encoder<'a, W> {
    let mut encoder = png::Encoder::new(file, image.width(), image.height());
    encoder.set_color(ColorType::Rgb);
    encoder.set_compression(Compression::High);
    encoder.set_filter(filter);
    encoder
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
    let byte = |group: &[u8]| group.iter().zip(1..).fold(0, |byte, (index, place)| byte | index << (8 - place * bits));
    indices.chunks(width).flat_map(|row| row.chunks(8 / bits).map(byte)).collect()
}

fn write(image: &RgbImage, filter: Filter, palette: Option<(&[u8], BitDepth)>, rows: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = encoder(&mut file, image, filter);
    if let Some((palette, depth)) = palette {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette);
        encoder.set_depth(depth);
    }
    let written =
        encoder.write_header().and_then(|mut writer| writer.write_image_data(rows).and_then(|()| writer.finish()));
    written.expect("a picture that is not empty can be written to memory");
    file
}
