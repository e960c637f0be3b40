use crate::{
    engine::DisplayModel,
    geometry::{Rect, RectIndex, Size},
};

/// Replaces two rects with their hull for as long as that is no dearer.
pub(crate) fn join_neighbours(rects: Vec<Rect>, view: Size, display: &DisplayModel) -> Vec<Rect> {
    let mut index = RectIndex::sized_for(view, rects.iter().copied());
    let mut kept: Vec<Option<Rect>> = vec![None; rects.len()];
    let price = u64::from(display.rect_cost);
    for (turn, mut rect) in rects.into_iter().enumerate() {
        loop {
            // Beyond this reach, the gap between the two would cost more than the rect that is saved.
            let [x, y] = [rect.height(), rect.width()].map(|side| (price / side as u64).min(1 << 20) as i32 + 1);
            let reach = Rect { left: rect.left - x, top: rect.top - y, right: rect.right + x, bottom: rect.bottom + y };
            let mut best = None;
            index.overlapping(reach.intersection(view.rect()).unwrap_or(rect), |key, _| {
                let saving = |other: Rect| (rect.area() + other.area() + price).checked_sub(rect.hull(other).area());
                best = best.max(kept[key].and_then(saving).map(|saving| (saving, key)));
            });
            let Some((key, Some(other))) = best.map(|(_, key)| (key, kept[key].take())) else { break };
            index.remove(key, other);
            rect = rect.hull(other);
        }
        index.insert(turn, rect);
        kept[turn] = Some(rect);
    }
    kept.into_iter().flatten().collect()
}
