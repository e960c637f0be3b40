//! Finds the overlapping ones among rects that never move, however unevenly they are spread over the plane.

use super::Rect;

/// A balanced binary tree in one list: the middle entry of any subtree is its root.
pub(crate) struct RectTree {
    entries: Vec<TreeNode>,
}

struct TreeNode {
    rect: Rect,
    key: u32,
    /// Around every rect of its subtree.
    hull: Rect,
}

impl RectTree {
    /// A tree of `rects`, keyed by their positions.
    pub fn of(rects: impl Iterator<Item = Rect>) -> Self {
        let mut entries: Vec<_> = rects.zip(0..).map(|(rect, key)| TreeNode { rect, key, hull: rect }).collect();
        arrange(&mut entries);
        Self { entries }
    }

    /// The smallest rect around them all.
    pub fn hull(&self) -> Rect {
        self.entries.get(self.entries.len() / 2).map_or(Rect::default(), |root| root.hull)
    }

    /// The keys of the rects that overlap `query`, rising.
    pub fn overlapping(&self, query: Rect) -> Vec<u32> {
        let mut keys = Vec::new();
        search(&self.entries, query, &mut keys);
        keys.sort_unstable();
        keys
    }
}

/// Halves the entries across their longer side, and then each half.
fn arrange(entries: &mut [TreeNode]) {
    let Some(hull) = entries.iter().map(|entry| entry.rect).reduce(Rect::hull) else { return };
    let middle = |TreeNode { rect, .. }: &TreeNode| {
        if hull.width() > hull.height() { rect.left.midpoint(rect.right) } else { rect.top.midpoint(rect.bottom) }
    };
    let (before, root, after) = entries.select_nth_unstable_by_key(entries.len() / 2, middle);
    root.hull = hull;
    arrange(before);
    arrange(after);
}

fn search(entries: &[TreeNode], query: Rect, keys: &mut Vec<u32>) {
    if let (before, [root, after @ ..]) = entries.split_at(entries.len() / 2)
        && root.hull.overlaps(query)
    {
        keys.extend(root.rect.overlaps(query).then_some(root.key));
        search(before, query, keys);
        search(after, query, keys);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn it_finds_what_a_look_at_every_rect_finds(
            rects in prop::collection::vec([-50..50, -50..50, 0..40, 0..40], 1..60),
        ) {
            let rects: Vec<Rect> = rects.into_iter().map(|[x, y, w, h]| Rect::from_xywh(x, y, w, h)).collect();
            let expected: Vec<u32> = (0..rects.len() as u32).filter(|&key| rects[key as usize].overlaps(rects[0])).collect();
            prop_assert_eq!(RectTree::of(rects.iter().copied()).overlapping(rects[0]), expected);
        }
    }
}
