//! Sends a canvas's updates to the displays of `embedded-graphics`.

use super::{Backdrop, Sprite, SpriteCanvas, Update};
use crate::geometry::Rect;
use embedded_graphics_core::{
    draw_target::DrawTarget,
    geometry::{Point, Size},
    pixelcolor::Rgb888,
    primitives::Rectangle,
};

impl<'art, S: Sprite<'art>, B: Backdrop> SpriteCanvas<'art, S, B> {
    /// Sends the last update to a display, with one `fill_contiguous` for each of its
    /// [`screen_rects`](Update::screen_rects). So the display takes just the pixels and rects that the update counts.
    ///
    /// The view's top-left is the display's origin, and colours are converted to the display's own. Present every
    /// update. After one that failed or was left out, present a [`repaint`](Self::repaint).
    ///
    /// It needs the `embedded-graphics` feature.
    pub fn present<D>(&self, update: &Update, display: &mut D) -> Result<(), D::Error>
    where
        D: DrawTarget<Color: From<Rgb888>>,
    {
        let color = |&[red, green, blue]: &[u8; 3]| Rgb888::new(red, green, blue).into();
        // A canvas's surface has no palette, so its rows are RGB.
        let row = |rect: Rect, y| self.surface().span(rect, y).as_chunks().0.iter().map(color);
        update.screen_rects().try_for_each(|rect| {
            let area =
                Rectangle::new(Point::new(rect.left, rect.top), Size::new(rect.size().width, rect.size().height));
            display.fill_contiguous(&area, (rect.top..rect.bottom).flat_map(|y| row(rect, y)))
        })
    }
}
