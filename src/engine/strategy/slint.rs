//! The rule of Slint 1.18's software renderer. `tests/kits/test_rules.py` holds it to the real crate.

use super::{Rule, strategy_by_rule};
use crate::{
    engine::DisplayModel,
    geometry::{Rect, Size, disjoint_union},
};

/// Slint's `DirtyRegion::MAX_COUNT`.
const MAX_BOXES: usize = 3;

/// Repaints what Slint would with a reused buffer: three boxes around all that changed, cut into disjoint bands.
#[derive(Debug)]
pub struct Slint;

strategy_by_rule!(Slint, "slint");

impl Rule for Slint {
    fn combine(&self, invalidated: Vec<Rect>, _: Size, _: &DisplayModel) -> Vec<Rect> {
        bands(&invalidated.into_iter().fold(Vec::new(), with_rect))
    }
}

/// The order of the boxes matters, as the first wins a tie.
fn with_rect(mut boxes: Vec<Rect>, rect: Rect) -> Vec<Rect> {
    let mut place = 0;
    while let Some(&kept) = boxes.get(place) {
        if kept.contains(rect) {
            return boxes;
        }
        if rect.contains(kept) {
            boxes.swap_remove(place);
        } else {
            place += 1;
        }
    }
    if boxes.len() < MAX_BOXES {
        boxes.push(rect);
    } else if let Some(nearest) = boxes.iter_mut().min_by_key(|kept| kept.hull(rect).area() - kept.area()) {
        *nearest = nearest.hull(rect);
    }
    boxes
}

/// A new band starts at the top and the bottom of every box, even where it has the same columns as the last.
fn bands(boxes: &[Rect]) -> Vec<Rect> {
    let mut edges: Vec<i32> = boxes.iter().flat_map(|rect| [rect.top, rect.bottom]).collect();
    edges.sort_unstable();
    let band = |top: i32, bottom: i32| {
        disjoint_union(boxes.iter().filter_map(|&rect| rect.intersection(Rect { top, bottom, ..rect })).collect())
    };
    edges.windows(2).flat_map(|pair| band(pair[0], pair[1])).collect()
}
