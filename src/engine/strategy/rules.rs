//! The strategies that follow a fixed rule.

use super::{Change, Strategy};
use crate::{
    engine::Stamp,
    geometry::{Rect, Size, disjoint_union, merge_overlapping},
};

/// Erases where every sprite was, draws every sprite, and presents both lists. Nothing is compared or merged.
pub struct Ronin;

impl Strategy for Ronin {
    fn name(&self) -> &str {
        "ronin"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        change.before.iter().chain(change.after).map(Stamp::bounds).chain(change.backdrop.iter().copied()).collect()
    }

    fn erase_under_all(&self, change: &Change) -> Option<Vec<Rect>> {
        Some(change.before.iter().map(Stamp::bounds).chain(change.backdrop.iter().copied()).collect())
    }
}

/// Repaints the whole view on every update.
pub struct Full;

impl Strategy for Full {
    fn name(&self) -> &str {
        "full"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        vec![change.view.rect()]
    }
}

/// Repaints one rect around everything that changed.
pub struct BoundingBox;

impl Strategy for BoundingBox {
    fn name(&self) -> &str {
        "bbox"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        change.dirty_rects().into_iter().reduce(Rect::hull).into_iter().collect()
    }
}

/// Repaints exactly the union of what changed, as disjoint rects in bands.
pub struct Region;

impl Strategy for Region {
    fn name(&self) -> &str {
        "region"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        disjoint_union(change.dirty_rects())
    }
}

/// Repaints the 32-pixel squares in which anything changed, joined along rows and where rows are alike.
pub struct Grid;

impl Strategy for Grid {
    fn name(&self) -> &str {
        "grid"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        let unit = change.display.unit(change.view);
        let square = Size::new(32u32.next_multiple_of(unit.width), 32u32.next_multiple_of(unit.height));
        disjoint_union(change.dirty_rects().into_iter().map(|rect| rect.snapped_outward(square)).collect())
    }
}

/// Joins rects that overlap into their bounding box, as pygame's `LayeredDirty` does.
pub struct Merge;

impl Strategy for Merge {
    fn name(&self) -> &str {
        "merge"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        merge_overlapping(change.view, &change.dirty_rects())
    }
}
