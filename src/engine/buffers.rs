//! Carries out a plan's blits, and measures what they do to the canvas.

use super::{
    Backdrop, Buffering,
    painting::Painting,
    plan::Plan,
    scroll::{self, Covered, Scroll},
};
use crate::{
    geometry::{Point, Rect, Size},
    raster::{ChangeCounter, Changes, Format, PixelMask, Surface},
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
    /// which is not made if the next update erases all of it.
    is_swapped: bool,
    /// What a pan would have to erase, while there is one buffer and that is known.
    covered: Option<Covered>,
    /// While one scroll follows another.
    counter: Option<ChangeCounter>,
    /// With `Single`: a surface on which to replay the blits once the new frame is known, and the pixels seen.
    flicker_meter: Option<(Surface, PixelMask)>,
}

/// A plan that has been painted. If it is not presented, the next pan does not scroll.
pub(super) struct Unpresented {
    scroll: Option<Scroll>,
    covered: Option<Covered>,
}

impl Buffers {
    pub fn new(view: Size, format: &Format, buffering: Buffering) -> Self {
        let blank = || Surface::scrollable(view, format.clone());
        Self {
            canvas: blank(),
            painted: std::iter::repeat_with(blank).take(buffering.turns()).collect(),
            is_swapped: false,
            covered: None,
            counter: None,
            flicker_meter: (buffering == Buffering::Single).then(|| (blank(), PixelMask::new(view))),
        }
    }

    /// Has the next refresh take nothing for granted.
    pub fn forget_backdrop(&mut self) {
        self.covered = None;
    }

    /// Erases and draws, by the `shortcut` if there is one, unless `cancelled` says to stop on the way.
    pub fn paint(
        &mut self,
        plan: &Plan,
        shortcut: Option<&Painting>,
        backdrop: &mut dyn Backdrop,
        cancelled: &dyn Fn() -> bool,
    ) -> Option<Unpresented> {
        let view = self.canvas.size().rect();
        let covered = self.covered.take();
        let painting = shortcut.unwrap_or(&plan.painting);
        let is_whole_refresh = plan.refresh && painting.erase == [view];
        let scroll = covered.as_ref().filter(|_| is_whole_refresh);
        let scroll = scroll.and_then(|covered| Scroll::plan(plan, view, covered, backdrop));
        let buffer = &mut self.painted[0];
        if std::mem::take(&mut self.is_swapped) && (scroll.is_some() || painting.erase != [view]) {
            buffer.copy_from(&self.canvas, [0, 0], view);
        }
        if let Some(scroll) = &scroll {
            scroll.begin(buffer);
        }
        let mut unpolled = 0;
        let carry_on = |_: &Surface, rect: Rect| {
            unpolled += rect.area();
            if unpolled < PIXELS_PER_POLL {
                return true;
            }
            unpolled = 0;
            !cancelled()
        };
        let erases = scroll.as_ref().map_or(&painting.erase, |scroll| &scroll.erase);
        if !blit(plan, painting, erases, backdrop, buffer, carry_on) {
            return None;
        }
        let covered = if plan.refresh { is_whole_refresh.then(Covered::default) } else { covered };
        Some(Unpresented { scroll, covered })
    }

    /// Between painting and presenting: how many pixels showed neither their old nor their new colour on the way.
    pub fn flicker(&mut self, plan: &Plan, backdrop: &mut dyn Backdrop) -> u64 {
        let Some((replay, seen)) = &mut self.flicker_meter else { return 0 };
        let mut count = 0;
        blit(plan, &plan.painting, &plan.painting.erase, backdrop, replay, |now, rect| {
            count += now.mark_differences([&self.canvas, &self.painted[0]], rect, seen);
            true
        });
        for rect in plan.painting.rects() {
            seen.remove(rect);
        }
        count
    }

    /// Copies `rects` to the canvas, and passes the turn on.
    pub fn present(&mut self, plan: &Plan, unpresented: Unpresented, rects: Vec<Rect>) -> Changes {
        let Unpresented { scroll, covered } = unpresented;
        let size = self.canvas.size();
        let is_whole = rects.contains(&size.rect());
        let is_known = self.painted.len() == 1 && (is_whole || !plan.refresh);
        let drawn = scroll::drawn(plan, self.canvas.format().clone());
        self.covered = covered.filter(|_| is_known).and_then(|covered| covered.after(plan, &drawn, &self.canvas));
        let counter = self.counter.take();
        let changes = match scroll {
            _ if !is_whole => self.present_parts(rects, plan.moved),
            None => self.present_whole(plan),
            Some(scroll) => {
                let counter = self.counter.insert(counter.unwrap_or_else(|| ChangeCounter::new(size)));
                scroll.present(&drawn, &self.painted[0], &mut self.canvas, counter)
            }
        };
        self.painted.rotate_left(1);
        changes
    }

    fn present_whole(&mut self, plan: &Plan) -> Changes {
        let changes =
            if plan.is_first { Changes::default() } else { self.painted[0].changes_from(&self.canvas, plan.moved) };
        if let [only] = &mut self.painted[..] {
            std::mem::swap(only, &mut self.canvas);
            self.is_swapped = true;
        } else {
            self.canvas.copy_from(&self.painted[0], [0, 0], self.canvas.size().rect());
        }
        changes
    }

    fn present_parts(&mut self, rects: Vec<Rect>, moved: Point) -> Changes {
        let mut changes = Changes { in_view: Vec::with_capacity(rects.len()), ..Changes::default() };
        for rect in top_down(rects) {
            let Some((pixels, rect)) = self.canvas.update_from(&self.painted[0], rect) else { continue };
            changes.pixels += pixels;
            changes.in_view.push(rect);
        }
        changes.in_plane = (moved != Point::default()).then(|| vec![self.canvas.size().rect()]);
        changes
    }
}

/// Copies from one source give the same result in any order, and in this one those that overlap share the cache.
fn top_down(mut rects: Vec<Rect>) -> Vec<Rect> {
    rects.sort_unstable_by_key(|rect| rect.top / BAND_ROWS);
    rects
}

/// Carries out a `painting` of a plan, with `erases` in place of its own. On a pan they stand for its one erase of the
/// whole view. Calls `carry_on` after each blit, and stops if it says so.
fn blit(
    plan: &Plan,
    painting: &Painting,
    erases: &[Rect],
    backdrop: &mut dyn Backdrop,
    target: &mut Surface,
    mut carry_on: impl FnMut(&Surface, Rect) -> bool,
) -> bool {
    let is_erased_first = painting.draws_before.last() == Some(&0);
    let sorted = is_erased_first.then(|| top_down(erases.to_vec()));
    let draws_before = painting.draws_before.iter().chain(std::iter::repeat(&0));
    let mut drawn = 0;
    let mut erases = draws_before.zip(sorted.as_deref().unwrap_or(erases)).peekable();
    loop {
        let rect = if let Some((_, &rect)) = erases.next_if(|&(&draws_before, _)| draws_before == drawn) {
            backdrop.copy_out(plan.camera, rect, target);
            rect
        } else if let Some(draw) = painting.draw.get(drawn) {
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
