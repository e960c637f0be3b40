//! The painters that decide a frame's stamps.

use crate::{
    Result,
    engine::{Backdrop, Stamp},
    geometry::{Point, Rect, Size},
    raster::Palette,
};
use std::{
    fmt::{self, Write},
    sync::Arc,
};

/// The frame that a painter is asked about.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// Its number in the scene.
    pub frame: u32,
    /// The view's top-left in the plane.
    pub camera: Point,
    /// The view, at the origin.
    pub view: Rect,
    pub(super) cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Moment<'_> {
    /// A moment that is never cancelled, for asking a painter outside a run.
    pub fn new(frame: u32, camera: Point, view: Rect) -> Self {
        Self { frame, camera, view, cancelled: &|| false }
    }

    /// Whether the frame has run out of [time](super::Deadline::Time), or the run is stopping. A slow painter should
    /// ask now and then, and return early if so. What it has added by then is thrown away.
    pub fn is_cancelled(&self) -> bool {
        (self.cancelled)()
    }
}

impl fmt::Debug for Moment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Moment");
        fields.field("frame", &self.frame).field("camera", &self.camera).field("view", &self.view);
        fields.finish_non_exhaustive()
    }
}

/// Says what stands where. It is asked from several threads, in any order and perhaps twice for one frame, and must
/// give the same answer each time.
pub trait Source<'art>: Send + Sync {
    /// Adds the frame's stamps, placed in the view. Where their order ties, earlier ones are drawn first.
    fn paint(&self, moment: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()>;

    /// Appends what reports call the sprite with this id.
    fn name(&self, id: u64, name: &mut String) {
        write!(name, "#{id}").expect("a string takes any text");
    }
}

/// Changes a frame's stamps, which come in drawing order and are sorted again afterwards. It is asked as a
/// [`Source`] is.
pub trait Filter<'art>: Send + Sync {
    /// Removes or alters stamps.
    fn filter(&self, moment: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()>;
}

impl<'art, F: Fn(Moment, &mut Vec<Stamp<'art>>) -> Result<()> + Send + Sync> Filter<'art> for F {
    fn filter(&self, moment: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        self(moment, stamps)
    }
}

/// What a pipeline paints when nothing is plugged in.
pub(crate) trait Paintable: Sync {
    fn view(&self) -> Size;
    fn camera(&self, frame: u32) -> Point;
    /// Where the camera stays, if it is known never to move, and no scenery drifts past it.
    fn fixed_camera(&self) -> Option<Point>;
    fn backdrop(&self) -> Box<dyn TimedBackdrop + '_>;
    /// The layer painters, bottom first.
    fn layers(&self) -> Vec<Arc<dyn Source<'_> + '_>>;
    /// All the colours of the backdrop and the layers, if they are few.
    fn palette(&self) -> Option<Arc<Palette>>;
    /// Roughly the most stamps in a frame.
    fn crowd(&self) -> u64;
}

pub(crate) trait TimedBackdrop: Backdrop + Send {
    /// Makes it show `frame`.
    fn seek(&mut self, frame: u32);
}
