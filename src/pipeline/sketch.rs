//! A sample of what a scene shows. It is for statistics, and is never shown itself.

use super::{Moment, Paintable};
use crate::{
    Result,
    geometry::{Point, Size},
    raster::{Format, Surface},
    system::{memory, threads},
};

/// A camera may pass from one kind of scenery to another, so the sample has a band from each of several frames.
const BANDS: u32 = 3;
/// Enough of any view to tell what kind of picture it holds.
const LARGEST_BAND: Size = Size::new(2048, 200);
/// A band of a wide view has fewer rows, as a match there reaches fewer rows up.
const MOST_BAND_PIXELS: u32 = 1 << 17;

pub(crate) struct Sketch {
    pub picture: Surface,
    /// Where in the plane its first row starts, if the view never moves.
    pub fixed_origin: Option<Point>,
}

impl From<Surface> for Sketch {
    fn from(picture: Surface) -> Self {
        Self { picture, fixed_origin: None }
    }
}

/// Bands from the top of the view to the bottom, and from early in the scene to late. None is from the first or the
/// last frame of a long scene, which are often blank.
pub(super) fn sketch(scene: &dyn Paintable, format: &Format, frames: u32) -> Result<Sketch> {
    let view = scene.view();
    let bands = BANDS.min(view.height);
    let share = view.height / bands;
    let width = view.width.min(LARGEST_BAND.width);
    let size = Size::new(width, share.min(LARGEST_BAND.height).min(MOST_BAND_PIXELS / width));
    let corner =
        |band: u32| Point::new(((view.width - width) / 2).into(), (band * share + (share - size.height) / 2).into());
    let parts = threads::map(&Vec::from_iter(0..bands), |_, &band| {
        let frame = (u64::from(frames) * u64::from(2 * band + 1) / u64::from(2 * bands)) as u32;
        memory::catch(|| {
            Ok(paint(scene, frame, scene.camera(frame) + corner(band), Surface::with_format(size, format.clone())))
        })
    });
    let mut sample = Surface::with_format(Size::new(width, size.height * bands), format.clone());
    for (part, band) in parts.into_iter().zip(0..) {
        sample.copy_from(&part?, [0, 0], size.rect().translated(0, band * size.height as i32));
    }
    Ok(Sketch { picture: sample, fixed_origin: scene.fixed_camera().map(|camera| camera + corner(0)) })
}

/// Paints a frame with its sprites in no particular order.
fn paint(scene: &dyn Paintable, frame: u32, camera: Point, mut target: Surface) -> Surface {
    let view = target.size().rect();
    let mut backdrop = scene.backdrop();
    backdrop.seek(frame);
    backdrop.copy_out(camera, view, &mut target);
    let mut stamps = Vec::new();
    // A layer that fails will do so again in the run, which reports it.
    _ = scene.layers().iter().try_for_each(|layer| layer.paint(Moment::new(frame, camera, view), &mut stamps));
    stamps.iter().for_each(|stamp| target.draw(&stamp.placement, view));
    target
}
