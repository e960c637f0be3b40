//! Carries out a plan that repaints every sprite by repainting only what has changed.
//!
//! If the canvas shows just its sprites over the backdrop, a plan that erases, draws and presents all of them leaves it
//! showing just the new ones. Most of that work puts back pixels that were already there: those of sprites that stand
//! still, and those around a sprite's ink. A plan that leaves any of it out gets no short cut, and so leaves its
//! ghosts.

use super::{Stamp, painting::Painting, plan::Plan, strategy::Change};
use crate::{
    geometry::{Rect, total_area},
    raster::Format,
};

/// A short cut no longer pays once sprites and changed tiles cover more than one part in this many of the view,
const SHARE: u64 = 2;
/// or once the sprites overlap so much that they would be drawn in more than this many parts each.
const PARTS_PER_STAMP: usize = 3;
/// A rect is presented in bands of at least this many rows, if it is wider than one of the encoder's segments.
const BAND_ROWS: i32 = 10;
const WIDEST_UNCUT: i32 = 64;

/// Whether `plan` paints and presents all that was or will be on a canvas, which `change` describes. A refresh has
/// no change.
pub(super) fn repaints_all(plan: &Plan, change: Option<&Change>, view: Rect) -> bool {
    let Painting { ref erase, draws_all, .. } = plan.painting;
    let Some(Change { before, after, backdrop, .. }) = change else {
        return draws_all && *erase == [view] && plan.present == [view];
    };
    let (old, new) = (before.iter().map(Stamp::bounds), after.iter().map(Stamp::bounds));
    draws_all
        && holds_in_turn(erase, old.clone().chain(backdrop.iter().copied()))
        && holds_in_turn(&plan.present, old.chain(new).chain(backdrop.iter().copied()))
}

/// Whether the first of `rects` holds the first of `parts`, and so on to the last of those.
fn holds_in_turn(rects: &[Rect], mut parts: impl Iterator<Item = Rect>) -> bool {
    let mut rects = rects.iter();
    parts.all(|part| rects.next().is_some_and(|rect| rect.contains(part)))
}

/// A painting with the effect of a plan that [repaints all](repaints_all). The caller has to present what it erases.
pub(super) fn least_painting(change: &Change, format: &Format) -> Option<Painting> {
    let mut damage: Vec<Rect> = change.backdrop.iter().copied().filter(|rect| !rect.is_empty()).collect();
    if total_area(&damage) + total_area(change.after.iter().map(Stamp::bounds)) > change.view.area() / SHARE {
        return None;
    }
    let ink = |stamp: Option<&Stamp>| stamp?.placement.ink(format);
    change.visit_differences(|new, old| {
        let inks = [ink(new), ink(old)];
        match inks[0].zip(inks[1]).and_then(|(new, old)| new.snug_hull(old)) {
            Some(both) => damage.push(both),
            None => damage.extend(inks.into_iter().flatten()),
        }
    });
    let most_draws = PARTS_PER_STAMP * change.after.len().max(1);
    Painting::clipped_sprites_within(damage, change.after, change.view, most_draws).ok()
}

/// Cuts large rects across. Each part is narrowed to what changed in it, which spares the encoder a sprite's corners.
pub(super) fn in_bands(rects: &[Rect]) -> Vec<Rect> {
    let bands = |&rect: &Rect| {
        let count = if rect.width() > WIDEST_UNCUT { (rect.height() / BAND_ROWS).max(1) } else { 1 };
        let edge = move |band: i32| rect.top + rect.height() * band / count;
        (0..count).map(move |band| Rect { top: edge(band), bottom: edge(band + 1), ..rect })
    };
    rects.iter().flat_map(bands).collect()
}
