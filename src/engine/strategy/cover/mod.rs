//! Covers a set of pixels with rects, at a low cost in area plus a price for each rect.
//!
//! The pixels fall into clusters, each cluster is cut into pieces, and rects that are cheaper together are joined.
//! All of it works in units of the display's alignment.

mod cutter;
mod join;

pub(super) use join::join_neighbours;

use crate::{
    engine::DisplayModel,
    geometry::{Rect, Size, merge_overlapping},
    raster::PixelMask,
};
use cutter::{Cutter, Prices, each_run};

/// Rows read together when looking for clusters. Nearer neighbours than this are planned as one.
const STRIPE: i32 = 4;

/// Aligned rects over the pixels of `changed`, top first. They never cost more than one rect around them all.
pub(crate) fn cheapest_cover(changed: &PixelMask, view: Size, display: &DisplayModel) -> Vec<Rect> {
    let unit = display.unit(view);
    let coarse = (unit.area() > 1).then(|| changed.coarsened(unit));
    let mask = coarse.as_ref().unwrap_or(changed);
    let prices = Prices { unit: unit.area(), rect: display.rect_cost.into() };

    let mut cover = Vec::new();
    // Fine cutting may take about as long as compressing the view would. Small clusters gain most from it.
    let (mut clusters, mut allowance) = (clusters(mask), view.area() / 4 + 50_000);
    clusters.sort_by_key(|cluster| cluster.area());
    for cluster in clusters {
        match allowance.checked_sub(Cutter::work(cluster.size())) {
            Some(left) => {
                allowance = left;
                Cutter::cut_finely(mask, cluster, prices, &mut cover);
            }
            None => Cutter::cut_roughly(mask, cluster, prices, &mut cover),
        }
    }
    let [across, down] = [unit.width as i32, unit.height as i32];
    for rect in &mut cover {
        *rect = Rect {
            left: rect.left * across,
            top: rect.top * down,
            right: rect.right * across,
            bottom: rect.bottom * down,
        };
    }
    display.fit(&mut cover, view);
    let whole: Vec<Rect> = cover.iter().copied().reduce(Rect::hull).into_iter().collect();
    let mut cover = std::cmp::min_by_key(whole, join_neighbours(cover, view, display), |rects| display.cost(rects));
    cover.sort_unstable_by_key(|rect| (rect.top, rect.left));
    cover
}

/// Disjoint rects around groups of pixels that lie near each other.
fn clusters(mask: &PixelMask) -> Vec<Rect> {
    let (whole, mut columns, mut pieces) = (mask.size().rect(), Vec::new(), Vec::new());
    for top in (0..whole.bottom).step_by(STRIPE as usize) {
        let bottom = (top + STRIPE).min(whole.bottom);
        mask.columns_in(Rect { top, bottom, ..whole }, &mut columns);
        // One row more makes a piece overlap those just below it.
        let bottom = (bottom + 1).min(whole.bottom);
        each_run(&columns, 2 * STRIPE, |run| pieces.push(Rect { left: run.start, top, right: run.end, bottom }));
    }
    merge_overlapping(mask.size(), &pieces)
}

#[cfg(test)]
mod tests;
