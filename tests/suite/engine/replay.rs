//! The engine may spare itself blits, but the canvas must end as if it had made every one that it reports.

use image::{Rgb, RgbImage, RgbaImage};
use proptest::{prelude::*, test_runner::RngSeed};
use ronin_render::{
    engine::{
        self, Settings, Sprite, SpriteCanvas, Update,
        strategy::{Change, Ronin},
    },
    geometry::{Point, Rect, Size},
    raster::Cell,
};
use std::sync::{Arc, Mutex};

const VIEW: Size = Size::new(70, 110);
const GROUND: [u8; 3] = [0, 0, 90];

/// A rect that the default strategy is to forget, by its place in the list.
#[derive(Clone, Copy, Debug)]
enum Slip {
    Erase(usize),
    Present(usize),
}

struct Forgetful(Mutex<Option<Slip>>);

impl engine::Strategy for Forgetful {
    fn name(&self) -> &str {
        "forgetful"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        let mut rects = Ronin.damage(change);
        if let Some(Slip::Present(place)) = *self.0.lock().unwrap() {
            rects.remove(place % rects.len());
        }
        rects
    }

    fn erase_under_all(&self, change: &Change) -> Option<Vec<Rect>> {
        let mut rects = Ronin.erase_under_all(change)?;
        if let Some(Slip::Erase(place)) = *self.0.lock().unwrap() {
            rects.remove(place % rects.len());
        }
        Some(rects)
    }
}

struct Actor<'art> {
    cell: &'art Cell,
    position: Point,
    z: f64,
}

impl<'art> Sprite<'art> for Actor<'art> {
    fn position(&self) -> Point {
        self.position
    }

    fn image(&self) -> &'art Cell {
        self.cell
    }

    fn z(&self) -> f64 {
        self.z
    }
}

/// A translucent diamond with room around it, so that its ink is less than its bounds and drawing it twice shows.
fn art(shade: u8) -> RgbaImage {
    RgbaImage::from_fn(12, 50, |x, y| {
        let is_inside = x.abs_diff(6) * 5 + y.abs_diff(24) < 22;
        [shade, 255 - shade, y as u8, if is_inside { 160 } else { 0 }].into()
    })
}

fn pixels(rect: Rect) -> impl Iterator<Item = (u32, u32)> {
    (rect.top..rect.bottom).flat_map(move |y| (rect.left..rect.right).map(move |x| (x as u32, y as u32)))
}

/// Makes each blit of an update, pixel by pixel. Every sprite lies whole in the view.
fn replay(update: &Update, arts: &[RgbaImage], [buffer, screen]: &mut [RgbImage; 2]) {
    update.erase.iter().flat_map(|&rect| pixels(rect)).for_each(|place| buffer[place] = Rgb(GROUND));
    for draw in &update.draw {
        let stamp = &update.stamps[draw.stamp];
        for (x, y) in pixels(draw.rect) {
            let over = arts[stamp.id as usize][(x - stamp.bounds().left as u32, y - stamp.bounds().top as u32)];
            for (under, color) in buffer[(x, y)].0.iter_mut().zip(over.0) {
                let alpha = u32::from(over[3]);
                *under = ((u32::from(color) * alpha + u32::from(*under) * (255 - alpha) + 127) / 255) as u8;
            }
        }
    }
    update.present.iter().flat_map(|&rect| pixels(rect)).for_each(|place| screen[place] = buffer[place]);
}

/// Which sprite moves, by how much, and to what depth.
fn moves() -> impl Strategy<Value = Vec<(usize, i64, i64, u8)>> {
    prop::collection::vec((0..4usize, -9..9i64, -9..9i64, 0..3u8), 0..4)
}

fn slip() -> impl Strategy<Value = Option<Slip>> {
    prop::option::weighted(0.15, prop_oneof![(0..8usize).prop_map(Slip::Erase), (0..8usize).prop_map(Slip::Present)])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_canvas_is_what_the_reported_blits_make_even_after_a_slip(steps in prop::collection::vec((moves(), slip()), 1..9)) {
        let arts = [0, 80, 160, 240].map(art);
        let cells = arts.clone().map(Cell::new);
        let strategy = Arc::new(Forgetful(Mutex::new(None)));
        let mut canvas = SpriteCanvas::new(VIEW, GROUND, Settings { strategy: strategy.clone(), ..Settings::default() });
        let add = |(cell, step): (_, i64)| canvas.add(Actor { cell, position: Point::new(15 + 7 * step, 9 * step), z: 0.0 });
        let ids: Vec<_> = cells.iter().zip(0..).map(add).collect();
        let mut surfaces = [(); 2].map(|()| RgbImage::new(VIEW.width, VIEW.height));
        replay(&canvas.update(), &arts, &mut surfaces);

        for (moves, slip) in steps {
            for (index, x, y, z) in moves {
                let actor = canvas.sprite_mut(ids[index]).unwrap();
                actor.position = Point::new((actor.position.x + x).clamp(0, 58), (actor.position.y + y).clamp(0, 60));
                actor.z = z.into();
            }
            *strategy.0.lock().unwrap() = slip;
            let before = surfaces[1].clone();
            let update = canvas.update();
            replay(&update, &arts, &mut surfaces);
            prop_assert!(canvas.surface().to_image() == surfaces[1]);
            let changed = before.pixels().zip(surfaces[1].pixels()).filter(|(old, new)| old != new).count();
            prop_assert_eq!(update.counts.pixels.changed, changed as u64);
        }
    }
}
