//! Every vector loop, at every level that this machine has, against the formulas a pixel at a time.

use super::*;
use crate::geometry::{Point, Rect, Size};
use fearless_simd::{Level, Simd};
use image::{RgbImage, RgbaImage};
use proptest::{prelude::*, test_runner::RngSeed};

/// Scalar code first.
pub(crate) fn simd_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_sse4_2().map(Simd::level).into_iter().chain(best.as_avx2().map(Simd::level)));
    levels
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn surface(image: &RgbImage, simd: Level) -> Surface {
    let source = Surface::from(image.clone());
    let mut surface = Surface::with_format(source.size(), Format { palette: None, simd });
    surface.copy_from(&source, [0, 0], source.size().rect());
    surface
}

fn divide(value: u32) -> u32 {
    (value + 127) / 255
}

/// The formulas of the W3C's *Compositing and Blending*, on values from 0 to 1.
fn blend_function(blend: Blend, source: f64, under: f64) -> f64 {
    match blend {
        Blend::Normal | Blend::Add => source,
        Blend::Multiply => source * under,
        Blend::Screen => source + under - source * under,
        Blend::Overlay => blend_function(Blend::HardLight, under, source),
        Blend::Darken => source.min(under),
        Blend::Lighten => source.max(under),
        Blend::ColorDodge if under == 0.0 => 0.0,
        Blend::ColorDodge => (under / (1.0 - source)).min(1.0),
        Blend::ColorBurn if under == 1.0 => 1.0,
        Blend::ColorBurn => 1.0 - ((1.0 - under) / source).min(1.0),
        Blend::HardLight if source <= 0.5 => blend_function(Blend::Multiply, 2.0 * source, under),
        Blend::HardLight => blend_function(Blend::Screen, 2.0 * source - 1.0, under),
        Blend::SoftLight if source <= 0.5 => under - (1.0 - 2.0 * source) * under * (1.0 - under),
        Blend::SoftLight => {
            let lifted = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
            under + (2.0 * source - 1.0) * (lifted - under)
        }
        Blend::Difference => (source - under).abs(),
        Blend::Exclusion => source + under - 2.0 * source * under,
    }
}

fn compose(blend: Blend, alpha: u32, source: u32, under: u32) -> u8 {
    if blend == Blend::Add {
        return (under + divide(source * alpha)).min(255) as u8;
    }
    // The nudge keeps an exact half from falling just short.
    let blended = (blend_function(blend, f64::from(source) / 255.0, f64::from(under) / 255.0) * 255.0 + 1e-10).round();
    divide(blended as u32 * alpha + under * (255 - alpha)) as u8
}

#[test]
fn every_mode_is_exact_for_every_pair_of_values() {
    let under = RgbImage::from_fn(86, 256, |_, y| [y as u8; 3].into());
    let sources = |x: u32| [0, 1, 2].map(|channel| (3 * x + channel) as u8);
    let cell = Cell::new(RgbaImage::from_fn(86, 256, |x, _| image::Pixel::to_rgba(&image::Rgb(sources(x)))));
    let view = cell.size().rect();
    for (_, blend) in Blend::NAMED {
        let expected =
            RgbImage::from_fn(86, 256, |x, y| sources(x).map(|source| compose(blend, 255, source.into(), y)).into());
        let placed =
            Placement::new(&cell, Point::default(), &Transform { blend, ..Transform::IDENTITY }, view).unwrap();
        for level in simd_levels() {
            let mut target = surface(&under, level);
            target.draw(&placed, view);
            assert!(target.to_image() == expected, "{blend:?}, {level:?}");
        }
    }
}

const VIEW: Size = Size::new(70, 4);

fn picture(byte: impl Strategy<Value = u8>) -> impl Strategy<Value = RgbImage> {
    prop::collection::vec(byte, VIEW.area() as usize * 3)
        .prop_map(|bytes| RgbImage::from_raw(VIEW.width, VIEW.height, bytes).unwrap())
}

fn art() -> impl Strategy<Value = RgbaImage> {
    let alphas = prop_oneof![Just(vec![255]), Just(vec![0, 255]), Just(vec![0, 1, 77, 128, 254, 255])];
    (1..80u32, 1..4u32, alphas).prop_flat_map(|(width, height, alphas)| {
        let pixel = (any::<[u8; 3]>(), prop::sample::select(alphas)).prop_map(|([r, g, b], a)| [r, g, b, a]);
        let pixels = prop::collection::vec(pixel, (width * height) as usize);
        pixels.prop_map(move |pixels| RgbaImage::from_raw(width, height, pixels.concat()).unwrap())
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn blending_is_exact(
        (under, art) in (picture(any::<u8>()), art()),
        (x, y) in (-20..60i64, -1..3i64),
        (tint, opacity) in prop_oneof![Just(([255; 3], 255)), (any::<Rgb>(), 1..=255u8)],
        flash in prop_oneof![2 => Just([0; 4]), 1 => any::<[u8; 4]>()],
        blend in prop_oneof![Just(Blend::Normal), prop::sample::select(Blend::NAMED.map(|(_, blend)| blend).to_vec())],
    ) {
        let mut expected = under.clone();
        for (u, v, over) in art.enumerate_pixels() {
            let at = u32::try_from(x + i64::from(u)).ok().zip(u32::try_from(y + i64::from(v)).ok());
            let Some(pixel) = at.and_then(|(x, y)| expected.get_pixel_mut_checked(x, y)) else { continue };
            let alpha = divide(u32::from(over[3]) * u32::from(opacity));
            for channel in 0..3 {
                let source = divide(u32::from(over[channel]) * u32::from(tint[channel]));
                let amount = u32::from(flash[3]);
                let source = divide(u32::from(flash[channel]) * amount + source * (255 - amount));
                pixel[channel] = compose(blend, alpha, source, pixel[channel].into());
            }
        }
        let cell = Cell::new(art);
        let placed = Placement::new(&cell, Point::new(x, y), &Transform { tint, opacity, flash, blend, ..Transform::IDENTITY }, VIEW.rect());
        for level in simd_levels() {
            let mut target = surface(&under, level);
            placed.iter().for_each(|placed| target.draw(placed, VIEW.rect()));
            prop_assert_eq!(&target.to_image(), &expected, "{:?}", level);
        }
    }

    #[test]
    fn a_decal_gives_the_pixels_of_its_cell(
        (under, art) in (picture(any::<u8>()), art()),
        (x, y) in (-90..60i32, -4..3i32),
        (rotation, scale) in prop_oneof![Just((0.0, 1.0)), Just((0.0, 45.5)), (-9.0..9.0, 0.5..40.0)],
        (flip, opacity) in (any::<[bool; 2]>(), prop_oneof![3 => Just(255), 1 => 1..255u8]),
    ) {
        let cell = Cell::new(art);
        let transform = Transform { rotation, scale: [scale, 1.0], flip, opacity, ..Transform::IDENTITY };
        let place = |x: i32, y: i32, view| Placement::new(&cell, Point::new(x.into(), y.into()), &transform, view);
        for level in simd_levels() {
            let mut drawn = surface(&under, level);
            let mut stuck = surface(&under, level);
            if let Some(placed) = place(x, y, VIEW.rect()) {
                drawn.draw(&placed, VIEW.rect());
            }
            if let Some(placed) = place(100, 10, Size::new(300, 20).rect()) {
                stuck.draw_decal(&Decal::new(&placed, stuck.format()), [x - 100, y - 10], VIEW.rect());
            }
            prop_assert_eq!(stuck.to_image(), drawn.to_image(), "{:?}", level);
        }
    }

    #[test]
    fn a_moved_view_is_compared_both_where_it_is_and_where_it_was(
        [old, new] in [(); 2].map(|()| picture(prop_oneof![60 => Just(0), 1 => Just(1)])),
        (x, y) in prop_oneof![Just((0, 0)), (-70..=70i32, -4..=4i32)],
    ) {
        let holds = |rects: &[Rect], u: u32, v: u32| rects.iter().any(|rect| rect.contains(Rect::from_xywh(u as i32, v as i32, 1, 1)));
        for level in simd_levels() {
            let changes = surface(&new, level).changes_from(&surface(&old, level), Point::new(x.into(), y.into()));
            prop_assert_eq!(changes.pixels as usize, new.pixels().zip(old.pixels()).filter(|(a, b)| a != b).count());
            for (u, v, pixel) in new.enumerate_pixels() {
                let was = old.get_pixel_checked(u.wrapping_add_signed(x), v.wrapping_add_signed(y));
                prop_assert!(was == Some(pixel) || holds(changes.in_plane.as_ref().unwrap_or(&changes.in_view), u, v));
                prop_assert!(old[(u, v)] == *pixel || holds(&changes.in_view, u, v));
            }
        }
    }

    #[test]
    fn a_surface_that_scrolls_keeps_what_stays_in_view(
        start in picture(any::<u8>()),
        steps in prop::collection::vec((-69..70i32, -3..4i32), 1..12),
    ) {
        let mut scrolled = Surface::scrollable(VIEW, Format::new(None));
        for (x, y) in steps {
            scrolled.copy_from(&Surface::from(start.clone()), [0, 0], VIEW.rect());
            scrolled.scroll([x, y]);
            for (u, v, pixel) in scrolled.to_image().enumerate_pixels() {
                let was = start.get_pixel_checked(u.wrapping_add_signed(x), v.wrapping_add_signed(y));
                prop_assert!(was.is_none_or(|was| was == pixel));
            }
        }
    }

    #[test]
    fn kept_counts_add_up_to_what_a_whole_comparison_finds(
        legs in prop::collection::vec(((-70..70i32, -6..7i32), 1..5usize), 1..4),
        spots in prop::collection::vec([0..200i32, 0..30i32, 1..70i32, 1..6i32], 12),
        level in prop::sample::select(simd_levels()),
    ) {
        let view = Size::new(200, 30).rect();
        let show = |at: Point, spot: Option<Rect>| {
            let shade = |place: Point| (place.x.div_euclid(9) * place.y.div_euclid(2) % 3) as u8;
            let plane = |x: u32, y: u32| shade(at + Point::new(x.into(), y.into()));
            let mut shown = surface(&RgbImage::from_fn(200, 30, |x, y| [0, plane(x, y), 0].into()), level);
            spot.into_iter().for_each(|spot| shown.fill(spot, [1, 0, 0]));
            shown
        };
        let mut counter = ChangeCounter::new(view.size());
        let (mut at, mut old_spot) = (Point::default(), None);
        let steps = legs.into_iter().flat_map(|(step, frames)| std::iter::repeat_n(step, frames));
        for ((x, y), [left, top, width, height]) in steps.zip(spots) {
            let step = Point::new(x.into(), y.into());
            let spot = Rect::from_xywh(left, top, width, height).intersection(view);
            let (old, new) = (show(at, old_spot), show(at + step, spot));
            let wiped = old_spot.and_then(|spot| spot.translated(-x, -y).intersection(view));
            let painted: Vec<Rect> = view.without(view.kept_after(step).unwrap()).chain(wiped).chain(spot).collect();
            let expected = new.to_image().pixels().zip(old.to_image().pixels()).filter(|(a, b)| a != b).count();
            prop_assert_eq!(counter.count(&new, &old, [x, y], &painted), expected as u64);
            (at, old_spot) = (at + step, spot);
        }
    }

    #[test]
    fn an_outline_holds_every_edge_and_passes_over_flat_colour(
        (width, height) in (1..90u32, 1..50u32),
        patch in [0..90u32, 0..50u32, 0..9u32, 0..9u32],
        alpha in prop_oneof![Just(0), Just(255)],
    ) {
        let [left, top, across, down] = patch;
        let art = RgbaImage::from_fn(width, height, |x, y| {
            let is_patch = (left..left + across).contains(&x) && (top..top + down).contains(&y);
            if is_patch { [x as u8, y as u8, 1, alpha] } else { [9, 9, 9, 200] }.into()
        });
        let shown = |x: u32, y: u32| art.get_pixel_checked(x, y).filter(|pixel| pixel[3] > 0);
        let is_edge = |x: u32, y: u32| [shown(x.wrapping_sub(1), y), shown(x, y.wrapping_sub(1))] != [shown(x, y); 2];
        let cell = Cell::new(art.clone());
        let placed = Placement::new(&cell, Point::default(), &Transform::IDENTITY, cell.size().rect()).unwrap();
        let outline = Decal::new(&placed, &Format::new(None)).outline;
        for (x, y) in (0..=height).flat_map(|y| (0..=width).map(move |x| (x, y))) {
            let is_held = outline.iter().any(|rect| rect.contains(Rect::from_xywh(x as i32, y as i32, 1, 1)));
            let is_near_an_edge = || (0..64).any(|index| is_edge(x / 8 * 8 + index % 8, y / 8 * 8 + index / 8));
            prop_assert!(if is_held { is_near_an_edge() } else { !is_edge(x, y) }, "{x}, {y}");
        }
    }

    #[test]
    fn comparing_finds_each_pixel_once(
        (old, new) in (picture(prop_oneof![9 => Just(0), 1 => Just(1)]), picture(Just(0))),
        (left, width) in (0..35i32, 1..36i32),
    ) {
        let rect = Rect::from_xywh(left, 1, width, 2);
        let inside = |x: u32, y: u32| rect.overlaps(Rect::from_xywh(x as i32, y as i32, 1, 1));
        let differs = |x, y| inside(x, y) && old[(x, y)] != new[(x, y)];
        let expected = RgbImage::from_fn(VIEW.width, VIEW.height, |x, y| if inside(x, y) { new[(x, y)] } else { old[(x, y)] });
        let count = old.enumerate_pixels().filter(|&(x, y, _)| differs(x, y)).count() as u64;
        for level in simd_levels() {
            let mut target = surface(&old, level);
            let source = surface(&new, level);
            let mut mask = PixelMask::new(VIEW);
            prop_assert_eq!(target.mark_differences([&source], rect, &mut mask), count);
            for (x, y, _) in old.enumerate_pixels() {
                prop_assert_eq!(mask.count_in(Rect::from_xywh(x as i32, y as i32, 1, 1)) == 1, differs(x, y));
            }
            let (changed, bounds) = target.update_from(&source, rect).unzip();
            prop_assert_eq!(changed.unwrap_or(0), count);
            prop_assert_eq!(bounds.map_or(0, |bounds| mask.count_in(bounds)), count);
            prop_assert_eq!(&target.to_image(), &expected, "{:?}", level);
        }
    }

    #[test]
    fn a_transposed_mask_swaps_each_pixel(points in prop::collection::hash_set((0..150i32, 0..70i32), 0..40)) {
        let mut mask = PixelMask::new(Size::new(150, 70));
        points.iter().for_each(|&(x, y)| mask.fill(Rect::from_xywh(x, y, 1, 1)));
        let turned = mask.transposed();
        prop_assert_eq!(turned.count_in(turned.size().rect()), points.len() as u64);
        prop_assert!(points.iter().all(|&(x, y)| turned.count_in(Rect::from_xywh(y, x, 1, 1)) == 1));
    }
}

#[test]
fn a_palette_needs_few_colours_and_no_blending() {
    let ramp = |colors| Cell::new(RgbaImage::from_fn(colors, 1, |x, _| [x as u8, 1, 1, 255].into()));
    assert!(Palette::of([&ramp(255)], [0; 3]).is_some());
    assert!(Palette::of([&ramp(256)], [7, 1, 1]).is_some());
    assert!(Palette::of([&ramp(256)], [0; 3]).is_none());
    assert!(Palette::of([&Cell::solid(Size::new(1, 1), [0, 0, 0, 254])], [0; 3]).is_none());
}
