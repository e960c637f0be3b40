//! The strategies that follow a simple rule.

use super::{Change, Rule, Strategy, strategy_by_rule};
use crate::{
    engine::{DisplayModel, Stamp},
    geometry::{Rect, Size, disjoint_union, merge_overlapping},
};

/// The side of a square of [`Grid`], unless the display's alignment does not divide it.
const GRID_SIDE: u32 = 32;

/// Erases where every sprite was, draws every sprite, and presents both lists. Nothing is compared or merged.
#[derive(Debug)]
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

impl Rule for Ronin {
    fn combine(&self, invalidated: Vec<Rect>, _: Size, _: &DisplayModel) -> Vec<Rect> {
        invalidated
    }
}

/// Repaints the whole view on every update.
#[derive(Debug)]
pub struct Full;

impl Strategy for Full {
    fn name(&self) -> &str {
        "full"
    }

    fn damage(&self, change: &Change) -> Vec<Rect> {
        vec![change.view.rect()]
    }
}

impl Rule for Full {
    fn combine(&self, _: Vec<Rect>, view: Size, _: &DisplayModel) -> Vec<Rect> {
        vec![view.rect()]
    }
}

/// Repaints one rect around everything that changed.
#[derive(Debug)]
pub struct BoundingBox;

strategy_by_rule!(BoundingBox, "bbox");

impl Rule for BoundingBox {
    fn combine(&self, invalidated: Vec<Rect>, _: Size, _: &DisplayModel) -> Vec<Rect> {
        invalidated.into_iter().reduce(Rect::hull).into_iter().collect()
    }
}

/// Repaints exactly the union of what changed, as disjoint rects in bands.
#[derive(Debug)]
pub struct Region;

strategy_by_rule!(Region, "region");

impl Rule for Region {
    fn combine(&self, invalidated: Vec<Rect>, _: Size, _: &DisplayModel) -> Vec<Rect> {
        disjoint_union(invalidated)
    }
}

/// Repaints the 32-pixel squares in which anything changed, joined along rows and where rows are alike.
#[derive(Debug)]
pub struct Grid;

strategy_by_rule!(Grid, "grid");

impl Rule for Grid {
    fn combine(&self, invalidated: Vec<Rect>, view: Size, display: &DisplayModel) -> Vec<Rect> {
        let unit = display.unit(view);
        let square = Size::new(GRID_SIDE.next_multiple_of(unit.width), GRID_SIDE.next_multiple_of(unit.height));
        disjoint_union(invalidated.into_iter().map(|rect| rect.snapped_outward(square)).collect())
    }
}

/// Joins rects that overlap into their bounding box, as pygame's `LayeredDirty` does.
#[derive(Debug)]
pub struct Merge;

strategy_by_rule!(Merge, "merge");

impl Rule for Merge {
    fn combine(&self, invalidated: Vec<Rect>, view: Size, _: &DisplayModel) -> Vec<Rect> {
        merge_overlapping(view, &invalidated)
    }
}
