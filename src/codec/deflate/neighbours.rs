//! The fixed places that a segment may copy from.

use crate::raster::Surface;

/// How far back a match may reach, in bytes.
const WINDOW: usize = 32_768;
pub(super) const MAX_NEIGHBOURS: usize = 6;
/// The first few are enough with a palette, whose literals are cheap. They also often match a whole segment.
pub(super) const CLOSE_NEIGHBOURS: usize = 3;

/// A place counted back from the pixel being written.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub left: i32,
    pub up: i32,
    /// In the stream, where a filter byte starts each row.
    pub distance: usize,
}

/// By number. One that is not used, or lies outside the window, is `None`.
pub(super) type Neighbours = [Option<Neighbour>; MAX_NEIGHBOURS];

/// For pictures that repeat themselves every `period` pixels, and perhaps every `second_period`.
///
/// Of two equal matches the earlier neighbour's is taken, so those whose distance takes fewer bits come first.
pub(super) fn of(canvas: &Surface, period: u32, second_period: Option<u32>) -> Neighbours {
    let depth = canvas.format().depth();
    let neighbour = |(left, up): (i32, i32)| {
        let distance = (up as usize * (canvas.stride() + 1)).wrapping_add_signed(left as isize * depth as isize);
        (1..=WINDOW).contains(&distance).then_some(Neighbour { left, up, distance })
    };
    let along = |pixels: u32| (pixels.min(WINDOW as u32 + 1) as i32, 0);
    let mut neighbours =
        [(1, 0), along(period), (0, 1), (1, 1), (-1, 1), along(second_period.unwrap_or(0))].map(neighbour);
    if depth == 1 {
        neighbours[CLOSE_NEIGHBOURS..].fill(None);
    }
    neighbours
}
