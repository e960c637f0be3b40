//! Where the tiles of a grid stand, and which of them an area can see.

use super::{Point, Rect, Size};
use std::ops::Range;

/// A grid of tile positions with its first one at the origin.
#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    /// Columns and rows.
    pub extent: Size,
    /// The step between neighbours, in pixels.
    pub pitch: Size,
    /// Whether the grid goes on for ever along x and along y.
    pub repeat: [bool; 2],
}

/// One tile position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// Column and row, counted on through every repeat.
    pub index: Point,
    /// Column and row within the grid.
    pub wrapped: [u32; 2],
    /// Its corner, in the coordinates of the area.
    pub corner: Point,
}

impl Lattice {
    pub fn orthogonal(extent: Size, pitch: Size, repeat: [bool; 2]) -> Self {
        Self { extent, pitch, repeat }
    }

    /// The most sites that [`visit`](Self::visit) finds in a view.
    pub fn most_sites(&self, reach: Rect, view: Size) -> u64 {
        let along = |side: u32, reach: i32, pitch: u32, count: u32, repeat: bool| {
            u64::from((side + reach as u32).div_ceil(pitch).min(if repeat { u32::MAX } else { count }))
        };
        along(view.width, reach.width(), self.pitch.width, self.extent.width, self.repeat[0])
            * along(view.height, reach.height(), self.pitch.height, self.extent.height, self.repeat[1])
    }

    /// A number for a site that no other in the same view has, repeats included.
    pub fn id(&self, site: Site) -> u64 {
        // Whole repeats are taken off, so that the place in the grid can be read back.
        let fold = |index: i64, count: u32| index.rem_euclid(i64::from(u32::MAX / count * count)) as u64;
        fold(site.index.y, self.extent.height) << 32 | fold(site.index.x, self.extent.width)
    }

    /// The column and row of the site with this [`id`](Self::id).
    pub fn wrapped(&self, id: u64) -> [u32; 2] {
        [id as u32 % self.extent.width, (id >> 32) as u32 % self.extent.height]
    }

    /// Visits in drawing order each site whose tile may touch `area`, when the first site is at `origin` and no
    /// tile paints outside `reach`, measured from its corner. The work follows the area, not the grid.
    pub fn visit(&self, origin: Point, reach: Rect, area: Rect, mut visit: impl FnMut(Site)) {
        if self.extent.area() == 0 {
            return;
        }
        let across =
            i64::from(area.left - reach.right) - origin.x..i64::from(area.right - reach.left) - origin.x;
        let down =
            i64::from(area.top - reach.bottom) - origin.y..i64::from(area.bottom - reach.top) - origin.y;
        let columns = multiples_between(across, self.pitch.width, self.extent.width, self.repeat[0]);
        let first_column = columns.start.rem_euclid(self.extent.width.into()) as u32;
        for row in multiples_between(down, self.pitch.height, self.extent.height, self.repeat[1]) {
            let mut wrapped = [first_column, row.rem_euclid(self.extent.height.into()) as u32];
            for column in columns.clone() {
                let offset =
                    Point::new(column * i64::from(self.pitch.width), row * i64::from(self.pitch.height));
                visit(Site { index: Point::new(column, row), wrapped, corner: origin + offset });
                wrapped[0] = if wrapped[0] + 1 == self.extent.width { 0 } else { wrapped[0] + 1 };
            }
        }
    }
}

/// The `n` for which `n * pitch` lies strictly between the ends of `gap`.
fn multiples_between(gap: Range<i64>, pitch: u32, count: u32, repeat: bool) -> Range<i64> {
    let [first, end] = [gap.start, gap.end - 1].map(|edge| edge.div_euclid(pitch.into()) + 1);
    if repeat { first..end } else { first.max(0)..end.min(count.into()) }
}
