use super::{Moment, Stage};
use crate::{
    geometry::Size,
    raster::{Format, Surface},
};

/// Enough of any view to tell what kind of picture it holds.
const LARGEST: Size = Size::new(2048, 720);

/// The top-left of a frame, with its sprites in no particular order. It is for statistics, and is never shown.
pub(super) fn sketch(stage: &dyn Stage, format: &Format, frame: u32) -> Surface {
    let view = stage.view().rect().intersection(LARGEST.rect()).unwrap_or_default();
    let (mut surface, camera) = (Surface::with_format(view.size(), format.clone()), stage.camera(frame));
    let mut backdrop = stage.backdrop();
    backdrop.seek(frame);
    backdrop.copy_out(camera, view, &mut surface);
    let mut stamps = Vec::new();
    // A layer that fails will do so again in the run, which reports it.
    _ = stage.layers().iter().try_for_each(|layer| layer.paint(Moment::new(frame, camera, view), &mut stamps));
    stamps.iter().for_each(|stamp| surface.draw(&stamp.placement, view));
    surface
}
