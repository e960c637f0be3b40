use serde::{Deserialize, Serialize};
use std::{borrow::Borrow, fmt, ops};

/// A position in the plane, which reaches far beyond any view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// Grows to the right.
    pub x: i64,
    /// Grows downwards.
    pub y: i64,
}

impl Point {
    /// The point at `x`, `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The lesser x of the two, and the lesser y.
    pub(crate) fn min_each(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y))
    }

    /// The greater x of the two, and the greater y.
    pub(crate) fn max_each(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y))
    }
}

impl ops::Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl ops::Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// A width and a height in pixels; `[width, height]` in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub struct Size {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Size {
    /// A size of `width` by `height`.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// How many pixels it holds.
    pub const fn area(self) -> u64 {
        self.width as u64 * self.height as u64
    }

    /// The rect of this size at the origin.
    pub const fn rect(self) -> Rect {
        Rect::from_xywh(0, 0, self.width as i32, self.height as i32)
    }
}

impl From<[u32; 2]> for Size {
    fn from([width, height]: [u32; 2]) -> Self {
        Self { width, height }
    }
}

impl From<Size> for [u32; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// The pixels with `left <= x < right` and `top <= y < bottom`; `[x, y, width, height]` in JSON.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "[i32; 4]")]
pub struct Rect {
    /// The first column.
    pub left: i32,
    /// The first row.
    pub top: i32,
    /// One past the last column.
    pub right: i32,
    /// One past the last row.
    pub bottom: i32,
}

impl Rect {
    /// The rect with its top-left pixel at `x`, `y`.
    pub const fn from_xywh(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { left: x, top: y, right: x + width, bottom: y + height }
    }

    /// How many columns it spans.
    pub const fn width(self) -> i32 {
        self.right - self.left
    }

    /// How many rows it spans.
    pub const fn height(self) -> i32 {
        self.bottom - self.top
    }

    /// Its width and height.
    pub const fn size(self) -> Size {
        Size::new(self.width() as u32, self.height() as u32)
    }

    /// Its top-left pixel.
    pub const fn origin(self) -> Point {
        Point::new(self.left as i64, self.top as i64)
    }

    /// Whether it holds no pixel.
    pub const fn is_empty(self) -> bool {
        self.right <= self.left || self.bottom <= self.top
    }

    /// How many pixels it holds.
    pub const fn area(self) -> u64 {
        if self.is_empty() { 0 } else { self.size().area() }
    }

    /// The pixels in both, if there are any.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let common = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (!common.is_empty()).then_some(common)
    }

    /// Whether they share a pixel.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    /// Whether `other` lies within its edges.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.hull(other) == self
    }

    /// The smallest rect around both.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The hull of the two, if it is no more pixels than both.
    pub(crate) fn snug_hull(self, other: Self) -> Option<Self> {
        Some(self.hull(other)).filter(|hull| hull.area() <= self.area() + other.area())
    }

    /// What is left of it round `hole`, which lies inside it or is empty.
    pub(crate) fn without(self, hole: Self) -> impl Iterator<Item = Self> {
        let hole = if hole.is_empty() { Self { top: self.bottom, ..self } } else { hole };
        let sides = [
            Self { bottom: hole.top, ..self },
            Self { top: hole.bottom, ..self },
            Self { left: self.left, right: hole.left, ..hole },
            Self { left: hole.right, right: self.right, ..hole },
        ];
        sides.into_iter().filter(|side| !side.is_empty())
    }

    /// The part of a view that shows, once it has `moved` in the plane, what it showed before.
    pub(crate) fn kept_after(self, moved: Point) -> Option<Self> {
        self.clip(self.origin() - moved, self.far_corner() - moved)
    }

    /// Where it lies in a picture of this `size`, once that is mirrored along x or y.
    pub(crate) fn flipped_in(self, size: Size, [x, y]: [bool; 2]) -> Self {
        let whole = size.rect();
        let rect =
            if x { Self { left: whole.right - self.right, right: whole.right - self.left, ..self } } else { self };
        if y { Self { top: whole.bottom - self.bottom, bottom: whole.bottom - self.top, ..rect } } else { rect }
    }

    /// The point just past its bottom-right pixel.
    pub(crate) const fn far_corner(self) -> Point {
        Point::new(self.right as i64, self.bottom as i64)
    }

    /// The same rect, moved.
    pub const fn translated(self, x: i32, y: i32) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    /// The part of the box from `min` up to `max` that lies in this rect, however far off the box is.
    #[inline]
    pub fn clip(self, min: Point, max: Point) -> Option<Self> {
        let x = |x: i64| x.max(self.left.into()).min(self.right.into()) as i32;
        let y = |y: i64| y.max(self.top.into()).min(self.bottom.into()) as i32;
        let inside = Self { left: x(min.x), top: y(min.y), right: x(max.x), bottom: y(max.y) };
        (!inside.is_empty()).then_some(inside)
    }

    /// The smallest rect around this one with its edges on multiples of `step`.
    pub(crate) fn snapped_outward(self, step: Size) -> Self {
        let down = |value: i32, step: u32| value - value.rem_euclid(step as i32);
        Self {
            left: down(self.left, step.width),
            top: down(self.top, step.height),
            right: -down(-self.right, step.width),
            bottom: -down(-self.bottom, step.height),
        }
    }
}

impl From<Rect> for [i32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.left, rect.top, rect.width(), rect.height()]
    }
}

impl fmt::Debug for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", <[i32; 4]>::from(*self))
    }
}

/// The sum of the areas of `rects`, whether or not they overlap.
pub(crate) fn total_area(rects: impl IntoIterator<Item = impl Borrow<Rect>>) -> u64 {
    rects.into_iter().map(|rect| rect.borrow().area()).sum()
}
