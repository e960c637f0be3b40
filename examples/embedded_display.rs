//! Runs the engine on an `embedded-graphics` display, which gets only the rects that need sending. A framebuffer stands
//! in for the panel here, and a driver for a real one takes its place unchanged.
//!
//! `cargo run --example embedded_display --features embedded-graphics`

use embedded_graphics::{
    framebuffer::{Framebuffer, buffer_size},
    image::GetPixel,
    pixelcolor::{
        Rgb565, RgbColor,
        raw::{LittleEndian, RawU16},
    },
};
use ronin_render::{
    engine::{DisplayModel, Settings, Sprite, SpriteCanvas, strategy::Optimal},
    geometry::{Point, Size},
    raster::Cell,
};
use std::{convert::Infallible, sync::Arc};

const WIDTH: usize = 48;
const HEIGHT: usize = 12;

type Panel = Framebuffer<Rgb565, RawU16, LittleEndian, WIDTH, HEIGHT, { buffer_size::<Rgb565>(WIDTH, HEIGHT) }>;

struct Ball<'art> {
    cell: &'art Cell,
    place: Point,
}

impl<'art> Sprite<'art> for Ball<'art> {
    fn position(&self) -> Point {
        self.place
    }

    fn image(&self) -> &'art Cell {
        self.cell
    }
}

fn main() -> Result<(), Infallible> {
    let mut panel = Panel::new();
    let orange = Cell::solid(Size::new(8, 4), [255, 160, 0, 255]);
    let display = DisplayModel::preset("spi-lcd").expect("it is built in");
    let settings = Settings { strategy: Arc::new(Optimal), display, ..Settings::default() };
    let mut canvas = SpriteCanvas::new(Size::new(WIDTH as u32, HEIGHT as u32), [0, 0, 0], settings);
    canvas.add(Ball { cell: &orange, place: Point::new(2, 1) });

    for step in 0..6 {
        let update = canvas.update();
        canvas.present(&update, &mut panel)?;
        println!("update {step} sent {} pixels", update.counts.pixels.screen);
        for (_, ball) in canvas.sprites_mut() {
            ball.place = ball.place + Point::new(6, 1);
        }
    }

    for y in 0..HEIGHT as i32 {
        let is_dark = |x| panel.pixel((x, y).into()) == Some(Rgb565::BLACK);
        println!("{}", (0..WIDTH as i32).map(|x| if is_dark(x) { '.' } else { '#' }).collect::<String>());
    }
    Ok(())
}
