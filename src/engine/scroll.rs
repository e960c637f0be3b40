//! Carries out the refresh of a pan by moving the pixels that are already there.
//!
//! The plan of a pan erases the whole view and presents it. But most of the buffer shows the bare backdrop, and so
//! would get the pixels that it has, a little to one side. It is scrolled instead, which moves no bytes, and only the
//! rest is erased. The canvas follows in the same way. Every pixel ends as the plan would have left it, and whatever a
//! strategy left behind is wiped, since all that was ever drawn since the last refresh is erased.

use super::{Backdrop, Draw, plan::Plan};
use crate::{
    geometry::{Rect, total_area},
    raster::{ChangeCounter, Changes, Format, Surface},
};
use std::cell::LazyCell;

/// Getting to a row of a small rect takes about as long as copying this many bytes.
const BYTES_PER_ROW: u64 = 128;
/// Rects are not worth knowing once they take more than one part in this many of the time of the whole view.
const SHARE: u64 = 3;

/// The rects outside which a buffer and its canvas both show the bare backdrop.
#[derive(Default)]
pub(super) struct Covered {
    rects: Vec<Rect>,
    /// What going over them would cost, in bytes.
    weight: u64,
}

impl Covered {
    /// With what `plan` has `drawn` on `buffer` or left out of date there, unless that comes to too much.
    pub fn after(mut self, plan: &Plan, drawn: &Drawn<impl FnOnce() -> Vec<Rect>>, buffer: &Surface) -> Option<Self> {
        let outdated = if plan.refresh { &[][..] } else { &plan.backdrop_changes };
        let pixel_bytes = buffer.format().pixel_bytes() as u64;
        let most = buffer.size().area() * pixel_bytes / SHARE;
        for rect in plan.painting.draw.iter().map(|draw| draw.rect).chain(outdated.iter().copied()) {
            self.weight += rect.area() * pixel_bytes + rect.height() as u64 * BYTES_PER_ROW;
            if self.weight > most {
                return None;
            }
        }
        self.rects.extend(drawn.iter().chain(outdated));
        Some(self)
    }
}

/// The parts of a plan's draws in which a sprite has any colour. A crowd has no use for them, so they are found lazily.
type Drawn<F> = LazyCell<Vec<Rect>, F>;

pub(super) fn drawn(plan: &Plan, format: Format) -> Drawn<impl FnOnce() -> Vec<Rect>> {
    let ink = move |draw: &Draw| plan.stamps[draw.stamp].placement.ink(&format)?.intersection(draw.rect);
    LazyCell::new(|| plan.painting.draw.iter().filter_map(ink).collect())
}

/// One pan, from the buffer's scroll to the canvas's.
pub(super) struct Scroll {
    step: [i32; 2],
    /// What stands in for the whole view: the strips that come into it, and then the rest.
    pub erase: Vec<Rect>,
    strips: usize,
}

impl Scroll {
    /// For a `plan` that erases the whole `view`, if the backdrop can tell which of its parts moved with the camera.
    pub fn plan(plan: &Plan, view: Rect, covered: &Covered, backdrop: &dyn Backdrop) -> Option<Self> {
        let slid = backdrop.slid()?;
        let kept = view.kept_after(plan.moved)?;
        let [x, y] = [plan.moved.x as i32, plan.moved.y as i32];
        let mut erase: Vec<Rect> = view.without(kept).collect();
        let strips = erase.len();
        let moved = covered.rects.iter().map(|rect| rect.translated(-x, -y));
        let outdated = moved.chain(slid.iter().chain(&plan.backdrop_changes).copied());
        erase.extend(outdated.filter_map(|rect| rect.intersection(kept)));
        (total_area(&erase) <= view.area() / 2).then_some(Self { step: [x, y], erase, strips })
    }

    /// Readies the buffer for the erases.
    pub fn begin(&self, buffer: &mut Surface) {
        buffer.scroll(self.step);
    }

    /// Makes `canvas` the same as `buffer`, on which sprites have been `drawn`.
    pub fn present(
        self,
        drawn: &[Rect],
        buffer: &Surface,
        canvas: &mut Surface,
        counter: &mut ChangeCounter,
    ) -> Changes {
        let mut painted = self.erase;
        // While no sprite comes or goes, each is drawn in the turn in which it was erased, on much the same pixels.
        for (turn, &ink) in (self.strips..).zip(drawn) {
            match painted.get(turn).and_then(|erased| erased.snug_hull(ink)) {
                Some(both) => painted[turn] = both,
                None => painted.push(ink),
            }
        }
        let pixels = counter.count(buffer, canvas, self.step, &painted);
        canvas.scroll(self.step);
        let (strips, rest) = painted.split_at(self.strips);
        strips.iter().for_each(|&strip| canvas.copy_from(buffer, [strip.left, strip.top], strip));
        let changed = rest.iter().filter_map(|&rect| Some(canvas.update_from(buffer, rect)?.1));
        let in_plane = strips.iter().copied().chain(changed).collect();
        Changes::of_pan(pixels, buffer.size().rect(), in_plane)
    }
}
