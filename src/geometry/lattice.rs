//! Where the tiles of a grid stand, and which of them an area can see.

use super::{Point, Rect, Size};
use std::ops::Range;

/// A grid of tile positions with its first one at the origin.
#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    /// Columns and rows.
    pub extent: Size,
    /// The step between columns and between rows, in pixels. For diamonds, the size of one.
    pub pitch: Size,
    /// Whether the grid goes on for ever along x and along y. Diamonds and skewed grids never do.
    pub repeat: [bool; 2],
    pub pattern: Pattern,
}

/// How the sites lie, and the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pattern {
    /// Row by row, and along x or y possibly from the far end.
    Square { backwards: [bool; 2] },
    /// Columns run down to the right and rows down to the left. Drawn from the top of the picture.
    Diamond,
    /// Every row of this parity is moved right by half a pitch.
    StaggeredRows { parity: i64 },
    /// Every column of this parity is moved down by half a pitch, and drawn after the rest of its row.
    StaggeredColumns { parity: i64 },
    /// Drawn like `Square`, but each row is `skew[0]` pixels further right than the last, and each column `skew[1]`
    /// further down. The product of the two is not the area of the pitch, or all the sites would lie on a line.
    Skewed { skew: [i32; 2], backwards: [bool; 2] },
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
        Self { extent, pitch, repeat, pattern: Pattern::Square { backwards: [false; 2] } }
    }

    /// The top-left of the box around the site at a column and row.
    #[inline]
    pub fn corner(&self, Point { x: column, y: row }: Point) -> Point {
        let [width, height] = [self.pitch.width, self.pitch.height].map(i64::from);
        let shift = |index: i64, parity: i64, side: i64| if index & 1 == parity { side / 2 } else { 0 };
        let [x, y] = [column * width, row * height];
        match self.pattern {
            Pattern::Square { .. } => Point::new(x, y),
            Pattern::Diamond => Point::new(((column - row) * width) >> 1, ((column + row) * height) >> 1),
            Pattern::StaggeredRows { parity } => Point::new(x + shift(row, parity, width), y),
            Pattern::StaggeredColumns { parity } => Point::new(x, y + shift(column, parity, height)),
            Pattern::Skewed { skew, .. } => Point::new(x + row * i64::from(skew[0]), y + column * i64::from(skew[1])),
        }
    }

    /// `reach`, grown to hold the tiles of shifted sites as well.
    fn with_stagger(&self, reach: Rect) -> Rect {
        match self.pattern {
            Pattern::StaggeredRows { .. } => Rect { right: reach.right + self.pitch.width as i32 / 2, ..reach },
            Pattern::StaggeredColumns { .. } => Rect { bottom: reach.bottom + self.pitch.height as i32 / 2, ..reach },
            Pattern::Square { .. } | Pattern::Diamond | Pattern::Skewed { .. } => reach,
        }
    }

    /// The most sites that [`visit`](Self::visit) finds in a view.
    pub fn most_sites(&self, reach: Rect, view: Size) -> u64 {
        let reach = self.with_stagger(reach);
        let columns = u64::from((view.width + reach.width() as u32).div_ceil(self.pitch.width));
        let rows = u64::from((view.height + reach.height() as u32).div_ceil(self.pitch.height));
        if self.pattern == Pattern::Diamond {
            return (2 * columns * rows).min(self.extent.area());
        }
        if let Pattern::Skewed { skew, .. } = self.pattern {
            let across = 0..i64::from(view.width) + i64::from(reach.width());
            let down = 0..i64::from(view.height) + i64::from(reach.height());
            let [top, bottom] = self.skewed_rows(skew, &across, &down);
            let rows = (bottom - top + 1).min(self.extent.height.into()) as u64;
            return rows * columns.min(self.extent.width.into());
        }
        let within = |sites: u64, count: u32, repeat: bool| if repeat { sites } else { sites.min(count.into()) };
        within(columns, self.extent.width, self.repeat[0]) * within(rows, self.extent.height, self.repeat[1])
    }

    /// A part of `view` that holds all that the tiles of a [`visit`](Self::visit) paint there.
    pub fn bounds(&self, origin: Point, reach: Rect, view: Rect) -> Option<Rect> {
        let last_column = i64::from(self.extent.width) - 1;
        let last_row = i64::from(self.extent.height) - 1;
        let corners = [[0, 0], [last_column, 0], [0, last_row], [last_column, last_row]]
            .map(|[column, row]| origin + self.corner(Point::new(column, row)));
        // The sites between the corners may be staggered past them, by less than a pitch.
        let span = |values: [i64; 4], [before, after]: [i32; 2], pitch: u32, repeat: bool| match repeat {
            true => Some([i64::MIN, i64::MAX]),
            false => Some([
                values.into_iter().min()? + i64::from(before) - i64::from(pitch),
                values.into_iter().max()? + i64::from(after) + i64::from(pitch),
            ]),
        };
        let across = span(corners.map(|corner| corner.x), [reach.left, reach.right], self.pitch.width, self.repeat[0])?;
        let down = span(corners.map(|corner| corner.y), [reach.top, reach.bottom], self.pitch.height, self.repeat[1])?;
        view.clip(Point::new(across[0], down[0]), Point::new(across[1], down[1]))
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
        let reach = self.with_stagger(reach);
        let across = i64::from(area.left - reach.right) - origin.x..i64::from(area.right - reach.left) - origin.x;
        let down = i64::from(area.top - reach.bottom) - origin.y..i64::from(area.bottom - reach.top) - origin.y;
        match self.pattern {
            Pattern::Diamond => return self.visit_diamonds(origin, across, down, visit),
            Pattern::Skewed { skew, backwards } => {
                return self.visit_skewed(origin, skew, backwards, [across, down], visit);
            }
            _ => {}
        }
        let columns = multiples_between(across, self.pitch.width, self.extent.width, self.repeat[0]);
        let rows = multiples_between(down, self.pitch.height, self.extent.height, self.repeat[1]);
        let upwards = matches!(self.pattern, Pattern::Square { backwards: [_, true] });
        for row in rows.clone() {
            let row = if upwards { rows.start + rows.end - 1 - row } else { row };
            let mut run = |first: i64, step: i64| self.visit_run(origin, row, &columns, first, step, &mut visit);
            match self.pattern {
                Pattern::Square { backwards: [true, _] } => run(columns.end - 1, -1),
                Pattern::StaggeredColumns { parity } => {
                    for parity in [1 - parity, parity] {
                        run(columns.start + ((columns.start ^ parity) & 1), 2);
                    }
                }
                _ => run(columns.start, 1),
            }
        }
    }

    /// Steps along a row from column `first` until it leaves `columns`.
    #[inline]
    fn visit_run(
        &self,
        origin: Point,
        row: i64,
        columns: &Range<i64>,
        first: i64,
        step: i64,
        visit: &mut impl FnMut(Site),
    ) {
        let wrap = |index: i64, count: u32| index.rem_euclid(count.into()) as u32;
        let width = self.extent.width;
        let wrapped_step = wrap(step, width);
        let mut index = Point::new(first, row);
        let mut wrapped = [wrap(first, width), wrap(row, self.extent.height)];
        while columns.contains(&index.x) {
            visit(Site { index, wrapped, corner: origin + self.corner(index) });
            index.x += step;
            wrapped[0] += wrapped_step;
            if wrapped[0] >= width {
                wrapped[0] -= width;
            }
        }
    }

    /// Rows between which lie all the skewed sites whose corners are within `across` and `down`.
    fn skewed_rows(&self, skew: [i32; 2], across: &Range<i64>, down: &Range<i64>) -> [i128; 2] {
        let [width, height] = [self.pitch.width, self.pitch.height].map(i128::from);
        let [skew_x, skew_y] = skew.map(i128::from);
        // `corner`, solved for the row.
        let row =
            |x: i64, y: i64| (width * i128::from(y) - skew_y * i128::from(x)) / (width * height - skew_x * skew_y);
        let mut rows = [across.start, across.end].map(|x| [down.start, down.end].map(|y| row(x, y)));
        let rows = rows.as_flattened_mut();
        rows.sort_unstable();
        [rows[0], rows[3]]
    }

    fn visit_skewed(
        &self,
        origin: Point,
        skew: [i32; 2],
        backwards: [bool; 2],
        [across, down]: [Range<i64>; 2],
        mut visit: impl FnMut(Site),
    ) {
        let [top, bottom] = self.skewed_rows(skew, &across, &down);
        let [first, end] = [top, bottom + 1].map(|row| row.clamp(0, self.extent.height.into()) as i64);
        for row in first..end {
            let row = if backwards[1] { first + end - 1 - row } else { row };
            let shift = row * i64::from(skew[0]);
            let across = across.start - shift..across.end - shift;
            let columns = multiples_between(across, self.pitch.width, self.extent.width, false);
            let (start, step) = if backwards[0] { (columns.end - 1, -1) } else { (columns.start, 1) };
            self.visit_run(origin, row, &columns, start, step, &mut visit);
        }
    }

    /// Column plus row counts half pitches down the picture, and column minus row half pitches across it.
    fn visit_diamonds(&self, origin: Point, across: Range<i64>, down: Range<i64>, mut visit: impl FnMut(Site)) {
        let Size { width, height } = self.extent;
        let doubled = |gap: Range<i64>| 2 * gap.start + 1..2 * gap.end;
        let differences = multiples_between(doubled(across), self.pitch.width, 0, true);
        for sum in multiples_between(doubled(down), self.pitch.height, width + height - 1, false) {
            let [first, end] = [differences.start, differences.end].map(|difference| (sum + difference + 1) >> 1);
            for column in first.max(0).max(sum + 1 - i64::from(height))..end.min(width.into()).min(sum + 1) {
                let index = Point::new(column, sum - column);
                let wrapped = [index.x as u32, index.y as u32];
                visit(Site { index, wrapped, corner: origin + self.corner(index) });
            }
        }
    }
}

/// The `n` for which `n * pitch` lies strictly between the ends of `gap`.
fn multiples_between(gap: Range<i64>, pitch: u32, count: u32, repeat: bool) -> Range<i64> {
    let [first, end] = [gap.start, gap.end - 1].map(|edge| edge.div_euclid(pitch.into()) + 1);
    if repeat { first..end } else { first.max(0)..end.min(count.into()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn patterns() -> impl Strategy<Value = Pattern> {
        prop_oneof![
            any::<[bool; 2]>().prop_map(|backwards| Pattern::Square { backwards }),
            Just(Pattern::Diamond),
            ([-9..9, -9..9], any::<[bool; 2]>()).prop_map(|(skew, backwards)| Pattern::Skewed { skew, backwards }),
            (0..2_i64).prop_map(|parity| Pattern::StaggeredRows { parity }),
            (0..2_i64).prop_map(|parity| Pattern::StaggeredColumns { parity }),
        ]
    }

    fn rects(within: Range<i32>) -> impl Strategy<Value = Rect> {
        (within.clone(), within, 1..20, 1..20).prop_map(|(x, y, w, h)| Rect::from_xywh(x, y, w, h))
    }

    proptest! {
        #[test]
        fn a_small_area_sees_the_sites_that_touch_it_in_the_order_of_the_whole(
            pattern in patterns(),
            [columns, rows, width, height] in [1..9_u32, 1..9, 1..9, 1..9],
            reach in rects(-9..9),
            area in rects(-40..60),
        ) {
            let extent = Size::new(columns, rows);
            let pitch = Size::new(width, height);
            prop_assume!(!matches!(pattern, Pattern::Skewed { skew: [x, y], .. } if x * y == pitch.area() as i32));
            let lattice = Lattice { extent, pitch, repeat: [false; 2], pattern };
            let sites = |area| {
                let mut sites = Vec::new();
                lattice.visit(Point::default(), reach, area, |site| sites.push((site.wrapped, site.corner)));
                sites
            };
            let mut all = sites(Rect::from_xywh(-500, -500, 1000, 1000));
            let mut near = sites(area);
            prop_assert_eq!(all.len() as u64, extent.area());
            for sites in [&mut all, &mut near] {
                sites.retain(|(_, at)| reach.translated(at.x as i32, at.y as i32).overlaps(area));
            }
            let bounds = lattice.bounds(Point::default(), reach, area).unwrap_or_default();
            let painted = |&(_, at): &(_, Point)| reach.translated(at.x as i32, at.y as i32).intersection(area);
            prop_assert!(all.iter().filter_map(painted).all(|rect| bounds.contains(rect)));
            prop_assert_eq!(near, all);
        }
    }

    #[test]
    fn a_small_area_of_a_vast_lattice_visits_few_sites() {
        let extent = Size::new(1 << 30, 1 << 30);
        let pitch = Size::new(64, 32);
        for pattern in [Pattern::Diamond, Pattern::StaggeredColumns { parity: 1 }] {
            let lattice = Lattice { extent, pitch, repeat: [false; 2], pattern };
            let mut count = 0;
            lattice.visit(Point::new(-5000, -1 << 30), pitch.rect(), pitch.rect(), |_| count += 1);
            assert!((1..=9).contains(&count), "{pattern:?} visited {count}");
        }
    }
}
