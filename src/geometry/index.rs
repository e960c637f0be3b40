//! Finds the rects that overlap a query without looking at the others.

use super::{Rect, Size};

/// The fewest pixels in a bucket. Smaller ones would only list each rect more often.
const MIN_BUCKET_AREA: u64 = 64;

/// Rects sorted into a grid of buckets over a view. A rect is listed in each bucket that it touches.
pub(crate) struct RectIndex {
    /// A bucket's width and height are two to these powers.
    shifts: [u32; 2],
    columns: usize,
    /// Each bucket's newest link.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// The links that `remove` left, for `insert` to use again.
    free: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Link {
    rect: Rect,
    key: u32,
    next: u32,
}

/// What follows the last link of a bucket.
const END: u32 = u32::MAX;

impl RectIndex {
    /// An empty index with about as many buckets as `rects` need, so that few rects make it cheap to build, and
    /// large or long ones touch only a few buckets each.
    pub fn sized_for(view: Size, rects: impl Iterator<Item = Rect>) -> Self {
        let mut count = 1;
        let mut covered = 0;
        let mut side_sums = [0; 2];
        for rect in rects {
            count += 1;
            covered += rect.area();
            side_sums[0] += u64::from(rect.size().width);
            side_sums[1] += u64::from(rect.size().height);
        }
        let square = (view.area().max(covered) / count).max(MIN_BUCKET_AREA).ilog2().div_ceil(2);
        let shifts = side_sums.map(|sum| square.max((sum / count).max(1).ilog2()));
        let columns = (view.width >> shifts[0]) as usize + 1;
        let rows = (view.height >> shifts[1]) as usize + 1;
        Self {
            shifts,
            columns,
            heads: vec![END; columns * rows],
            links: Vec::with_capacity(2 * count as usize),
            free: Vec::new(),
        }
    }

    /// An index of `rects`, which lie in the view, keyed by their positions.
    pub fn of(view: Size, rects: impl Iterator<Item = Rect> + Clone) -> Self {
        let mut index = Self::sized_for(view, rects.clone());
        rects.enumerate().for_each(|(key, rect)| index.insert(key, rect));
        index
    }

    /// Adds a rect that lies in the view.
    pub fn insert(&mut self, key: usize, rect: Rect) {
        for bucket in self.buckets(rect) {
            let link = Link { rect, key: key as u32, next: self.heads[bucket] };
            if let Some(at) = self.free.pop() {
                self.heads[bucket] = at;
                self.links[at as usize] = link;
            } else {
                self.heads[bucket] = self.links.len() as u32;
                self.links.push(link);
            }
        }
    }

    /// Takes out a rect that was inserted.
    pub fn remove(&mut self, key: usize, rect: Rect) {
        for bucket in self.buckets(rect) {
            let mut before = END;
            let mut at = self.heads[bucket];
            while self.links[at as usize].key as usize != key {
                before = at;
                at = self.links[at as usize].next;
            }
            let next = self.links[at as usize].next;
            match before {
                END => self.heads[bucket] = next,
                _ => self.links[before as usize].next = next,
            }
            self.free.push(at);
        }
    }

    /// Calls `visit` once with the key of each rect that overlaps `query`, and the overlap, in no set order.
    pub fn overlapping(&self, query: Rect, mut visit: impl FnMut(usize, Rect)) {
        self.any_overlapping(query, |key, overlap| {
            visit(key, overlap);
            false
        });
    }

    /// The same, until `accept` says yes. Returns whether it did.
    pub fn any_overlapping(&self, query: Rect, mut accept: impl FnMut(usize, Rect) -> bool) -> bool {
        for bucket in self.buckets(query) {
            let mut at = self.heads[bucket];
            while let Some(link) = self.links.get(at as usize) {
                // Only the bucket under the overlap's corner reports it.
                if let Some(overlap) = link.rect.intersection(query)
                    && self.bucket_at(overlap.left, overlap.top) == bucket
                    && accept(link.key as usize, overlap)
                {
                    return true;
                }
                at = link.next;
            }
        }
        false
    }

    fn bucket_at(&self, x: i32, y: i32) -> usize {
        (y >> self.shifts[1]) as usize * self.columns + (x >> self.shifts[0]) as usize
    }

    fn buckets(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let first = self.bucket_at(rect.left, rect.top);
        let across = self.bucket_at(rect.right - 1, rect.top) - first + 1;
        let row_starts = (first..self.bucket_at(rect.left, rect.bottom - 1) + 1).step_by(self.columns);
        row_starts.flat_map(move |start| start..start + across)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_thin_rects_take_a_few_links_each() {
        let view = Size::new(32_768, 4096);
        let lines = (0..20_000).map(|y| Rect::from_xywh(0, y % 4096, 32_768, 1));
        assert!(RectIndex::of(view, lines).links.len() <= 4 * 20_000);
    }
}
