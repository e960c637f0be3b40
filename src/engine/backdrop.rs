use crate::{
    geometry::{Point, Rect, Size},
    raster::{Rgb, Surface},
};

/// The opaque picture of the plane that lies under every sprite.
pub trait Backdrop {
    /// Fills `rect` of `target`, which is the view with its top-left at `camera`.
    fn copy_out(&mut self, camera: Point, rect: Rect, target: &mut Surface);

    /// The rects of the view whose content has changed since the last call, other than by the camera moving.
    /// The engine asks once before each update.
    fn take_changes(&mut self, _camera: Point, _view: Size) -> Vec<Rect> {
        Vec::new()
    }

    /// If it moved as a whole with the camera between the last two calls of [`take_changes`](Self::take_changes): the
    /// rects of the view that hold any parts that slid otherwise. A pan then copies out only what it lacks.
    fn slid(&self) -> Option<&[Rect]> {
        None
    }
}

/// A plain colour.
impl Backdrop for Rgb {
    fn copy_out(&mut self, _camera: Point, rect: Rect, target: &mut Surface) {
        target.fill(rect, *self);
    }

    fn slid(&self) -> Option<&[Rect]> {
        Some(&[])
    }
}
