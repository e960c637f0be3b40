//! Covers a set of pixels with rects, at a low cost in area plus a price for each rect.
//!
//! The pixels fall into clusters, each cluster is cut into pieces, and rects that are cheaper together are joined.
//! Joining is greedy, and one poor join invites more. So a second plan joins the closest pieces first, and then cuts
//! what it joined afresh. The cheaper of the two is kept. Cutting works in units of the display's alignment.

mod cutter;
mod join;
mod recut;

pub(super) use join::join_neighbours;

use crate::{
    engine::DisplayModel,
    geometry::{Rect, Size, merge_overlapping},
    raster::PixelMask,
};
use cutter::{Cutter, Prices, each_run};
use recut::recut;
use rustc_hash::FxHashSet;

/// Rows read together when looking for clusters. Nearer neighbours than this are planned as one.
const STRIPE: i32 = 4;
/// The second plan joins at each of these fractions of a rect's price in turn.
const PRICE_DIVISORS: [u32; 4] = [8, 4, 2, 1];
/// With more pieces than this, a few poor joins weigh too little to repay the time of a second plan.
const MAX_PIECES_TO_PLAN_TWICE: usize = 400;

/// Aligned rects over the pixels of `changed`, top first. They never cost more than one rect around them all.
pub(crate) fn cheapest_cover(changed: &PixelMask, view: Size, display: &DisplayModel) -> Vec<Rect> {
    let unit = display.unit(view);
    let coarse = (unit.area() > 1).then(|| changed.coarsened(unit));
    let prices = Prices { unit: unit.area(), rect: display.rect_cost.into() };
    let job = Covering { mask: coarse.as_ref().unwrap_or(changed), view, unit, display, prices };

    let pieces = job.pieces();
    let hull: Vec<Rect> = pieces.iter().copied().reduce(Rect::hull).into_iter().collect();
    let joined = join_neighbours(pieces.clone(), view, display);
    let is_worth_another_plan = joined.len() < pieces.len() && pieces.len() <= MAX_PIECES_TO_PLAN_TWICE;
    let joined_with_care = is_worth_another_plan.then(|| job.join_closest_first(pieces));

    let plans = [hull, joined].into_iter().chain(joined_with_care);
    let mut cover = plans.min_by_key(|rects| display.cost(rects)).unwrap_or_default();
    cover.sort_unstable_by_key(|rect| (rect.top, rect.left));
    cover
}

/// One set of pixels to cover.
struct Covering<'a> {
    /// A pixel for each `unit` of the view that holds any.
    mask: &'a PixelMask,
    view: Size,
    unit: Size,
    display: &'a DisplayModel,
    prices: Prices,
}

impl Covering<'_> {
    /// Fine cutting may take about as long as compressing the view would.
    fn allowance(&self) -> u64 {
        self.view.area() / 4 + 50_000
    }

    /// Each cluster, cut up on its own.
    fn pieces(&self) -> Vec<Rect> {
        let mut clusters = clusters(self.mask);
        // Small clusters gain most from fine cutting.
        clusters.sort_by_key(|cluster| cluster.area());
        let mut allowance = self.allowance();
        let mut pieces = Vec::new();
        for cluster in clusters {
            match allowance.checked_sub(Cutter::work(cluster.size())) {
                Some(left) => {
                    allowance = left;
                    Cutter::cut_finely(self.mask, cluster, self.prices, &mut pieces);
                }
                None => Cutter::cut_roughly(self.mask, cluster, self.prices, &mut pieces),
            }
        }
        self.in_pixels(pieces)
    }

    fn join_closest_first(&self, pieces: Vec<Rect>) -> Vec<Rect> {
        let unjoined: FxHashSet<Rect> = pieces.iter().map(|&piece| self.in_units(piece)).collect();
        let joined = PRICE_DIVISORS.into_iter().fold(pieces, |rects, divisor| {
            let cheaper = DisplayModel { rect_cost: self.display.rect_cost / divisor, ..self.display.clone() };
            join_neighbours(rects, self.view, &cheaper)
        });
        let joined: Vec<Rect> = joined.into_iter().map(|rect| self.in_units(rect)).collect();
        let cut = recut(&joined, |rect| !unjoined.contains(&rect), self.mask, self.prices, self.allowance());
        join_neighbours(self.in_pixels(cut), self.view, self.display)
    }

    fn in_pixels(&self, mut rects: Vec<Rect>) -> Vec<Rect> {
        let [across, down] = [self.unit.width as i32, self.unit.height as i32];
        for rect in &mut rects {
            *rect = Rect::from_xywh(rect.left * across, rect.top * down, rect.width() * across, rect.height() * down);
        }
        self.display.fit(&mut rects, self.view);
        rects
    }

    fn in_units(&self, rect: Rect) -> Rect {
        let [across, down] = [self.unit.width as i32, self.unit.height as i32];
        let rect = rect.snapped_outward(self.unit);
        Rect::from_xywh(rect.left / across, rect.top / down, rect.width() / across, rect.height() / down)
    }
}

/// Disjoint rects around groups of pixels that lie near each other.
fn clusters(mask: &PixelMask) -> Vec<Rect> {
    let whole = mask.size().rect();
    let mut columns = Vec::new();
    let mut pieces = Vec::new();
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
