//! Integer points, half-open rects, and the ways that we arrange and combine them.

mod index;
mod lattice;
mod rect;
mod region;
mod tree;

pub(crate) use index::RectIndex;
pub(crate) use lattice::{Lattice, Pattern, Site};
pub(crate) use rect::total_area;
pub use rect::{Point, Rect, Size};
pub(crate) use region::{disjoint_union, disjoint_union_within, merge_in_bands, merge_overlapping};
pub(crate) use tree::RectTree;

/// The most pieces into which one update's rects are cut. Where there would be more, the rect around them stands in.
/// It is above what the limits on sprites and scenery let a frame show, and takes about 100 MB.
pub(crate) const MAX_RECTS: usize = 1 << 22;

/// The one rounding rule: halves go up, below zero too, so motion is even across the origin.
#[inline]
pub(crate) fn round(value: f64) -> i64 {
    // `floor` is a library call on baseline x86-64, and this runs several times for each sprite.
    let raised = value + 0.5;
    let truncated = raised as i64;
    truncated.saturating_sub(i64::from(truncated as f64 > raised))
}

/// The sine and cosine of an angle: exact at right angles, and the same on every machine.
pub(crate) fn sin_cos(degrees: f64) -> (f64, f64) {
    match degrees.rem_euclid(360.0) {
        0.0 => (0.0, 1.0),
        90.0 => (1.0, 0.0),
        180.0 => (0.0, -1.0),
        270.0 => (-1.0, 0.0),
        _ => libm::sincos(degrees.to_radians()),
    }
}

#[cfg(test)]
mod tests {
    use super::round;

    #[test]
    fn halves_round_up_on_both_sides_of_zero() {
        let values = [-2.5, -1.51, -1.0, -0.5, 0.0, 0.49, 0.5, 1.5, 2.5];
        assert_eq!(values.map(round), [-2, -2, -1, 0, 0, 0, 1, 2, 3]);
    }
}
