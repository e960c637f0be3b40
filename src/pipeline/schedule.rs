//! Cuts the frames into runs, and finds those that a pixel deadline drops.

use super::{
    TimedBackdrop,
    crew::Crew,
    sorter::{Shared, Sorter},
};
use crate::{
    Result,
    engine::{Planner, Settings},
};
use std::{ops::Range, sync::Arc};

/// Consecutive frames for one lane.
pub(super) struct Run<'a> {
    pub frames: Range<u32>,
    /// The last updates before them, from which a lane can rebuild what each buffer holds.
    pub history: Vec<u32>,
    /// Those of `frames` that are not dropped.
    pub updates: Vec<u32>,
    pub crew: Arc<Crew<'a>>,
    /// How many sinks had joined when it started.
    pub sinks: usize,
}

pub(super) struct Schedule<'r, 'a> {
    shared: &'r Shared<'a>,
    /// One update for each offscreen buffer.
    history_length: usize,
    history: Vec<u32>,
    next: u32,
    rehearsal: Option<Rehearsal<'a>>,
}

/// Plans every frame from the first and paints none, since each drop depends on those before it.
struct Rehearsal<'a> {
    pixel_limit: u64,
    planner: Planner<'a>,
    backdrop: Box<dyn TimedBackdrop + 'a>,
}

impl<'r, 'a> Schedule<'r, 'a> {
    pub fn new(shared: &'r Shared<'a>, settings: &Settings, pixel_limit: Option<u64>, start: u32) -> Self {
        let history_length = settings.buffering.turns();
        let rehearsal = pixel_limit.map(|pixel_limit| Rehearsal {
            pixel_limit,
            planner: Planner::new(shared.stage.view(), settings.clone()),
            backdrop: shared.stage.backdrop(),
        });
        let next = if rehearsal.is_some() { 0 } else { start.saturating_sub(history_length as u32) };
        Self { shared, history_length, history: Vec::new(), next, rehearsal }
    }

    /// The run of `frames`, which follow those of the last call.
    pub fn run(&mut self, frames: Range<u32>, crew: Arc<Crew<'a>>, sinks: usize) -> Result<Run<'a>> {
        self.advance(frames.start, &crew, |_| {})?;
        let (history, mut updates) = (self.history.clone(), Vec::new());
        self.advance(frames.end, &crew, |frame| updates.push(frame))?;
        Ok(Run { frames, history, updates, crew, sinks })
    }

    fn advance(&mut self, end: u32, crew: &Crew<'a>, mut updated: impl FnMut(u32)) -> Result<()> {
        for frame in std::mem::replace(&mut self.next, end)..end {
            if self.keeps(frame, crew)? {
                self.history.push(frame);
                self.history.drain(..self.history.len().saturating_sub(self.history_length));
                updated(frame);
            }
        }
        Ok(())
    }

    fn keeps(&mut self, frame: u32, crew: &Crew<'a>) -> Result<bool> {
        let Some(Rehearsal { pixel_limit, planner, backdrop }) = &mut self.rehearsal else { return Ok(true) };
        self.shared.control.check()?;
        let stage = self.shared.stage;
        let mut changes_on_reaching = |frame| {
            backdrop.seek(frame);
            backdrop.take_changes(stage.camera(frame), stage.view())
        };
        let stamps = Sorter::gather(self.shared, crew, &[frame], false)?.stamps(frame)?;
        let plan = planner.plan(Arc::new(stamps), stage.camera(frame), changes_on_reaching(frame));
        let droppable = self.history.last().is_some_and(|&last| last + 1 == frame);
        if droppable && planner.count(&plan).pixels.blitted > *pixel_limit {
            // The next update repairs from the last one that ran.
            changes_on_reaching(frame - 1);
            return Ok(false);
        }
        planner.commit(&plan);
        Ok(true)
    }
}
