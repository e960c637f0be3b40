//! The kinds of painter that plug into a pipeline.

use crate::{
    Result,
    engine::{Backdrop, Stamp, Update},
    geometry::{Point, Rect, Size},
    raster::{Palette, Surface},
};
use std::{fmt::Write, sync::Arc};

/// The frame that a painter is asked about.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Its number in the scene.
    pub frame: u32,
    /// The view's top-left in the plane.
    pub camera: Point,
    /// The view, at the origin.
    pub view: Rect,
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

/// The half of a [`Sink`] that runs in a lane, on some of the frames.
pub type Worker<'a, Part> = Box<dyn FnMut(&Frame) -> Result<Part> + Send + 'a>;

/// Takes finished frames. Its workers do the heavy part in parallel, and it receives their results in order.
pub trait Sink<'a>: Send {
    /// What a worker makes of one frame.
    type Part: Send + 'static;

    /// A worker for one lane.
    fn worker(&self) -> Worker<'a, Self::Part>;

    /// Takes the next frame's part.
    fn receive(&mut self, frame: u32, part: Self::Part) -> Result<()>;

    /// Called after the last frame, unless the run has failed.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Roughly how large its parts are, which is asked before each run of frames. Large parts make runs shorter.
    fn part_bytes(&self, _view: Size) -> u64 {
        0
    }
}

impl<'a, S: Sink<'a>> Sink<'a> for &mut S {
    type Part = S::Part;

    fn worker(&self) -> Worker<'a, S::Part> {
        S::worker(self)
    }

    fn receive(&mut self, frame: u32, part: S::Part) -> Result<()> {
        S::receive(self, frame, part)
    }

    fn finish(&mut self) -> Result<()> {
        S::finish(self)
    }

    fn part_bytes(&self, view: Size) -> u64 {
        S::part_bytes(self, view)
    }
}

/// A finished frame, as a [`Worker`] sees it.
pub struct Frame<'a> {
    /// Its number in the scene.
    pub number: u32,
    /// The canvas, as the blits left it.
    pub canvas: &'a Surface,
    /// The blits and their counts.
    pub update: &'a Update<'a>,
    /// Rects that hold every pixel that differs from the last canvas that this worker saw: at first, the view.
    pub unseen: &'a [Rect],
    pub(super) namer: &'a dyn Fn(&Stamp, &mut String),
}

impl Frame<'_> {
    /// Appends the name of one of the update's stamps.
    pub fn write_name(&self, stamp: &Stamp, name: &mut String) {
        (self.namer)(stamp, name);
    }

    /// The name of one of the update's stamps.
    pub fn name(&self, stamp: &Stamp) -> String {
        let mut name = String::new();
        self.write_name(stamp, &mut name);
        name
    }
}

/// What a pipeline paints when nothing is plugged in.
pub(crate) trait Stage: Sync {
    fn view(&self) -> Size;
    fn camera(&self, frame: u32) -> Point;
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
