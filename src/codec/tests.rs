//! The encoder against the `png` crate's decoder, which checks both checksums.

use super::*;
use crate::raster::{
    Cell, Format, Palette, Rgb,
    tests::{seeded, simd_levels},
};
use image::{RgbImage, RgbaImage};
use proptest::prelude::*;
use std::{io::Cursor, sync::Arc};

fn decode(file: &[u8]) -> RgbImage {
    let mut options = png::DecodeOptions::default();
    options.set_ignore_adler32(false);
    let mut decoder = png::Decoder::new_with_options(Cursor::new(file), options);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    reader.finish().unwrap();
    RgbImage::from_raw(info.width, info.height, pixels).unwrap()
}

fn color(index: u8) -> Rgb {
    [index, index.wrapping_mul(7), index / 4]
}

fn palette(colors: u32) -> Arc<Palette> {
    let swatches = RgbaImage::from_fn(colors, 1, |x, _| {
        let [red, green, blue] = color(x as u8);
        [red, green, blue, 255].into()
    });
    Arc::new(Palette::of([&Cell::new(swatches)], color(0)).unwrap())
}

/// A rect to paint, as shares of the view, and the seed of a pattern for it.
type Daub = ([u8; 4], u32);

/// Paints runs, repeats, diagonals or noise. Returns the rect.
fn daub(canvas: &mut Surface, ([x, y, width, height], seed): Daub, colors: u32) -> Rect {
    let view = canvas.size().rect();
    let share = |side: i32, part: u8| side * i32::from(part) / 256;
    let rect = Rect::from_xywh(
        share(view.right, x),
        share(view.bottom, y),
        share(view.right, width) + 1,
        share(view.bottom, height) + 1,
    );
    let rect = rect.intersection(view).unwrap();
    for (x, y) in (rect.top..rect.bottom).flat_map(|y| (rect.left..rect.right).map(move |x| (x, y))) {
        let place = [0, x / 5, x % 8 + y * 8, x + y, x - y, x * 1000 + y][seed as usize % 6] as u32;
        let index = (place ^ seed).wrapping_mul(0x9e37_79b9) >> 20;
        canvas.fill(Rect::from_xywh(x, y, 1, 1), color((index % colors) as u8));
    }
    rect
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn files_decode_and_depend_on_the_pixels_alone(
        size in prop_oneof![8 => (1..700u32, 1..9u32), 4 => (1..5u32, 1..40u32), 1 => (10_915..10_930u32, 2..3u32)],
        (colors, indexed) in (prop_oneof![Just(1), Just(256), 2..256u32], any::<bool>()),
        tile_width in prop::option::of(prop_oneof![Just(8), 1..200u32, Just(32_768)]),
        sample: Daub,
        frames in prop::collection::vec(prop::collection::vec(any::<Daub>(), 0..3), 1..5),
    ) {
        let mut by_level = Vec::new();
        for simd in simd_levels() {
            let format = Format { palette: indexed.then(|| palette(colors)), simd };
            let mut canvas = Surface::with_format(Size::new(size.0, size.1), format);
            daub(&mut canvas, sample, colors);
            let tuning = Tuning::of(&canvas, tile_width);
            let (mut encoder, mut files) = (PngEncoder::new(PngEffort::Fast, tuning.clone()), Vec::new());
            for daubs in &frames {
                let changed: Vec<Rect> = daubs.iter().map(|&each| daub(&mut canvas, each, colors)).collect();
                let file = encoder.encode(&canvas, &changed).to_vec();
                prop_assert!(decode(&file) == canvas.to_image());
                prop_assert!(file == PngEncoder::new(PngEffort::Fast, tuning.clone()).encode(&canvas, &[]));
                files.push(file);
            }
            by_level.push(files);
        }
        prop_assert!(by_level.iter().all(|files| *files == by_level[0]));
    }

    #[test]
    fn small_files_are_lossless_and_never_lose_to_the_png_crate(
        (width, height, colors) in (1..70u32, 1..30u32, prop_oneof![1..20u32, Just(256)]),
        daubs in prop::collection::vec(any::<Daub>(), 0..4),
    ) {
        let mut canvas = Surface::new(Size::new(width, height));
        daubs.into_iter().for_each(|each| _ = daub(&mut canvas, each, colors));
        let mut theirs = Vec::new();
        let mut stock = png::Encoder::new(&mut theirs, width, height);
        stock.set_color(png::ColorType::Rgb);
        stock.set_compression(png::Compression::High);
        stock.write_header().unwrap().write_image_data(&canvas.to_image()).unwrap();

        let ours = PngEncoder::new(PngEffort::Small, Tuning::default()).encode(&canvas, &[]).to_vec();
        prop_assert!(decode(&ours) == canvas.to_image());
        prop_assert!(ours.len() <= theirs.len());
        prop_assert!(decode(&golden_png(&canvas)) == canvas.to_image());
    }
}

#[test]
fn an_encoder_notices_a_new_palette() {
    for effort in [PngEffort::Fast, PngEffort::Small] {
        let mut encoder = PngEncoder::new(effort, Tuning::default());
        for background in [[255, 0, 0], [0, 0, 255]] {
            let format = Format::new(Palette::of([], background).map(Arc::new));
            let canvas = Surface::with_format(Size::new(2, 2), format);
            assert_eq!(decode(encoder.encode(&canvas, &[]))[(1, 1)].0, background);
        }
    }
}
