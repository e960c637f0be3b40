//! The separate places in which a picture differs. One box around scattered pixels would show none of them.

use crate::{geometry::Rect, raster::PixelMask};

/// Cells along the picture's longer side. Differences in cells that touch are one spot, so this bounds their number.
const CELLS: u32 = 64;
/// In pixels. Differences that are nearer than this would share their marks anyway.
const SMALLEST_CELL: u32 = 4;

/// The smallest rect around each cluster of the mask's pixels, from the top down.
pub(crate) fn spots(mask: &PixelMask) -> Vec<Rect> {
    let size = mask.size();
    let side = size.width.max(size.height).div_ceil(CELLS).max(SMALLEST_CELL);
    let columns = size.width.div_ceil(side) as usize;
    let rows = size.height.div_ceil(side) as usize;
    let hull = |cell: usize| {
        let [left, top] = [cell % columns, cell / columns].map(|place| place as i32 * side as i32);
        mask.hull_in(Rect::from_xywh(left, top, side as i32, side as i32).intersection(size.rect())?)
    };
    let mut hulls: Vec<Option<Rect>> = (0..columns * rows).map(hull).collect();

    let around = |place: usize, count: usize| place.saturating_sub(1)..count.min(place + 2);
    let mut spots = Vec::new();
    for first in 0..hulls.len() {
        let Some(mut spot) = hulls[first].take() else { continue };
        let mut edge = vec![first];
        while let Some(cell) = edge.pop() {
            for row in around(cell / columns, rows) {
                for neighbour in around(cell % columns, columns).map(|column| row * columns + column) {
                    if let Some(hull) = hulls[neighbour].take() {
                        spot = spot.hull(hull);
                        edge.push(neighbour);
                    }
                }
            }
        }
        spots.push(spot);
    }
    spots
}

/// The x and y of each of the mask's pixels, row by row.
pub(crate) fn members(mask: &PixelMask) -> impl Iterator<Item = (i32, i32)> {
    let set_bits = |word: u64| {
        let remaining = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
        remaining.take_while(|&word| word != 0).map(|word| word.trailing_zeros() as i32)
    };
    mask.rows().zip(0..).flat_map(move |(row, y)| {
        let words = row.iter().zip((0..).step_by(64));
        words.flat_map(move |(&word, left)| set_bits(word).map(move |bit| (left + bit, y)))
    })
}
