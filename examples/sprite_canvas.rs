//! Drives the engine with sprites and a backdrop of its own, and prints each update's blits.
//!
//! `cargo run --example sprite_canvas`

use ronin_render::{
    engine::{Backdrop, Settings, Sprite, SpriteCanvas},
    geometry::{Point, Rect, Size},
    raster::{Cell, Surface, Transform},
};

/// Stripes eight pixels high, across the whole plane.
struct Stripes;

impl Backdrop for Stripes {
    fn copy_out(&mut self, camera: Point, rect: Rect, target: &mut Surface) {
        for y in rect.top..rect.bottom {
            let is_dark = (camera.y + i64::from(y)).div_euclid(8) % 2 == 0;
            target.fill(Rect { top: y, bottom: y + 1, ..rect }, if is_dark { [30, 60, 40] } else { [40, 80, 50] });
        }
    }
}

struct Shuriken<'art> {
    steel: &'art Cell,
    place: Point,
    degrees: f64,
}

impl<'art> Sprite<'art> for Shuriken<'art> {
    fn position(&self) -> Point {
        self.place
    }

    fn image(&self) -> &'art Cell {
        self.steel
    }

    fn transform(&self) -> Transform {
        Transform { anchor: Some([4, 4]), rotation: self.degrees, ..Transform::IDENTITY }
    }
}

fn main() {
    let steel = Cell::solid(Size::new(8, 8), [200, 210, 220, 255]);
    let mut canvas = SpriteCanvas::new(Size::new(96, 48), Stripes, Settings::default());
    let thrown = [12, 30].map(|y| canvas.add(Shuriken { steel: &steel, place: Point::new(8, y), degrees: 0.0 }));

    for step in 0..6 {
        match step {
            3 => _ = canvas.remove(thrown[0]),
            5 => canvas.set_position(Point::new(0, 4)),
            _ => {}
        }
        let update = canvas.update();
        let drawn: Vec<Rect> = update.draw.iter().map(|draw| draw.rect).collect();
        println!("update {step}: {} pixels changed", update.counts.pixels.changed);
        println!("  erase   {:?}\n  draw    {drawn:?}\n  present {:?}", update.erase, update.present);

        for (_, shuriken) in canvas.sprites_mut() {
            shuriken.place.x += 10;
            shuriken.degrees += 30.0;
        }
    }
}
