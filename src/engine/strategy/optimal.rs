use super::{
    Change, Merge, Refiner, Repaint, Strategy,
    cover::{cheapest_cover, join_neighbours},
    trimmed,
};
use crate::{
    engine::{Buffering, Flusher, painting::Painting},
    geometry::{MAX_RECTS, Rect, disjoint_union, disjoint_union_within, merge_overlapping},
    raster::PixelMask,
};

/// Presents the pixels that really changed, at as low a cost as it can find.
///
/// It is a heuristic: the true minimum is out of reach, but it never costs more than [`Trim`](super::Trim),
/// [`Region`](super::Region), [`BoundingBox`](super::BoundingBox) or [`Full`](super::Full). With no offscreen buffer
/// there is nothing to compare, and it merges by cost alone.
#[derive(Debug)]
pub struct Optimal;

impl Strategy for Optimal {
    fn name(&self) -> &str {
        "optimal"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        if change.buffering != Buffering::Single {
            return Merge.damage(change);
        }
        let Change { view, display, .. } = change;
        let dirty = change.dirty_rects();
        let merged = merge_overlapping(*view, &dirty);
        let region = disjoint_union(dirty.clone());
        let bounding_box = dirty.iter().copied().reduce(Rect::hull).into_iter().collect();
        let joined = [dirty, merged.clone()].map(|rects| join_neighbours(rects, *view, display));
        // Here each sprite in a rect is a write to the canvas too.
        let cost = |damage: &Vec<Rect>| {
            let painting = Painting::clipped_sprites(damage.clone(), change.after, *view);
            painting.rects().map(|rect| display.aligned(rect, *view).area() + u64::from(display.rect_cost)).sum::<u64>()
        };
        [merged, region, bounding_box].into_iter().chain(joined).min_by_key(cost).unwrap_or_default()
    }

    fn refiner(&self) -> Option<&dyn Refiner> {
        Some(self)
    }
}

impl Refiner for Optimal {
    fn refine(&self, repaint: &Repaint) -> Vec<Rect> {
        let Repaint { damage, display, change, flusher, .. } = repaint;
        let changed = repaint.changed_pixels();
        let best = cheapest_flushes(&changed, damage, flusher);
        // With more rects than this, the region cannot be cheaper.
        let most = (display.cost(&best) - changed.count_in(flusher.view.rect()))
            .checked_div(display.rect_cost.into())
            .map_or(MAX_RECTS, |most| MAX_RECTS.min(most as usize));
        let region = change.as_ref().and_then(|change| disjoint_union_within(change.dirty_rects(), most));
        let region = region.map(|region| flusher.flushes(region));
        region.filter(|region| display.cost(region) < display.cost(&best)).unwrap_or(best)
    }
}

/// Flushes over all of the `changed` pixels. If `sent` covers those, they cost no more than it does when trimmed.
pub(crate) fn cheapest_flushes(changed: &PixelMask, sent: &[Rect], flusher: &Flusher) -> Vec<Rect> {
    let cover = cheapest_cover(changed, flusher.view, flusher.display);
    // The cover is never dearer than its hull, until both are cut into strips.
    let hull = cover.iter().copied().reduce(Rect::hull).into_iter().collect();
    let best = std::cmp::min_by_key(flusher.flushes(cover), flusher.flushes(hull), |rects| flusher.display.cost(rects));
    let trim = flusher.flushes(trimmed(sent, changed));
    if flusher.display.cost(&trim) < flusher.display.cost(&best) && covers(&trim, changed) { trim } else { best }
}

/// Another engine's rects may miss some pixels.
fn covers(rects: &[Rect], pixels: &PixelMask) -> bool {
    let view = pixels.size().rect();
    let mut rest = pixels.crop(view);
    rects.iter().for_each(|&rect| rest.remove(rect));
    rest.hull_in(view).is_none()
}
