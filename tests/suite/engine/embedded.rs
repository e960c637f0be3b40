//! Presenting to the displays of `embedded-graphics`.

use super::*;
use embedded_graphics::{
    Pixel,
    geometry::Dimensions,
    mock_display::MockDisplay,
    pixelcolor::{BinaryColor, Rgb565},
    prelude::DrawTarget,
    primitives::Rectangle,
};

/// A mock display that notes the areas that it is sent, and takes pixels in no other way.
struct Panel {
    screen: MockDisplay<Rgb565>,
    areas: Vec<Rectangle>,
}

impl Dimensions for Panel {
    fn bounding_box(&self) -> Rectangle {
        self.screen.bounding_box()
    }
}

impl DrawTarget for Panel {
    type Color = Rgb565;
    type Error = &'static str;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(&mut self, _pixels: I) -> Result<(), Self::Error> {
        Err("a pixel at a time")
    }

    fn fill_contiguous<I: IntoIterator<Item = Rgb565>>(
        &mut self,
        area: &Rectangle,
        colors: I,
    ) -> Result<(), Self::Error> {
        self.areas.push(*area);
        self.screen.fill_contiguous(area, colors).map_err(|never| match never {})
    }
}

#[test]
fn a_display_takes_the_counted_rects_and_shows_the_canvas() {
    let flag = Cell::new(crate::support::drawing("RG/W "));
    for buffering in [Buffering::Single, Buffering::Double, Buffering::Triple] {
        for strategy in strategy::all() {
            let mut panel = Panel { screen: MockDisplay::new(), areas: Vec::new() };
            panel.screen.set_allow_overdraw(true);
            let settings = Settings { buffering, strategy, ..Settings::default() };
            let mut canvas = SpriteCanvas::new(Size::new(5, 2), [0, 0, 255], settings);
            let token = canvas.add(Token { cell: &flag, x: 0, z: 0.0 });
            let still = ["BBBRG", "BBBWB"];
            for (x, rows) in [(0, ["RGBBB", "WBBBB"]), (1, ["BRGBB", "BWBBB"]), (3, still), (3, still), (3, still)] {
                canvas.sprite_mut(token).unwrap().x = x;
                let update = canvas.update();
                panel.areas.clear();
                canvas.present(&update, &mut panel).unwrap();
                panel.screen.assert_pattern(&rows);
                let sent: u32 = panel.areas.iter().map(|area| area.size.width * area.size.height).sum();
                assert_eq!([panel.areas.len() as u64, sent.into()], [update.counts.rects, update.counts.pixels.screen]);
            }
        }
    }
}

#[test]
fn colours_become_those_of_the_display() {
    let white = Cell::solid(Size::new(2, 1), [255; 4]);
    let mut canvas = SpriteCanvas::new(Size::new(4, 1), [0; 3], Settings::default());
    canvas.add(Token { cell: &white, x: 1, z: 0.0 });
    let mut screen = MockDisplay::<BinaryColor>::new();
    let update = canvas.update();
    canvas.present(&update, &mut screen).unwrap();
    screen.assert_pattern(&[".##."]);
}
