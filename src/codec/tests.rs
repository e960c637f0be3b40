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

/// A view of a plane on which a few kinds of noisy tile, eight rows high, lie in no order.
fn tiles(size: Size, format: &Format, origin: Point, tile: i64, kinds: i64) -> Surface {
    let noise =
        |a: i64, b: i64| (a.wrapping_mul(0x9e37_79b9) ^ b).wrapping_mul(0x2545_f491_4f6c_dd1d).unsigned_abs() >> 40;
    let mut surface = Surface::with_format(size, format.clone());
    for (x, y) in (0..size.height as i32).flat_map(|y| (0..size.width as i32).map(move |x| (x, y))) {
        let at = origin + Point::new(x.into(), y.into());
        let kind = noise(at.x.div_euclid(tile), at.y.div_euclid(8)) as i64 % kinds;
        let index = noise(kind * 64 + at.x.rem_euclid(tile), at.y.rem_euclid(8)) % 200;
        surface.fill(Rect::from_xywh(x, y, 1, 1), color(index as u8));
    }
    surface
}

fn step() -> impl Strategy<Value = i32> {
    prop_oneof![2 => Just(0), 3 => -2..3, 3 => -9..9, 2 => -70..70, 1 => -400..400]
}

#[test]
fn tiles_of_any_width_pack_about_as_well_as_through_a_hash_table() {
    for (tile, kinds) in [(16, 1), (16, 6), (18, 4), (24, 4), (32, 3), (70, 2)] {
        let origin = Point::new(5, 3);
        let canvas = tiles(Size::new(640, 48), &Format::new(None), origin, tile, kinds);
        let image = canvas.to_image();
        let rows: Vec<&[u8]> = image.chunks(640 * 3).flat_map(|row| [&[0], row]).collect();
        let theirs = zlib(&rows.concat(), 1).len();
        let length = |tuning, origin| PngEncoder::new(PngEffort::Fast, tuning).encode_at(&canvas, origin, &[]).len();
        for fixed_origin in [None, Some(origin)] {
            let ours = length(Tuning::learn(&canvas, fixed_origin), origin);
            assert!(ours < theirs + theirs / 10, "{kinds} tiles of {tile}: {ours} against {theirs}");
        }
        // Where the tiles do not start at the plane's origin, a segment may cut off a part too short to be found.
        assert!(length(Tuning::of(&canvas), Point::default()) < theirs + theirs / 2);
    }
}

#[test]
fn only_a_fixed_view_counts_on_its_tiles_to_stay_as_they_were_in_the_sample() {
    let view = |kinds| tiles(Size::new(960, 8), &Format::new(None), Point::default(), 32, kinds);
    let (one_kind, many_kinds) = (view(1), view(5));
    let [may_pan, fixed] = [None, Some(Point::default())].map(|fixed_origin| {
        PngEncoder::new(PngEffort::Fast, Tuning::learn(&one_kind, fixed_origin)).encode(&many_kinds, &[]).len()
    });
    assert!(may_pan < fixed / 2, "{may_pan} against {fixed}");
}

#[test]
fn a_fixed_view_of_noisy_tiles_keeps_even_the_few_repeats_that_it_has() {
    let view = |kinds| tiles(Size::new(960, 8), &Format::new(None), Point::default(), 24, kinds);
    let (mut canvas, noise) = (view(1), view(1 << 20));
    canvas.copy_from(&noise, [780, 0], Rect::from_xywh(780, 0, 180, 8));
    canvas.copy_from(&noise, [780, 0], Rect::from_xywh(900, 0, 48, 1));
    let [may_pan, fixed] = [None, Some(Point::default())].map(|fixed_origin| {
        PngEncoder::new(PngEffort::Fast, Tuning::learn(&canvas, fixed_origin)).encode(&canvas, &[]).len()
    });
    assert!(fixed <= may_pan, "{fixed} against {may_pan}");
}

#[test]
fn a_noisy_picture_keeps_repeats_that_save_only_a_small_share_of_it() {
    let size = Size::new(900, 48);
    let mut canvas = Surface::new(size);
    daub(&mut canvas, ([0, 0, 255, 255], 5), 256);
    let noise = canvas.crop(size.rect());
    let alone = PngEncoder::new(PngEffort::Fast, Tuning::of(&canvas)).encode(&canvas, &[]).len();
    // An eighth of each row comes again, each time from another distance.
    for y in 0..48 {
        canvas.copy_from(&noise, [16 * (y % 24), y], Rect::from_xywh(768, y, 112, 1));
    }
    let with_repeats = PngEncoder::new(PngEffort::Fast, Tuning::of(&canvas)).encode(&canvas, &[]).len();
    assert!(with_repeats < alone - alone / 12, "{with_repeats} against {alone}");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn files_decode_and_depend_on_the_pixels_alone(
        size in prop_oneof![8 => (1..700u32, 1..9u32), 4 => (1..5u32, 1..40u32), 1 => (10_915..10_930u32, 2..3u32)],
        (colors, indexed) in (prop_oneof![Just(1), Just(256), 2..256u32], any::<bool>()),
        sample: Daub,
        frames in prop::collection::vec(prop::collection::vec(any::<Daub>(), 0..3), 1..5),
    ) {
        let mut by_level = Vec::new();
        for simd in simd_levels() {
            let format = Format { palette: indexed.then(|| palette(colors)), simd };
            let mut canvas = Surface::with_format(Size::new(size.0, size.1), format);
            daub(&mut canvas, sample, colors);
            let tuning = Tuning::of(&canvas);
            let mut encoder = PngEncoder::new(PngEffort::Fast, tuning.clone());
            let mut files = Vec::new();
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
    fn a_pan_over_tiles_gives_the_files_that_a_new_encoder_would(
        (width, height) in (prop_oneof![6 => 1..330u32, 1 => 4090..4200u32], 1..30u32),
        (tile, kinds, indexed) in (prop::sample::select(vec![8, 12, 16, 18, 21, 24, 29, 70]), 1..5i64, any::<bool>()),
        expects_no_pan: bool,
        steps in prop::collection::vec((step(), step(), prop::option::of(any::<Daub>())), 1..10),
    ) {
        let size = Size::new(width, if width > 4000 { height.min(3) } else { height });
        let level = simd_levels()[steps.len() % simd_levels().len()];
        let format = Format { palette: indexed.then(|| palette(200)), simd: level };
        let mut origin = Point::new(-70, 5);
        let mut canvas = tiles(size, &format, origin, tile, kinds);
        let tuning = Tuning::learn(&canvas, expects_no_pan.then_some(origin));
        let mut encoder = PngEncoder::new(PngEffort::Fast, tuning.clone());
        encoder.encode_at(&canvas, origin, &[]);
        for (x, y, sprite) in steps {
            origin = origin + Point::new(x.into(), (y / 4).into());
            let mut next = tiles(size, &format, origin, tile, kinds);
            sprite.map(|([x, y, width, height], seed)| daub(&mut next, ([x, y, width / 8, height / 4], seed), 200));
            let changes = next.changes_from(&canvas, Point::new(x.into(), (y / 4).into()));
            let file = encoder.encode_at(&next, origin, &changes.in_plane.unwrap_or(changes.in_view));
            prop_assert!(decode(file) == next.to_image());
            prop_assert!(file == PngEncoder::new(PngEffort::Fast, tuning.clone()).encode_at(&next, origin, &[]));
            canvas = next;
        }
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
fn a_golden_in_full_colour_is_lossless_and_nearly_as_small_as_can_be() {
    for (width, height) in [(1, 300), (333, 40), (11_000, 2)] {
        let mut canvas = tiles(Size::new(width, height), &Format::new(None), Point::default(), 24, 3);
        for index in 0..300 {
            canvas.fill(
                Rect::from_xywh(index % width as i32, index % height as i32, 1, 1),
                [index as u8, 9, (index / 256) as u8],
            );
        }
        canvas.fill(Rect::from_xywh(320, 1, 400, 5), [1, 2, 3]);
        let image = canvas.to_image();
        let mut file = chunk::rgb_header(canvas.size());
        chunk::write_chunk(&mut file, b"IDAT", &[&deflate::whole::compress(&image)]);
        file.extend(chunk::END);
        assert!(decode(&file) == image);

        let golden = golden_png(&canvas);
        let smallest = small::smallest_png(&canvas);
        assert!(decode(&golden) == image);
        assert!(golden.len() <= smallest.len() * 5 / 4 + 200, "{} against {}", golden.len(), smallest.len());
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
