//! A finished frame, and the sinks that take it.

use crate::{
    Result,
    engine::{Draw, Stamp, Update},
    geometry::{Point, Rect, Size},
    raster::{PixelMask, Surface},
};
use std::{any::Any, fmt};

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

/// A finished frame of a scene or a capture, as a [`Worker`] sees it.
///
/// A capture's update has no stamps. It presents the rects that were sent, and draws those that have labels.
pub struct Frame<'a> {
    /// Its number in the scene or capture.
    pub number: u32,
    /// The canvas, as the blits left it.
    pub canvas: &'a Surface,
    /// The blits and their counts.
    pub update: &'a Update<'a>,
    /// Rects that hold every pixel that differs from the last canvas that this worker saw: at first, the view.
    pub unseen: &'a [Rect],
    pub(super) in_plane: Option<(Point, &'a [Rect])>,
    pub(super) namer: &'a dyn Fn(&Stamp, &mut String),
    pub(crate) captured: Option<&'a Captured<'a>>,
    /// Whether it may be handed to the sinks before this worker sees another.
    pub(crate) ends_batch: bool,
}

/// What only a frame from another engine has.
pub(crate) struct Captured<'a> {
    pub is_first: bool,
    /// By the numbers that draws have in place of stamps.
    pub labels: &'a [String],
    /// Row by row, unless every pixel is opaque.
    pub alpha: Option<&'a [u8]>,
    /// The pixels that differ from the frame before, if there is one of this size.
    pub changed: Option<&'a PixelMask>,
    /// How many of those lie in no rect that was sent.
    pub uncovered: u64,
    /// Which, less those that are ignored; unless the capture has no rects.
    pub missed: Option<&'a PixelMask>,
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("number", &self.number).field("update", self.update).finish_non_exhaustive()
    }
}

impl<'a> Frame<'a> {
    pub(crate) fn captured(
        number: u32,
        canvas: &'a Surface,
        update: &'a Update<'a>,
        unseen: &'a [Rect],
        captured: &'a Captured<'a>,
    ) -> Self {
        Self {
            number,
            canvas,
            update,
            unseen,
            in_plane: None,
            namer: &|_, _| {},
            captured: Some(captured),
            ends_batch: true,
        }
    }

    /// Where the canvas lies in the plane, and rects that hold every pixel that differs from what this worker last saw
    /// of the same place in the plane.
    pub(crate) fn unseen_in_plane(&self) -> (Point, &'a [Rect]) {
        self.in_plane.unwrap_or((Point::default(), self.unseen))
    }

    /// Whether no frame comes before it in its scene or capture.
    pub fn is_first(&self) -> bool {
        self.captured.map_or(self.number == 0, |captured| captured.is_first)
    }

    /// Appends the name of the sprite, or the label, that one of the update's draws is for.
    pub fn write_owner(&self, draw: &Draw, name: &mut String) {
        match self.captured {
            Some(captured) => name.push_str(&captured.labels[draw.stamp]),
            None => self.write_name(&self.update.stamps[draw.stamp], name),
        }
    }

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

/// A sink's part, with its type hidden so that sinks of any kind fit in one list.
pub(crate) type AnyPart = Box<dyn Any + Send>;

pub(crate) trait AnySink<'a>: Send {
    fn any_worker(&self) -> Worker<'a, AnyPart>;
    fn receive_any(&mut self, frame: u32, part: AnyPart) -> Result<()>;
    fn finish_any(&mut self) -> Result<()>;
    fn any_part_bytes(&self, view: Size) -> u64;
}

impl<'a, S: Sink<'a>> AnySink<'a> for S {
    fn any_worker(&self) -> Worker<'a, AnyPart> {
        let mut worker = self.worker();
        Box::new(move |frame: &Frame| Ok(Box::new(worker(frame)?) as AnyPart))
    }

    fn receive_any(&mut self, frame: u32, part: AnyPart) -> Result<()> {
        self.receive(frame, *part.downcast().expect("a sink gets the parts of its own workers"))
    }

    fn finish_any(&mut self) -> Result<()> {
        self.finish()
    }

    fn any_part_bytes(&self, view: Size) -> u64 {
        self.part_bytes(view)
    }
}
