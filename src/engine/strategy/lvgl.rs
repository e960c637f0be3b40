//! The rule of LVGL 9.5. `tests/kits/test_rules.py` holds it to the real library.

use super::{Rule, strategy_by_rule};
use crate::{
    engine::DisplayModel,
    geometry::{Rect, Size},
};

/// LVGL's `LV_INV_BUF_SIZE`.
const MAX_AREAS: usize = 32;

/// Repaints what LVGL would: up to 32 areas, of which it joins those that overlap where that saves pixels.
#[derive(Debug)]
pub struct Lvgl;

strategy_by_rule!(Lvgl, "lvgl");

impl Rule for Lvgl {
    fn combine(&self, invalidated: Vec<Rect>, view: Size, _: &DisplayModel) -> Vec<Rect> {
        let mut saved: Vec<Rect> = Vec::new();
        for rect in invalidated {
            if saved.iter().any(|area| area.contains(rect)) {
                continue;
            }
            if saved.len() == MAX_AREAS {
                return vec![view.rect()];
            }
            saved.push(rect);
        }
        join(saved)
    }
}

/// Each area in turn takes in any other whose hull with it is smaller than the two. An area that has grown does not
/// look again at those it has passed, so overlaps can remain.
fn join(areas: Vec<Rect>) -> Vec<Rect> {
    let mut areas: Vec<Option<Rect>> = areas.into_iter().map(Some).collect();
    for turn in 0..areas.len() {
        let Some(mut area) = areas[turn].take() else { continue };
        for slot in &mut areas {
            // The hull of two rects can only be that small if they overlap.
            if let Some(other) = slot.take_if(|other| area.hull(*other).area() < area.area() + other.area()) {
                area = area.hull(other);
            }
        }
        areas[turn] = Some(area);
    }
    areas.into_iter().flatten().collect()
}
