//! Nearest-neighbour sampling of turned and scaled cells, in integers so that every machine agrees.

use crate::geometry::{Point, Rect, Size, round, sin_cos};
use std::ops::Range;

/// Cell coordinates carry this many bits below the point: 32 in a coefficient, and one for pixel centres.
pub(super) const FRACTION_BITS: u32 = 33;
const ONE: i64 = 1 << FRACTION_BITS;

/// One cell coordinate as a linear function of the view pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Axis {
    /// At pixel (0, 0), which may be very far outside the cell.
    start: i128,
    pub per_x: i64,
    pub per_y: i64,
}

impl Axis {
    /// `direction` is the cosine and sine of the way in which the coordinate grows.
    fn new(position: Point, anchor: i64, direction: [f64; 2], scale: f64) -> Self {
        let [half_x, half_y] = direction.map(|part| round((ONE / 2) as f64 * part / scale));
        let centre = |half: i64, at: i64| i128::from(half) * (1 - 2 * i128::from(at));
        let start = i128::from(anchor) * i128::from(ONE) + centre(half_x, position.x) + centre(half_y, position.y);
        Self { start, per_x: 2 * half_x, per_y: 2 * half_y }
    }

    /// Counts from the other end of a side that is `length` long.
    fn mirror(&mut self, length: u32) {
        let start = i128::from(length) * i128::from(ONE) - 1 - self.start;
        *self = Self { start, per_x: -self.per_x, per_y: -self.per_y };
    }

    pub fn at(&self, x: i32, y: i32) -> i128 {
        self.start + i128::from(self.per_x) * i128::from(x) + i128::from(self.per_y) * i128::from(y)
    }

    /// The `columns` of row `y` in which the coordinate lies within `wanted`.
    fn narrow(&self, columns: Range<i32>, y: i32, wanted: Range<i32>) -> Range<i32> {
        let [low, high] = [wanted.start, wanted.end].map(|edge| i128::from(edge) * i128::from(ONE));
        let value = self.at(columns.start, y);
        // How far the value has to travel to enter the range, and to leave it.
        let (enter, leave) =
            if self.per_x < 0 { (value - high + 1, value - low + 1) } else { (low - value, high - value) };
        let speed = self.per_x.unsigned_abs();
        let count = columns.len() as u64;
        let column = |distance: i128| match distance {
            ..=0 => columns.start,
            _ if distance > i128::from(speed) * i128::from(count) => columns.end,
            _ => columns.start + (distance as u64).div_ceil(speed) as i32,
        };
        column(enter)..column(leave)
    }
}

/// The map from view pixels to the pixels of a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Affine {
    pub u: Axis,
    pub v: Axis,
}

impl Affine {
    /// Puts `anchor` of a cell at `position`, scaled and then turned clockwise about it.
    pub fn new(position: Point, anchor: Point, degrees: f64, scale: [f64; 2]) -> Self {
        let (sin, cos) = sin_cos(degrees);
        Self {
            u: Axis::new(position, anchor.x, [cos, sin], scale[0]),
            v: Axis::new(position, anchor.y, [-sin, cos], scale[1]),
        }
    }

    /// The same map, moved by less than a pixel along x and y.
    pub fn nudged(mut self, [x, y]: [f64; 2]) -> Self {
        for axis in [&mut self.u, &mut self.v] {
            axis.start -= i128::from(round(axis.per_x as f64 * x + axis.per_y as f64 * y));
        }
        self
    }

    /// The same map onto a cell of `size` whose pixels are mirrored along x or y.
    pub fn flipped(mut self, size: Size, flip: [bool; 2]) -> Self {
        if flip[0] {
            self.u.mirror(size.width);
        }
        if flip[1] {
            self.v.mirror(size.height);
        }
        self
    }

    /// The pixels of row `y` in `clip` that map into `part` of the cell.
    pub fn span(&self, clip: Rect, y: i32, part: Rect) -> Range<i32> {
        let columns = self.u.narrow(clip.left..clip.right, y, part.left..part.right);
        if columns.is_empty() { columns } else { self.v.narrow(columns, y, part.top..part.bottom) }
    }

    /// The smallest rect around the pixels of `clip` that map into a cell of `size`.
    pub fn bounds(&self, size: Size, clip: Rect) -> Option<Rect> {
        let near = self.rough_bounds(size, clip)?;
        let row = |y| {
            let span = self.span(near, y, size.rect());
            (!span.is_empty()).then_some(Rect { left: span.start, top: y, right: span.end, bottom: y + 1 })
        };
        let mut rows = (near.top..near.bottom).filter_map(row);
        let square = (self.u.per_y, self.v.per_x) == (0, 0) || (self.u.per_x, self.v.per_y) == (0, 0);
        if square {
            let first = rows.next()?;
            Some(rows.next_back().map_or(first, |last| first.hull(last)))
        } else {
            rows.reduce(Rect::hull)
        }
    }

    /// A rect a little larger than the bounds, from the corners of the cell.
    fn rough_bounds(&self, size: Size, clip: Rect) -> Option<Rect> {
        let [a, b, e, f] = [self.u.per_x, self.u.per_y, self.v.per_x, self.v.per_y].map(|step| step as f64);
        let determinant = a * f - b * e;
        let mut min = [f64::MAX; 2];
        let mut max = [f64::MIN; 2];
        for [u, v] in [[0, 0], [size.width, 0], [0, size.height], [size.width, size.height]] {
            let u = f64::from(u) * ONE as f64 - self.u.start as f64;
            let v = f64::from(v) * ONE as f64 - self.v.start as f64;
            let corner = [(u * f - v * b) / determinant, (v * a - u * e) / determinant];
            min = [min[0].min(corner[0]), min[1].min(corner[1])];
            max = [max[0].max(corner[0]), max[1].max(corner[1])];
        }
        let point = |[x, y]: [f64; 2], margin: f64| Point::new((x + margin) as i64, (y + margin) as i64);
        clip.clip(point(min, -1.0), point(max, 2.0))
    }
}
