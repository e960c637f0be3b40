//! Takes apart a joined rect that other rects have since made wasteful.

use super::cutter::{Cutter, Prices};
use crate::{
    geometry::{Rect, RectIndex},
    raster::PixelMask,
};

/// Cuts each rect of `cover` that `was_joined` afresh, for only those pixels of `mask` that no other rect holds.
/// Rects that would take more [work](Cutter::work) than is left of `allowance` stay as they are.
pub(super) fn recut(
    cover: &[Rect],
    was_joined: impl Fn(Rect) -> bool,
    mask: &PixelMask,
    prices: Prices,
    mut allowance: u64,
) -> Vec<Rect> {
    let mut index = RectIndex::of(mask.size(), cover.iter().copied());
    let mut result = Vec::new();
    for (key, &rect) in cover.iter().enumerate() {
        let work = Cutter::work(rect.size());
        if !was_joined(rect) || work > allowance {
            result.push(rect);
            continue;
        }
        allowance -= work;
        index.remove(key, rect);
        let mut own_pixels = mask.crop(rect);
        index.overlapping(rect, |_, shared| own_pixels.remove(shared.translated(-rect.left, -rect.top)));
        let mut pieces = Vec::new();
        Cutter::cut_finely(&own_pixels, rect.size().rect(), prices, &mut pieces);
        for piece in pieces.into_iter().map(|piece| piece.translated(rect.left, rect.top)) {
            index.insert(key, piece);
            result.push(piece);
        }
    }
    result
}
