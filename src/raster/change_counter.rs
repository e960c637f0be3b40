//! Counts the pixels that a pan changes on the screen, without looking at most of them.
//!
//! While the view moves by the same step, each place in the plane is compared with the same other place on every
//! frame. So the count of each block of the plane is kept, until either place is painted or the view's edge cuts it.

use super::{Pixel, Surface, compare::count_in_step, for_format, prefetch};
use crate::geometry::{Point, Rect, Size};
use fearless_simd::Simd;
use std::ops::Range;

/// As wide as one comparison. Lower blocks would make the table slower to go through than they save.
const BLOCK: Size = Size::new(64, 4);
/// Far enough for memory to answer in time.
const BLOCKS_AHEAD: usize = 2;
const UNKNOWN: u16 = u16::MAX;

/// For a run of consecutive pans of one view.
pub(crate) struct ChangeCounter {
    view: Rect,
    step: [i32; 2],
    /// Where the view lies in the table, which wraps round.
    origin: Point,
    /// The table's sides are powers of two, and hold the blocks of any one view.
    table: Size,
    counts: Vec<u16>,
}

impl ChangeCounter {
    pub fn new(view: Size) -> Self {
        let blocks = |side: u32, block: u32| (side.div_ceil(block) + 1).next_power_of_two();
        let table = Size::new(blocks(view.width, BLOCK.width), blocks(view.height, BLOCK.height));
        let counts = vec![UNKNOWN; table.area() as usize];
        Self { view: view.rect(), step: [0; 2], origin: Point::default(), table, counts }
    }

    /// How many pixels of `new` differ from those at the same place in `old`, which was `new` in the last call.
    ///
    /// The view has since moved by `step`, and outside the `painted` rects `new` shows what `old` did of the plane.
    pub fn count(&mut self, new: &Surface, old: &Surface, step: [i32; 2], painted: &[Rect]) -> u64 {
        if std::mem::replace(&mut self.step, step) != step {
            self.counts.fill(UNKNOWN);
        }
        let [x, y] = step;
        self.origin = self.origin + Point::new(x.into(), y.into());
        let view = self.view;
        let uncut = view.translated(x.signum(), y.signum()).intersection(view).unwrap_or_default();
        view.without(uncut).chain(painted.iter().copied()).for_each(|rect| self.forget(rect));
        let count = self.recount(new, old);
        // The next frame compares what was painted in this one with the places a step on.
        painted.iter().for_each(|rect| self.forget(rect.translated(x, y)));
        count
    }

    /// The columns and rows of the blocks that `rect` of the view touches, counted from the first in view.
    fn blocks_in(&self, rect: Rect) -> Rect {
        let [x, y] = self.hidden();
        let rect = rect.translated(x, y).snapped_outward(BLOCK);
        let (width, height) = (BLOCK.width as i32, BLOCK.height as i32);
        Rect {
            left: rect.left / width,
            top: rect.top / height,
            right: rect.right / width,
            bottom: rect.bottom / height,
        }
    }

    /// How much of the first block lies to the left of the view, and above it.
    fn hidden(&self) -> [i32; 2] {
        [self.origin.x.rem_euclid(BLOCK.width.into()) as i32, self.origin.y.rem_euclid(BLOCK.height.into()) as i32]
    }

    /// Where the counts of a row of blocks are in the table: in one stretch, or two if they wrap round.
    fn places(&self, row: i32, columns: Range<i32>) -> [Range<usize>; 2] {
        let wrap = |origin: i64, block: u32, index: i32, side: u32| {
            (origin.div_euclid(block.into()) + i64::from(index)) as usize & (side as usize - 1)
        };
        let width = self.table.width as usize;
        let row_start = wrap(self.origin.y, BLOCK.height, row, self.table.height) * width;
        let first = wrap(self.origin.x, BLOCK.width, columns.start, self.table.width);
        let end = first + columns.len();
        [row_start + first..row_start + end.min(width), row_start..row_start + end.saturating_sub(width)]
    }

    fn forget(&mut self, rect: Rect) {
        let blocks = self.blocks_in(rect);
        for row in blocks.top..blocks.bottom {
            for places in self.places(row, blocks.left..blocks.right) {
                self.counts[places].fill(UNKNOWN);
            }
        }
    }

    fn recount(&mut self, new: &Surface, old: &Surface) -> u64 {
        let blocks = self.blocks_in(self.view);
        let [x, y] = self.hidden();
        let mut total = 0;
        let mut unknown = Vec::new();
        for row in 0..blocks.bottom {
            let mut block = BLOCK.rect().translated(-x, row * BLOCK.height as i32 - y);
            for places in self.places(row, 0..blocks.right) {
                for (place, &count) in places.clone().zip(&self.counts[places]) {
                    match count {
                        UNKNOWN => unknown.push((place, block.intersection(self.view).unwrap_or_default())),
                        _ => total += u64::from(count),
                    }
                    block = block.translated(BLOCK.width as i32, 0);
                }
            }
        }
        total + for_format!(new.format(), simd, P => self.count_blocks::<_, P>(simd, [new, old], &unknown))
    }

    /// Counts each of `blocks`, and keeps the count at its place in the table.
    #[inline(always)]
    fn count_blocks<S: Simd, P: Pixel>(&mut self, simd: S, surfaces: [&Surface; 2], blocks: &[(usize, Rect)]) -> u64 {
        let stride = surfaces[0].stride();
        let [new, old] = [surfaces[0].bytes_from(0, 0), surfaces[1].bytes_from(0, 0)];
        let start_of = |block: Rect| block.top as usize * stride + block.left as usize * P::BYTES;
        let mut total = 0;
        for (index, &(place, block)) in blocks.iter().enumerate() {
            let later = blocks.get(index + BLOCKS_AHEAD).map_or(0, |&(_, later)| start_of(later));
            let mut count = 0;
            for row in (0..block.height() as usize).map(|row| row * stride) {
                prefetch(simd, new, later + row, BLOCK.width as usize * P::BYTES);
                prefetch(simd, old, later + row, BLOCK.width as usize * P::BYTES);
                let start = start_of(block) + row;
                count += count_in_step::<S, P>(simd, &new[start..], &old[start..], block.width() as usize);
            }
            self.counts[place] = count as u16;
            total += count;
        }
        total
    }
}
