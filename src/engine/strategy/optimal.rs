use super::{Change, Merge, Refiner, Repaint, Strategy, cheapest_cover, cover::join_neighbours};
use crate::{
    engine::{Buffering, painting::Painting},
    geometry::{MAX_RECTS, Rect, disjoint_union, disjoint_union_within, merge_overlapping},
    raster::PixelMask,
};

/// Presents the pixels that really changed, at as low a cost as it can find.
///
/// It is a heuristic: the true minimum is out of reach, but it never costs more than [`Region`](super::Region),
/// [`BoundingBox`](super::BoundingBox) or [`Full`](super::Full). With no offscreen buffer there is nothing to compare,
/// and it merges by cost alone.
pub struct Optimal;

impl Strategy for Optimal {
    fn name(&self) -> &str {
        "optimal"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        if change.buffering != Buffering::Single {
            return Merge.damage(change);
        }
        let (Change { view, display, .. }, dirty) = (change, change.dirty_rects());
        let (merged, region) = (merge_overlapping(*view, &dirty), disjoint_union(dirty.clone()));
        let bounding_box = dirty.iter().copied().reduce(Rect::hull).into_iter().collect();
        let joined = [dirty, merged.clone()].map(|rects| join_neighbours(rects, *view, display));
        // Here each sprite in a rect is a write to the canvas too.
        let cost = |damage: &Vec<Rect>| {
            let painting = Painting::clipped_sprites(damage.clone(), change.after, *view);
            painting.rects().map(|rect| display.cost(&[display.aligned(rect, *view)])).sum::<u64>()
        };
        [merged, region, bounding_box].into_iter().chain(joined).min_by_key(cost).unwrap_or_default()
    }

    fn refiner(&self) -> Option<&dyn Refiner> {
        Some(self)
    }
}

impl Refiner for Optimal {
    fn refine(&self, &Repaint { old, new, damage, display, ref change }: &Repaint) -> Vec<Rect> {
        let mut changed = PixelMask::new(new.size());
        let floor: u64 = damage.iter().map(|&rect| new.mark_differences([old], rect, &mut changed)).sum();
        let cover = cheapest_cover(&changed, new.size(), display);
        // With more rects than this, the region cannot be cheaper.
        let most = (display.cost(&cover) - floor)
            .checked_div(display.rect_cost.into())
            .map_or(MAX_RECTS, |most| MAX_RECTS.min(most as usize));
        let region = change.as_ref().and_then(|change| disjoint_union_within(change.dirty_rects(), most));
        region.filter(|region| display.cost(region) < display.cost(&cover)).unwrap_or(cover)
    }
}
