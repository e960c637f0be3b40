//! Covers a set of pixels with rects, at a low cost in area plus a price for each rect.
//!
//! The pixels fall into clusters. Each cluster is cut into bands by dynamic programming, along whichever axis is
//! cheaper, a band being covered by runs of columns; each piece is then cut again in the same way. Last, rects
//! that are cheaper together are joined. All of it works in units of the display's alignment.

use crate::{
    engine::DisplayModel,
    geometry::{Rect, RectIndex, Size, merge_overlapping},
    raster::PixelMask,
};
use std::ops::Range;

/// Rows read together when looking for clusters. Nearer neighbours than this are planned as one.
const STRIPE: i32 = 4;
/// The most places at which a band may start, and the most of them that one may span. They bound the work on a
/// large cluster; its pieces are cut again more finely.
const MAX_CUTS: i32 = 48;
const MAX_STEP: i32 = 8;
const MAX_SPAN: usize = 48;
/// How often a piece is cut again.
const MAX_DEPTH: u32 = 3;

/// Aligned rects that cover the pixels of `changed`. They never cost more than one rect around them all.
pub(crate) fn cheapest_cover(changed: &PixelMask, view: Size, display: &DisplayModel) -> Vec<Rect> {
    let unit = display.unit(view);
    let coarse = (unit.area() > 1).then(|| changed.coarsened(unit));
    let mask = coarse.as_ref().unwrap_or(changed);
    let prices = Prices { unit: unit.area(), rect: display.rect_cost.into() };

    let mut cover = Vec::new();
    for cluster in clusters(mask) {
        let upright = mask.crop(cluster);
        let first = cover.len();
        Cutter { masks: [&upright, &upright.transposed()], prices }.cut(cluster.size().rect(), 0, &mut cover);
        cover[first..].iter_mut().for_each(|rect| *rect = rect.translated(cluster.left, cluster.top));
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
    std::cmp::min_by_key(whole, join_neighbours(cover, view, display), |rects| display.cost(rects))
}

/// Disjoint rects around groups of pixels that lie near each other.
fn clusters(mask: &PixelMask) -> Vec<Rect> {
    let (whole, mut columns, mut pieces) = (mask.size().rect(), Vec::new(), Vec::new());
    for top in (0..whole.bottom).step_by(STRIPE as usize) {
        let bottom = (top + STRIPE).min(whole.bottom);
        mask.columns_in(Rect { top, bottom, ..whole }, &mut columns);
        // One row more makes a piece overlap those just below it.
        let bottom = (bottom + 1).min(whole.bottom);
        each_run(&columns, 2 * STRIPE, |run| {
            pieces.push(Rect { left: run.start, top, right: run.end, bottom })
        });
    }
    merge_overlapping(mask.size(), &pieces)
}

/// Visits the runs of set bits, bridging gaps of up to `bridge` bits.
fn each_run(words: &[u64], bridge: i32, mut visit: impl FnMut(Range<i32>)) {
    let mut run = 0..0;
    for (base, &(mut word)) in (0..).step_by(64).zip(words) {
        while word != 0 {
            let start = word.trailing_zeros();
            let end = start + (word >> start).trailing_ones();
            word &= u64::MAX.checked_shl(end).unwrap_or(0);
            let (start, end) = (base + start as i32, base + end as i32);
            if run.is_empty() {
                run.start = start;
            } else if start - run.end > bridge {
                visit(std::mem::replace(&mut run, start..end));
            }
            run.end = end;
        }
    }
    if !run.is_empty() {
        visit(run);
    }
}

#[derive(Clone, Copy)]
struct Prices {
    unit: u64,
    rect: u64,
}

impl Prices {
    fn of(self, rect: Rect) -> u64 {
        rect.area() * self.unit + self.rect
    }

    /// The widest gap that is cheaper to send than to skip in a band of this height.
    fn bridge(self, height: i32) -> i32 {
        (self.rect / (self.unit * height as u64)).min(1 << 20) as i32
    }
}

struct Cutter<'a> {
    /// A cluster, and the same with x and y swapped.
    masks: [&'a PixelMask; 2],
    prices: Prices,
}

fn swapped(rect: Rect) -> Rect {
    Rect { left: rect.top, top: rect.left, right: rect.bottom, bottom: rect.right }
}

impl Cutter<'_> {
    fn cut(&self, area: Rect, depth: u32, cover: &mut Vec<Rect>) {
        let Some(area) = self.masks[0].hull_in(area) else { return };
        // A second rect has to save its own price.
        let empty = area.area() - self.masks[0].count_in(area);
        if depth == MAX_DEPTH || empty * self.prices.unit <= self.prices.rect {
            return cover.push(area);
        }
        let across = self.bands(self.masks[0], area);
        let down = self.bands(self.masks[1], swapped(area)).into_iter().map(swapped).collect();
        let cost = |pieces: &Vec<Rect>| pieces.iter().map(|&piece| self.prices.of(piece)).sum::<u64>();
        let pieces = std::cmp::min_by_key(across, down, cost);
        if cost(&pieces) >= self.prices.of(area) {
            return cover.push(area);
        }
        pieces.into_iter().for_each(|piece| self.cut(piece, depth + 1, cover));
    }

    /// The cheapest cover of `area` by bands of rows, each made of runs of columns and then trimmed.
    fn bands(&self, mask: &PixelMask, area: Rect) -> Vec<Rect> {
        let step = (area.height() + MAX_CUTS - 1) / MAX_CUTS;
        let cuts: Vec<i32> =
            (area.top..area.bottom).step_by(step.min(MAX_STEP) as usize).chain([area.bottom]).collect();
        let (mut slices, mut columns) = (Vec::new(), Vec::new());
        for pair in cuts.windows(2) {
            mask.columns_in(Rect { top: pair[0], bottom: pair[1], ..area }, &mut columns);
            slices.extend_from_slice(&columns);
        }
        let words = columns.len();

        // For the rows above each cut: the least cost, and the cut at which their last band starts.
        let mut best = vec![(0, 0)];
        for end in 1..cuts.len() {
            columns.fill(0);
            let mut cheapest = (u64::MAX, 0);
            for start in (end.saturating_sub(MAX_SPAN)..end).rev() {
                columns.iter_mut().zip(&slices[start * words..]).for_each(|(band, slice)| *band |= slice);
                let (height, mut cost) = (cuts[end] - cuts[start], best[start].0);
                each_run(&columns, self.prices.bridge(height), |run| {
                    cost += self.prices.of(Rect::from_xywh(0, 0, run.end - run.start, height));
                });
                cheapest = cheapest.min((cost, start));
            }
            best.push(cheapest);
        }

        let (mut pieces, mut end) = (Vec::new(), cuts.len() - 1);
        while end > 0 {
            let band = Rect { top: cuts[best[end].1], bottom: cuts[end], ..area };
            mask.columns_in(band, &mut columns);
            each_run(&columns, self.prices.bridge(band.height()), |run| {
                pieces.extend(mask.hull_in(Rect {
                    left: area.left + run.start,
                    right: area.left + run.end,
                    ..band
                }));
            });
            end = best[end].1;
        }
        pieces
    }
}

/// Replaces two rects with their hull for as long as that is no dearer.
pub(super) fn join_neighbours(rects: Vec<Rect>, view: Size, display: &DisplayModel) -> Vec<Rect> {
    let mut index = RectIndex::sized_for(view, rects.iter().copied());
    let mut kept: Vec<Option<Rect>> = vec![None; rects.len()];
    let price = u64::from(display.rect_cost);
    for (turn, mut rect) in rects.into_iter().enumerate() {
        loop {
            // Beyond this reach, the gap between the two would cost more than the rect that is saved.
            let [x, y] =
                [rect.height(), rect.width()].map(|side| (price / side as u64).min(1 << 20) as i32 + 1);
            let reach = Rect {
                left: rect.left - x,
                top: rect.top - y,
                right: rect.right + x,
                bottom: rect.bottom + y,
            };
            let mut best = None;
            index.overlapping(reach.intersection(view.rect()).unwrap_or(rect), |key, _| {
                let saving =
                    |other: Rect| (rect.area() + other.area() + price).checked_sub(rect.hull(other).area());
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::tests::seeded;
    use proptest::prelude::*;

    const SIDE: i32 = 4;

    fn bits_of(rect: Rect) -> u16 {
        (rect.top..rect.bottom).flat_map(|y| (rect.left..rect.right).map(move |x| 1 << (y * SIDE + x))).sum()
    }

    /// The true minimum for each set of pixels: some rect covers its first pixel, and the rest is a smaller set.
    fn brute_force(display: &DisplayModel) -> Vec<u64> {
        let spans = || (0..SIDE).flat_map(|start| (start + 1..=SIDE).map(move |end| (start, end)));
        let rects = spans()
            .flat_map(|(left, right)| spans().map(move |(top, bottom)| Rect { left, top, right, bottom }));
        let rects: Vec<(u16, u64)> = rects.map(|rect| (bits_of(rect), display.cost(&[rect]))).collect();
        let mut least = vec![0];
        for pixels in 1..=u16::MAX {
            let covering_first = rects.iter().filter(|(bits, _)| bits & 1 << pixels.trailing_zeros() != 0);
            least.push(
                covering_first.map(|(bits, cost)| cost + least[usize::from(pixels & !bits)]).min().unwrap(),
            );
        }
        least
    }

    #[test]
    fn on_tiny_inputs_it_comes_close_to_brute_force() {
        for rect_cost in [0, 1, 3, 8] {
            let display = DisplayModel { rect_cost, ..DisplayModel::default() };
            let (least, view) = (brute_force(&display), Size::new(SIDE as u32, SIDE as u32));
            let (mut ours, mut best) = (0, 0);
            for pixels in (1..=u16::MAX).step_by(7) {
                let mut mask = PixelMask::new(view);
                (0..SIDE).for_each(|y| _ = mask.insert(0, y, u64::from(pixels >> (y * SIDE) & 15)));
                let cover = cheapest_cover(&mask, view, &display);
                let (cost, least) = (display.cost(&cover), least[usize::from(pixels)]);
                assert_eq!(cover.iter().fold(pixels, |left, &rect| left & !bits_of(rect)), 0);
                assert!(least <= cost && cost * 4 <= least * 5, "{pixels:#06x} costs {cost}, not {least}");
                (ours, best) = (ours + cost, best + least);
            }
            assert!(ours * 100 <= best * 102, "at a rect cost of {rect_cost}: {ours} against {best}");
        }
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn large_covers_are_whole_and_aligned(
            blots in prop::collection::vec((0..180, 0..480, 1..20, 1..20), 0..60),
            (across, down, rect_cost) in (1..9u32, 1..4u32, prop_oneof![0..300u32, Just(u32::MAX)]),
        ) {
            let (view, align) = (Size::new(200, 500), Size::new(across, down));
            let display = DisplayModel { rect_cost, align, ..DisplayModel::default() };
            let mut mask = PixelMask::new(view);
            blots.into_iter().for_each(|(x, y, width, height)| mask.fill(Rect::from_xywh(x, y, width, height)));
            for rect in cheapest_cover(&mask, view, &display) {
                prop_assert_eq!(rect, display.aligned(rect, view));
                mask.remove(rect);
            }
            prop_assert_eq!(mask.count_in(view.rect()), 0);
        }
    }
}
