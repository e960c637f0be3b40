//! Two ways to turn overlapping rects into disjoint ones.

use super::{MAX_RECTS, Rect, RectIndex, Size};

/// The pixels of `rects` as disjoint rects in bands, top to bottom and left to right. A band that has the same
/// columns as the one just above it joins that one, so the result depends on the pixels alone. If that takes
/// more than [`MAX_RECTS`], it gives one rect around them all.
pub(crate) fn disjoint_union(rects: Vec<Rect>) -> Vec<Rect> {
    let hull = rects.iter().copied().reduce(Rect::hull);
    disjoint_union_within(rects, MAX_RECTS).unwrap_or_else(|| hull.into_iter().collect())
}

/// The same, giving up once it has more than `most` rects.
pub(crate) fn disjoint_union_within(mut rects: Vec<Rect>, most: usize) -> Option<Vec<Rect>> {
    rects.sort_unstable_by_key(|rect| (rect.top, rect.left));
    let mut waiting = rects.into_iter().peekable();
    let mut union = Vec::<Rect>::new();
    // Where in `union` the band above starts.
    let mut last_band = 0;
    // The row at which the next band starts, and the rects that cross it.
    let mut top = 0;
    let mut open = Vec::<Rect>::new();
    while union.len() <= most {
        open.retain(|rect| rect.bottom > top);
        if open.is_empty() {
            let Some(next) = waiting.peek() else { return Some(union) };
            top = next.top;
        }
        open.extend(std::iter::from_fn(|| waiting.next_if(|rect| rect.top == top)));
        // Two sorted runs, which the stable sort merges in one pass.
        open.sort_by_key(|rect| rect.left);
        let next_top = waiting.peek().map_or(i32::MAX, |rect| rect.top);
        let bottom = open.iter().fold(next_top, |bottom, rect| bottom.min(rect.bottom));

        let band = union.len();
        for rect in &open {
            match union[band..].last_mut() {
                Some(last) if rect.left <= last.right => last.right = last.right.max(rect.right),
                _ => union.push(Rect { top, bottom, ..*rect }),
            }
        }
        let (above, below) = union[last_band..].split_at_mut(band - last_band);
        let continues = |(a, b): (&Rect, &Rect)| (a.left, a.right, a.bottom) == (b.left, b.right, b.top);
        if above.len() == below.len() && above.iter().zip(&*below).all(continues) {
            above.iter_mut().for_each(|rect| rect.bottom = bottom);
            union.truncate(band);
        } else {
            last_band = band;
        }
        top = bottom;
    }
    None
}

/// Takes `rects`, which lie in the view, in turn: each absorbs into its hull the earlier ones that it overlaps,
/// until none does, and goes to the end of the list.
pub(crate) fn merge_overlapping(view: Size, rects: &[Rect]) -> Vec<Rect> {
    // In a crowd one rect swallows most others, a little at a time, so only what a rect gains is searched and
    // indexed. The pieces of those that it absorbs stay in the index, and lead to it through `owners`.
    let mut index = RectIndex::sized_for(view, rects.iter().copied());
    let mut owners: Vec<usize> = (0..rects.len()).collect();
    // Each rect that is still listed, with its place in the list.
    let mut listed: Vec<Option<(usize, Rect)>> = vec![None; rects.len()];
    let mut absorbed = Vec::new();
    let mut last_key = 0;
    for (turn, mut rect) in rects.iter().copied().enumerate() {
        if let Some((place, _)) = listed[last_key].as_mut().filter(|(_, last)| last.contains(rect)) {
            *place = turn;
            continue;
        }
        // The largest of those absorbed, which nothing else overlaps.
        let mut settled = Rect::default();
        let mut key = turn;
        loop {
            for part in rect.without(settled) {
                index.overlapping(part, |mut other, _| {
                    while owners[other] != other {
                        other = owners[other];
                    }
                    absorbed.extend(listed[other].take().map(|(_, its_rect)| (other, its_rect)));
                });
            }
            if absorbed.is_empty() {
                break;
            }
            for (other, its_rect) in absorbed.drain(..) {
                rect = rect.hull(its_rect);
                if its_rect.area() > settled.area() {
                    owners[key] = other;
                    key = other;
                    settled = its_rect;
                }
                owners[other] = key;
            }
        }
        rect.without(settled).for_each(|part| index.insert(key, part));
        listed[key] = Some((turn, rect));
        last_key = key;
    }
    let mut merged: Vec<_> = listed.into_iter().flatten().collect();
    merged.sort_unstable_by_key(|&(turn, _)| turn);
    merged.into_iter().map(|(_, rect)| rect).collect()
}

/// Disjoint rects around `rects`, which lie below the origin. Each band of `rows` is dealt with alone, and there those
/// that come within `gap` columns of each other share one.
pub(crate) fn merge_in_bands(rects: &[Rect], rows: i32, gap: i32) -> Vec<Rect> {
    let mut bands: Vec<Vec<Rect>> = Vec::new();
    for rect in rects {
        for band in rect.top / rows..=(rect.bottom - 1) / rows {
            bands.resize_with(bands.len().max(band as usize + 1), Vec::new);
            let top = rect.top.max(band * rows);
            bands[band as usize].push(Rect { top, bottom: rect.bottom.min((band + 1) * rows), ..*rect });
        }
    }
    for band in &mut bands {
        band.sort_unstable_by_key(|rect| rect.left);
        band.dedup_by(|next, last| (next.left <= last.right + gap).then(|| *last = last.hull(*next)).is_some());
    }
    bands.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn union(rects: &[[i32; 4]]) -> Vec<[i32; 4]> {
        let rects = rects.iter().map(|&[x, y, w, h]| Rect::from_xywh(x, y, w, h)).collect();
        disjoint_union(rects).into_iter().map(Into::into).collect()
    }

    #[test]
    fn near_rects_share_one_in_each_band() {
        let rects = [[0, 1, 2, 6], [4, 2, 2, 1], [9, 0, 1, 1]].map(|[x, y, w, h]| Rect::from_xywh(x, y, w, h));
        let merged: Vec<[i32; 4]> = merge_in_bands(&rects, 4, 2).into_iter().map(Into::into).collect();
        assert_eq!(merged, [[0, 1, 6, 3], [9, 0, 1, 1], [0, 4, 2, 3]]);
    }

    #[test]
    fn overlapping_rects_become_three_bands() {
        assert_eq!(union(&[[2, 2, 4, 4], [0, 0, 4, 4]]), [[0, 0, 4, 2], [0, 2, 6, 2], [2, 4, 4, 2]]);
    }

    #[test]
    fn a_hull_absorbs_what_it_grows_over_and_goes_last() {
        let rects = [[8, 0, 2, 2], [30, 30, 2, 2], [0, 0, 4, 4], [3, 3, 6, 6], [40, 0, 2, 2], [30, 30, 1, 1]];
        let merged = merge_overlapping(Size::new(64, 64), &rects.map(|[x, y, w, h]| Rect::from_xywh(x, y, w, h)));
        let merged: Vec<[i32; 4]> = merged.into_iter().map(Into::into).collect();
        assert_eq!(merged, [[0, 0, 10, 9], [40, 0, 2, 2], [30, 30, 2, 2]]);
    }

    #[test]
    fn equal_bands_join_only_where_they_touch() {
        assert_eq!(union(&[[0, 0, 4, 2], [0, 2, 2, 2], [2, 2, 2, 2], [0, 5, 4, 1]]), [[0, 0, 4, 4], [0, 5, 4, 1]]);
    }
}
