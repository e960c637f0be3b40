//! Cuts the frames into batches, each with all that a lane needs to paint it alone.

use super::{Deadline, context::Context, drops::DropFinder, joiner::Painters};
use crate::Result;
use std::{ops::Range, sync::Arc};

/// Consecutive frames for one lane.
pub(super) struct Batch<'a> {
    pub frames: Range<u32>,
    /// The last updates before them, one for each offscreen buffer, from which a lane can rebuild what each holds.
    pub history: Vec<u32>,
    /// Those of `frames` that no pixel deadline drops.
    pub updates: Vec<u32>,
    pub painters: Arc<Painters<'a>>,
}

impl Batch<'_> {
    /// Takes the frames before `start` out, once a lane has painted them.
    pub fn advance_to(&mut self, start: u32, context: &Context) {
        self.frames.start = start;
        let painted = self.updates.partition_point(|&frame| frame < start);
        for frame in self.updates.drain(..painted) {
            remember(&mut self.history, frame, context);
        }
    }
}

fn remember(history: &mut Vec<u32>, update: u32, context: &Context) {
    if history.len() == context.settings.buffering.turns() {
        history.remove(0);
    }
    history.push(update);
}

pub(super) struct Schedule<'a> {
    history: Vec<u32>,
    /// The first frame of which it is not yet known whether it is dropped.
    next_frame: u32,
    drop_finder: Option<DropFinder<'a>>,
}

impl<'a> Schedule<'a> {
    /// For a run whose first frame is `start`.
    pub fn new(context: &Context<'a>, start: u32) -> Self {
        let drop_finder = match context.deadline {
            Some(Deadline::Pixels(limit)) => Some(DropFinder::new(context, limit)),
            _ => None,
        };
        let history_length = context.settings.buffering.turns() as u32;
        let next_frame = if drop_finder.is_some() { 0 } else { start.saturating_sub(history_length) };
        Self { history: Vec::new(), next_frame, drop_finder }
    }

    /// The batch of `frames`, which follow those of the last call.
    pub fn batch(
        &mut self,
        context: &Context<'a>,
        frames: Range<u32>,
        painters: Arc<Painters<'a>>,
    ) -> Result<Batch<'a>> {
        while self.next_frame < frames.start {
            self.step(context, &painters)?;
        }
        let history = self.history.clone();
        let mut updates = Vec::new();
        while self.next_frame < frames.end {
            updates.extend(self.step(context, &painters)?);
        }
        Ok(Batch { frames, history, updates, painters })
    }

    /// Passes the next frame, and returns it unless it is dropped.
    fn step(&mut self, context: &Context<'a>, painters: &Painters<'a>) -> Result<Option<u32>> {
        let frame = self.next_frame;
        self.next_frame += 1;
        if let Some(finder) = &mut self.drop_finder
            && finder.drops(context, painters, frame)?
        {
            return Ok(None);
        }
        remember(&mut self.history, frame, context);
        Ok(Some(frame))
    }
}
