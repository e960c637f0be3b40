use super::{
    context::Context,
    joiner::Painters,
    lane::{Lane, Painted},
    schedule::Schedule,
};
use crate::{
    Result,
    engine::{Stamp, Update},
    raster::Surface,
};
use std::{
    ops::{ControlFlow, Range},
    sync::Arc,
};

/// Paints a frame each time that it is asked, on the calling thread, just as a whole run would.
///
/// It gives each frame's number and update. After an error it gives nothing more.
pub(crate) struct Stepper<'a> {
    context: Context<'a>,
    painters: Arc<Painters<'a>>,
    frames: Range<u32>,
    schedule: Schedule<'a>,
    lane: Lane<'a>,
}

impl<'a> Stepper<'a> {
    pub(super) fn new(context: Context<'a>, painters: Arc<Painters<'a>>, frames: Range<u32>) -> Self {
        Self { schedule: Schedule::new(&context, frames.start), lane: Lane::new(&context), context, painters, frames }
    }

    /// The canvas, as the last frame left it.
    pub fn canvas(&self) -> &Surface {
        self.lane.canvas()
    }

    /// Appends the name of one of an update's stamps.
    pub fn write_name(&self, stamp: &Stamp, name: &mut String) {
        self.painters.write_name(stamp, name);
    }
}

impl<'a> Iterator for Stepper<'a> {
    type Item = Result<(u32, Update<'a>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let frame = self.frames.next()?;
        let mut painted = None;
        self.context.control.guard(|| {
            let batch = self.schedule.batch(&self.context, frame..frame + 1, self.painters.clone())?;
            self.lane.paint(&self.context, &batch, None, |Painted { update, .. }| {
                painted = Some((frame, update));
                Ok(ControlFlow::Continue(()))
            })
        });
        let outcome = self.context.control.take_result().inspect_err(|_| self.frames = 0..0);
        outcome.map(|()| painted).transpose()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.frames.len().min(1), Some(self.frames.len()))
    }
}
