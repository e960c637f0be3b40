//! Cuts a cluster into bands by dynamic programming, a band being covered by runs of columns.
//!
//! Done along whichever axis is cheaper, and again within each piece, it matches an exhaustive search of all
//! straight cuts on sprites of up to about 60 pixels.

use crate::{
    geometry::{Rect, Size},
    raster::PixelMask,
};
use std::ops::Range;

/// The most places at which a fine band may start. On a larger cluster they lie further apart.
const MAX_CUTS: u32 = 64;
/// The rows between the places at which a rough band may start, and the most of those steps that it may span.
const ROUGH: (u32, usize) = (8, 6);
/// How often a piece is cut again.
const MAX_DEPTH: u32 = 4;

/// Visits the runs of set bits, bridging gaps of up to `bridge` bits. Returns the widest that it bridged.
#[inline]
pub(super) fn each_run(words: &[u64], bridge: i32, mut visit: impl FnMut(Range<i32>)) -> i32 {
    let mut run = 0..0;
    let mut widest = 0;
    for (base, &(mut word)) in (0..).step_by(64).zip(words) {
        while word != 0 {
            let start = word.trailing_zeros();
            let end = start + (word >> start).trailing_ones();
            word &= u64::MAX.checked_shl(end).unwrap_or(0);
            let start = base + start as i32;
            let end = base + end as i32;
            if run.is_empty() {
                run.start = start;
            } else if start - run.end > bridge {
                visit(std::mem::replace(&mut run, start..end));
            } else {
                widest = widest.max(start - run.end);
            }
            run.end = end;
        }
    }
    if !run.is_empty() {
        visit(run);
    }
    widest
}

#[derive(Clone, Copy)]
pub(super) struct Prices {
    /// Of one pixel of the mask.
    pub unit: u64,
    pub rect: u64,
}

impl Prices {
    fn of(self, area: u64) -> u64 {
        area * self.unit + self.rect
    }

    /// The widest gap that is cheaper to send than to skip in a band of this height.
    fn bridge(self, height: i32) -> i32 {
        (self.rect / (self.unit * height as u64)).min(1 << 20) as i32
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cutter<'a> {
    /// A cluster, and the same with x and y swapped.
    masks: [&'a PixelMask; 2],
    prices: Prices,
}

fn swapped(rect: Rect) -> Rect {
    Rect { left: rect.top, top: rect.left, right: rect.bottom, bottom: rect.right }
}

impl Cutter<'_> {
    /// Roughly how many words [`cut_finely`](Self::cut_finely) reads for a cluster of this size.
    pub fn work(Size { width, height }: Size) -> u64 {
        let one_way = |rows: u32, columns: u32| u64::from(rows.min(MAX_CUTS).pow(2) / 2 * columns.div_ceil(64));
        // A large cluster has many pieces to cut again.
        one_way(height, width) + one_way(width, height) + u64::from(width) * u64::from(height) / 4
    }

    pub fn cut_finely(mask: &PixelMask, cluster: Rect, prices: Prices, cover: &mut Vec<Rect>) {
        let upright = mask.crop(cluster);
        let first = cover.len();
        Cutter { masks: [&upright, &upright.transposed()], prices }.cut(cluster.size().rect(), 0, cover);
        cover[first..].iter_mut().for_each(|rect| *rect = rect.translated(cluster.left, cluster.top));
    }

    /// In time that grows only with the area.
    pub fn cut_roughly(mask: &PixelMask, cluster: Rect, prices: Prices, cover: &mut Vec<Rect>) {
        cover.extend(mask.hull_in(cluster).into_iter().flat_map(|area| bands(mask, area, prices, ROUGH)));
    }

    fn cut(&self, area: Rect, depth: u32, cover: &mut Vec<Rect>) {
        let Self { masks: [upright, turned], prices } = *self;
        let Some(area) = upright.hull_in(area) else { return };
        // A second rect has to save its own price.
        if depth == MAX_DEPTH || (area.area() - upright.count_in(area)) * prices.unit <= prices.rect {
            return cover.push(area);
        }
        let fine = |mask, area: Rect| bands(mask, area, prices, (area.size().height.div_ceil(MAX_CUTS), usize::MAX));
        let across = fine(upright, area);
        let down = fine(turned, swapped(area)).into_iter().map(swapped).collect();
        let cost = |pieces: &Vec<Rect>| pieces.iter().map(|piece| prices.of(piece.area())).sum::<u64>();
        let pieces = std::cmp::min_by_key(across, down, cost);
        if cost(&pieces) >= prices.of(area.area()) {
            return cover.push(area);
        }
        pieces.into_iter().for_each(|piece| self.cut(piece, depth + 1, cover));
    }
}

/// The cheapest cover of `area` by bands that start every `step` rows and span up to `reach` steps, then trimmed.
fn bands(mask: &PixelMask, area: Rect, prices: Prices, (step, reach): (u32, usize)) -> Vec<Rect> {
    let cuts: Vec<i32> = (area.top..area.bottom).step_by(step as usize).chain([area.bottom]).collect();
    let words = area.size().width.div_ceil(64) as usize;
    let mut columns = Vec::new();
    let mut slices = Vec::with_capacity(words * cuts.len());
    for pair in cuts.windows(2) {
        mask.columns_in(Rect { top: pair[0], bottom: pair[1], ..area }, &mut columns);
        slices.extend_from_slice(&columns);
    }
    let tallest = area.height().min((step as i32).saturating_mul(reach.min(cuts.len()) as i32));
    let bridges: Vec<i32> = (0..=tallest).map(|height| prices.bridge(height.max(1))).collect();

    // For the rows above each cut: the least cost, and the cut at which their last band starts.
    let mut best = Vec::with_capacity(cuts.len());
    best.push((0, 0));
    for end in 1..cuts.len() {
        columns.fill(0);
        let mut cheapest = (u64::MAX, 0);
        // The band's runs. They stay the same until it gains a column, or is too tall for a gap that it bridges.
        let mut width = 0;
        let mut count = 0;
        let mut widest_gap = 0;
        for start in (end.saturating_sub(reach)..end).rev() {
            let height = cuts[end] - cuts[start];
            let mut gained = 0;
            for (band, slice) in columns.iter_mut().zip(&slices[start * words..]) {
                gained |= slice & !*band;
                *band |= slice;
            }
            if gained != 0 || widest_gap > bridges[height as usize] {
                width = 0;
                count = 0;
                widest_gap = each_run(&columns, bridges[height as usize], |run| {
                    width += run.len() as u64;
                    count += 1;
                });
            }
            cheapest = cheapest.min((best[start].0 + width * height as u64 * prices.unit + count * prices.rect, start));
        }
        best.push(cheapest);
    }

    let mut pieces = Vec::new();
    let mut end = cuts.len() - 1;
    while end > 0 {
        let band = Rect { top: cuts[best[end].1], bottom: cuts[end], ..area };
        mask.columns_in(band, &mut columns);
        each_run(&columns, bridges[band.height() as usize], |run| {
            pieces.extend(mask.hull_in(Rect { left: area.left + run.start, right: area.left + run.end, ..band }));
        });
        end = best[end].1;
    }
    pieces
}
