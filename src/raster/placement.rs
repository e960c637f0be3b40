use super::{Blend, Cell, Rgb, affine::Affine};
use crate::geometry::{Point, Rect};

/// Everything about how a cell is drawn, except where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The point of the cell that sits at its position and is the centre of rotation and scale. A flipped cell
    /// turns round its anchor; without one, the top-left corner is used and the cell flips in place.
    pub anchor: Option<[i32; 2]>,
    /// Degrees clockwise.
    pub rotation: f64,
    /// Along x and y. A negative scale mirrors about the anchor.
    pub scale: [f64; 2],
    /// Mirrors the cell along x and y before anything else.
    pub flip: [bool; 2],
    /// Multiplies each colour.
    pub tint: Rgb,
    /// Multiplies each alpha.
    pub opacity: u8,
    /// Red, green, blue and an amount: the tinted colour moves that far towards this one. Alpha stays as it is.
    pub flash: [u8; 4],
    /// How the result combines with what is under it.
    pub blend: Blend,
}

impl Transform {
    /// Draws a cell as it is.
    pub const IDENTITY: Self = Self {
        anchor: None,
        rotation: 0.0,
        scale: [1.0; 2],
        flip: [false; 2],
        tint: [255; 3],
        opacity: 255,
        flash: [0; 4],
        blend: Blend::Normal,
    };
    /// A scale smaller in size than this hides the cell.
    pub const MIN_SCALE: f64 = 1.0 / 4096.0;
    /// A scale larger in size than this is drawn as this.
    pub const MAX_SCALE: f64 = 32768.0;

    /// Whether it gives colours that are not in the cell.
    pub(crate) fn mixes_colors(&self) -> bool {
        self.opacity != 0 && self.coloring() != Coloring::PLAIN
    }

    #[inline]
    fn coloring(&self) -> Coloring {
        let &Self { tint, opacity, flash, blend, anchor: _, rotation: _, scale: _, flip: _ } = self;
        // The colour of a flash that is off must not make two placements differ.
        Coloring { tint, opacity, flash: if flash[3] == 0 { [0; 4] } else { flash }, blend }
    }
}

/// The part of a [`Transform`] that changes colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Coloring {
    pub tint: Rgb,
    pub opacity: u8,
    pub flash: [u8; 4],
    pub blend: Blend,
}

impl Coloring {
    pub const PLAIN: Self = Self { tint: [255; 3], opacity: 255, flash: [0; 4], blend: Blend::Normal };
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A cell as it lands in a view. Two equal placements draw the same pixels.
#[derive(Clone, Debug)]
pub struct Placement<'art> {
    pub(super) cell: &'art Cell,
    pub(super) bounds: Rect,
    pub(super) mapping: Mapping,
    pub(super) coloring: Coloring,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Mapping {
    /// Pixel for pixel, with the top-left of the flipped cell at `corner`.
    Upright { corner: [i32; 2], flip: [bool; 2] },
    /// Boxed, as most placements are upright and thousands are moved about for each frame.
    Affine(Box<Affine>),
}

impl<'art> Placement<'art> {
    /// Places `cell` with its anchor at `position`, unless nothing of it would show in `view`.
    #[inline]
    pub fn new(cell: &'art Cell, position: Point, transform: &Transform, view: Rect) -> Option<Self> {
        Self::nudged(cell, position, [0.0; 2], transform, view)
    }

    /// The same, with the anchor up to half a pixel off `position`. Only a turned or scaled cell shows it.
    #[inline]
    pub(crate) fn nudged(
        cell: &'art Cell,
        position: Point,
        nudge: [f64; 2],
        transform: &Transform,
        view: Rect,
    ) -> Option<Self> {
        let &Transform { anchor, rotation, scale, flip, opacity, .. } = transform;
        let size = cell.size();
        if opacity == 0 || size.area() == 0 {
            return None;
        }
        let extent = Point::new(size.width.into(), size.height.into());
        let mirror = |anchor: Point, [x, y]: [bool; 2]| {
            Point::new(if x { extent.x - anchor.x } else { anchor.x }, if y { extent.y - anchor.y } else { anchor.y })
        };
        let anchor = anchor.map_or(Point::default(), |[x, y]| mirror(Point::new(x.into(), y.into()), flip));

        let (bounds, mapping) = if rotation == 0.0 && scale.map(f64::abs) == [1.0; 2] {
            let backwards = scale.map(|scale| scale < 0.0);
            let corner = position - mirror(anchor, backwards);
            let flip = [flip[0] != backwards[0], flip[1] != backwards[1]];
            (view.clip(corner, corner + extent)?, Mapping::Upright { corner: [corner.x as i32, corner.y as i32], flip })
        } else if rotation.is_finite() && scale.iter().all(|scale| scale.abs() >= Transform::MIN_SCALE) {
            let scale = scale.map(|scale| scale.clamp(-Transform::MAX_SCALE, Transform::MAX_SCALE));
            let affine = Affine::new(position, anchor, rotation, scale).nudged(nudge).flipped(size, flip);
            (affine.bounds(size, view)?, Mapping::Affine(Box::new(affine)))
        } else {
            return None;
        };
        Some(Self { cell, bounds, mapping, coloring: transform.coloring() })
    }

    /// The smallest rect around the pixels of the view that map into the cell. It is never empty.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The cell that it shows.
    pub fn cell(&self) -> &'art Cell {
        self.cell
    }

    /// A box around the pixels of the cell that land in `rect`, which lies within its bounds.
    pub(crate) fn part_of_cell(&self, rect: Rect) -> Rect {
        match self.mapping {
            Mapping::Upright { corner: [left, top], flip } => {
                rect.translated(-left, -top).flipped_in(self.cell.size(), flip)
            }
            Mapping::Affine(_) => self.cell.size().rect(),
        }
    }

    /// Replaces the tint.
    pub fn set_tint(&mut self, tint: Rgb) {
        self.coloring.tint = tint;
    }
}

impl PartialEq for Placement<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.cell, other.cell)
            && (self.bounds, &self.mapping, self.coloring) == (other.bounds, &other.mapping, other.coloring)
    }
}
