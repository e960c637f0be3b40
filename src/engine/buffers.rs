//! Carries out a plan's blits, and measures what they do to the canvas.

use super::{Backdrop, Buffering, plan::Plan};
use crate::{
    geometry::{Point, Rect, Size},
    raster::{Changes, Format, PixelMask, Surface},
};

/// Pixels painted between two looks at the clock: some microseconds' worth.
const PIXELS_PER_POLL: u64 = 1 << 15;

/// Rects that start within this many rows of each other are near enough to share the cache, and need no order.
const BAND_ROWS: i32 = 32;

pub(super) struct Buffers {
    /// The finished picture. With `Single` the sprites really land on `painted[0]`, and this copy, which is no
    /// part of the model, holds the old frame for as long as we need it to count changes.
    pub canvas: Surface,
    /// The one whose turn it is comes first. They trade places, never pixels.
    pub painted: Vec<Surface>,
    /// Whether the only buffer was presented whole by trading places with the canvas. It is owed a copy of the canvas,
    /// which is not made if the next update erases all of it, as each in a pan does.
    is_swapped: bool,
    /// With `Single`: a surface on which to replay the blits once the new frame is known, and the pixels seen.
    flicker_meter: Option<(Surface, PixelMask)>,
}

impl Buffers {
    pub fn new(view: Size, format: &Format, buffering: Buffering) -> Self {
        let blank = || Surface::with_format(view, format.clone());
        Self {
            canvas: blank(),
            painted: std::iter::repeat_with(blank).take(buffering.turns()).collect(),
            is_swapped: false,
            flicker_meter: (buffering == Buffering::Single).then(|| (blank(), PixelMask::new(view))),
        }
    }

    /// Erases and draws, unless `cancelled` says to stop on the way. Returns whether it got to the end.
    pub fn paint(
        &mut self,
        plan: &Plan,
        camera: Point,
        backdrop: &mut dyn Backdrop,
        cancelled: &dyn Fn() -> bool,
    ) -> bool {
        let view = self.canvas.size().rect();
        if std::mem::take(&mut self.is_swapped) && plan.painting.erase != [view] {
            self.painted[0].copy_from(&self.canvas, [0, 0], view);
        }
        let mut unpolled = 0;
        blit(plan, camera, backdrop, &mut self.painted[0], |_, rect| {
            unpolled += rect.area();
            if unpolled < PIXELS_PER_POLL {
                return true;
            }
            unpolled = 0;
            !cancelled()
        })
    }

    /// Between painting and presenting: how many pixels showed neither their old nor their new colour on the way.
    pub fn flicker(&mut self, plan: &Plan, camera: Point, backdrop: &mut dyn Backdrop) -> u64 {
        let Some((replay, seen)) = &mut self.flicker_meter else { return 0 };
        let mut count = 0;
        blit(plan, camera, backdrop, replay, |now, rect| {
            count += now.mark_differences([&self.canvas, &self.painted[0]], rect, seen);
            true
        });
        for rect in plan.painting.rects() {
            seen.remove(rect);
        }
        count
    }

    /// Copies `rects` to the canvas, whose view has `moved` since the last time, and passes the turn on.
    pub fn present(&mut self, rects: impl Iterator<Item = Rect>, moved: Point) -> Changes {
        let view = self.canvas.size().rect();
        let rects = top_down(rects);
        let mut changes = Changes::default();
        if rects.contains(&view) {
            let within = |distance: i64, side: i32| distance.clamp((-side).into(), side.into()) as i32;
            let moved = [within(moved.x, view.right), within(moved.y, view.bottom)];
            changes = self.painted[0].changes_from(&self.canvas, moved);
            if let [only] = &mut self.painted[..] {
                std::mem::swap(only, &mut self.canvas);
                self.is_swapped = true;
            } else {
                self.canvas.copy_from(&self.painted[0], [0, 0], view);
            }
        } else {
            for rect in rects {
                let Some((pixels, rect)) = self.canvas.update_from(&self.painted[0], rect) else { continue };
                changes.pixels += pixels;
                changes.in_view.push(rect);
            }
            changes.in_plane = (moved != Point::default()).then(|| vec![view]);
        }
        self.painted.rotate_left(1);
        changes
    }
}

/// Copies from one source give the same result in any order, and in this one those that overlap share the cache.
fn top_down(rects: impl Iterator<Item = Rect>) -> Vec<Rect> {
    let mut rects: Vec<Rect> = rects.collect();
    rects.sort_unstable_by_key(|rect| rect.top / BAND_ROWS);
    rects
}

/// Calls `carry_on` after each blit, and stops if it says so.
fn blit(
    plan: &Plan,
    camera: Point,
    backdrop: &mut dyn Backdrop,
    target: &mut Surface,
    mut carry_on: impl FnMut(&Surface, Rect) -> bool,
) -> bool {
    let is_erased_first = plan.painting.draws_before.last() == Some(&0);
    let sorted = is_erased_first.then(|| top_down(plan.painting.erase.iter().copied()));
    let erases = sorted.as_ref().unwrap_or(&plan.painting.erase);
    let mut drawn = 0;
    let mut erases = plan.painting.draws_before.iter().zip(erases).peekable();
    loop {
        let rect = if let Some((_, &rect)) = erases.next_if(|&(&draws_before, _)| draws_before == drawn) {
            backdrop.copy_out(camera, rect, target);
            rect
        } else if let Some(draw) = plan.painting.draw.get(drawn) {
            target.draw(&plan.stamps[draw.stamp].placement, draw.rect);
            drawn += 1;
            draw.rect
        } else {
            return true;
        };
        if !carry_on(target, rect) {
            return false;
        }
    }
}
