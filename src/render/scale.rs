//! Enlarging the pictures that a run writes. The engine never sees it, so the counts stay as they are.

use crate::{
    Error, Result,
    geometry::{Point, Rect, Size},
    input::check_size,
    raster::Surface,
};
use std::num::NonZeroU32;

/// How many times wider and higher than the view a picture is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale(u32);

impl Scale {
    pub const ONE: Self = Self(1);

    /// It fails if a picture of `size` would grow past the limits.
    pub fn new(factor: NonZeroU32, size: Size) -> Result<Self> {
        let scale = Self(factor.get());
        check_size(scale.size(size)).map_err(|cause| Error::Usage(format!("at a scale of {factor}, {cause}")))?;
        Ok(scale)
    }

    pub fn length(self, length: u32) -> u32 {
        length.saturating_mul(self.0)
    }

    pub fn size(self, size: Size) -> Size {
        Size::new(self.length(size.width), self.length(size.height))
    }

    pub fn point(self, point: Point) -> Point {
        Point::new(point.x.wrapping_mul(self.0.into()), point.y.wrapping_mul(self.0.into()))
    }

    pub fn rect(self, rect: Rect) -> Rect {
        let [left, top, right, bottom] =
            [rect.left, rect.top, rect.right, rect.bottom].map(|side| side * self.0 as i32);
        Rect { left, top, right, bottom }
    }
}

/// Keeps a large copy of one lane's canvas, and enlarges only what has changed.
pub(crate) struct Enlarger {
    pub scale: Scale,
    large: Option<Surface>,
    large_changes: Vec<Rect>,
}

impl Enlarger {
    pub fn new(scale: Scale) -> Self {
        Self { scale, large: None, large_changes: Vec::new() }
    }

    /// The canvas and its changes at scale. `changes` must hold every pixel that differs from the last call's canvas,
    /// and so at first the whole of it.
    pub fn enlarge<'a>(&'a mut self, canvas: &'a Surface, changes: &'a [Rect]) -> (&'a Surface, &'a [Rect]) {
        let scale = self.scale;
        if scale == Scale::ONE {
            return (canvas, changes);
        }
        let large =
            self.large.get_or_insert_with(|| Surface::with_format(scale.size(canvas.size()), canvas.format().clone()));
        self.large_changes.clear();
        for &rect in changes {
            large.copy_enlarged(canvas, rect, scale.0);
            self.large_changes.push(scale.rect(rect));
        }
        (large, &self.large_changes)
    }
}
