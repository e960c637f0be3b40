//! Finds the rects that overlap a query without looking at the others.

use super::{Rect, Size};

/// Rects sorted into square buckets over a view. A rect is listed in each bucket that it touches.
pub(crate) struct RectIndex {
    /// A bucket's side is two to this power.
    shift: u32,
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

const END: u32 = u32::MAX;

impl RectIndex {
    /// An empty index with about as many buckets as `rects` need, so that few rects make it cheap to build and
    /// large ones cheap to insert.
    pub fn sized_for(view: Size, rects: impl Iterator<Item = Rect>) -> Self {
        let (count, covered) = rects.fold((1, 0), |(count, covered), rect| (count + 1, covered + rect.area()));
        let shift = (view.area().max(covered) / count).max(64).ilog2().div_ceil(2);
        let [columns, rows] = [view.width, view.height].map(|side| (side >> shift) as usize + 1);
        Self { shift, columns, heads: vec![END; columns * rows], links: Vec::new(), free: Vec::new() }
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
                (self.links[at as usize], self.heads[bucket]) = (link, at);
            } else {
                self.heads[bucket] = self.links.len() as u32;
                self.links.push(link);
            }
        }
    }

    /// Takes out a rect that was inserted.
    pub fn remove(&mut self, key: usize, rect: Rect) {
        for bucket in self.buckets(rect) {
            let (mut before, mut at) = (END, self.heads[bucket]);
            while self.links[at as usize].key as usize != key {
                (before, at) = (at, self.links[at as usize].next);
            }
            let next = self.links[at as usize].next;
            *self.links.get_mut(before as usize).map_or(&mut self.heads[bucket], |link| &mut link.next) = next;
            self.free.push(at);
        }
    }

    /// Calls `visit` once with the key of each rect that overlaps `query`, and the overlap, in no set order.
    pub fn overlapping(&self, query: Rect, mut visit: impl FnMut(usize, Rect)) {
        for bucket in self.buckets(query) {
            let mut at = self.heads[bucket];
            while let Some(link) = self.links.get(at as usize) {
                // Only the bucket under the overlap's corner reports it.
                if let Some(overlap) = link.rect.intersection(query)
                    && self.bucket_at(overlap.left, overlap.top) == bucket
                {
                    visit(link.key as usize, overlap);
                }
                at = link.next;
            }
        }
    }

    fn bucket_at(&self, x: i32, y: i32) -> usize {
        (y >> self.shift) as usize * self.columns + (x >> self.shift) as usize
    }

    fn buckets(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let first = self.bucket_at(rect.left, rect.top);
        let across = self.bucket_at(rect.right - 1, rect.top) - first + 1;
        let row_starts = (first..self.bucket_at(rect.left, rect.bottom - 1) + 1).step_by(self.columns);
        row_starts.flat_map(move |start| start..start + across)
    }
}
