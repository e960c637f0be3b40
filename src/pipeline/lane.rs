//! An engine that paints one batch after another, wherever in the scene each lies.

use super::{TimedBackdrop, context::Context, metrics::LaneMetrics, schedule::Batch, sorter::Sorter, unseen::Unseen};
use crate::{
    Result,
    engine::{Compositor, Update},
    raster::Surface,
};
use rayon::ThreadPool;
use std::{ops::ControlFlow, time::Instant};

/// A frame as it leaves the engine.
pub(super) struct Painted<'l, 'a> {
    pub number: u32,
    pub update: Update<'a>,
    pub canvas: &'l Surface,
    pub unseen: &'l Unseen,
}

pub(super) struct Lane<'a> {
    compositor: Compositor<'a>,
    backdrop: Box<dyn TimedBackdrop + 'a>,
    /// The frame of the last update that ran to its end.
    last_update: Option<u32>,
    /// Whether that blitted so much that a refresh would have been about as quick.
    was_heavy: bool,
    /// The frame that it could go on to without replaying any.
    next_frame: Option<u32>,
    unseen: Unseen,
}

impl<'a> Lane<'a> {
    pub fn new(context: &Context<'a>) -> Self {
        Self {
            compositor: context.new_compositor(),
            backdrop: context.scene.backdrop(),
            last_update: None,
            was_heavy: false,
            next_frame: None,
            unseen: Unseen::default(),
        }
    }

    pub fn canvas(&self) -> &Surface {
        self.compositor.canvas()
    }

    /// Has the next frame count the whole view as unseen.
    pub fn mark_all_unseen(&mut self) {
        self.unseen.add_all(self.canvas().size().rect());
    }

    /// Paints the frames of `batch` and gives each to `take`, until that breaks off.
    pub fn paint(
        &mut self,
        context: &Context<'a>,
        batch: &Batch<'a>,
        pool: Option<&ThreadPool>,
        mut take: impl FnMut(Painted<'_, 'a>) -> Result<ControlFlow<()>>,
    ) -> Result<LaneMetrics> {
        let replays = self.prepare_for(batch);
        let frames = [replays, &batch.updates].concat();
        let (dropped, paint_queue) = Sorter::scope(context, &batch.painters, &frames, pool, |sorter| {
            for &frame in replays {
                self.update(context, sorter, frame, None)?;
            }
            let mut dropped = 0;
            for number in batch.frames.clone() {
                let update = match batch.updates.binary_search(&number) {
                    Ok(_) => self.update(context, sorter, number, self.expiry_of(context, number))?,
                    Err(_) => Update::dropped(),
                };
                dropped += u64::from(update.dropped);
                self.next_frame = Some(number + 1);
                let flow = take(Painted { number, update, canvas: self.canvas(), unseen: &self.unseen })?;
                self.unseen.clear();
                if flow.is_break() {
                    break;
                }
            }
            Ok(dropped)
        })?;
        Ok(LaneMetrics { dropped, replayed: replays.len() as u64, paint_queue })
    }

    /// The updates that bring every buffer to where a single engine would be at the start of `batch`. Unless its
    /// updates are heavy, the lane goes there from wherever it stands, and pays only for what differs.
    fn prepare_for<'b>(&mut self, batch: &'b Batch) -> &'b [u32] {
        if self.next_frame == Some(batch.frames.start) {
            return &[];
        }
        // At the start of the scene a buffer that is still new has to be new here too.
        let is_near_the_start = batch.history.first().is_none_or(|&frame| frame == 0);
        if is_near_the_start || self.was_heavy {
            self.compositor.start_over();
            self.last_update = None;
        }
        &batch.history
    }

    /// When the time of `frame` runs out, if it starts now and may be dropped.
    fn expiry_of(&self, context: &Context, frame: u32) -> Option<Instant> {
        let follows_an_update = self.last_update.is_some_and(|last| last + 1 == frame);
        let limit = context.time_limit().filter(|_| follows_an_update)?;
        Instant::now().checked_add(limit)
    }

    fn update(
        &mut self,
        context: &Context<'a>,
        sorter: &Sorter<'_, '_, 'a>,
        frame: u32,
        expiry: Option<Instant>,
    ) -> Result<Update<'a>> {
        let Some(stamps) = sorter.stamps(frame, expiry)? else { return Ok(Update::dropped()) };
        self.backdrop.seek(frame);
        let camera = context.scene.camera(frame);
        let cancelled = || context.control.cancels(expiry);
        let composite = || self.compositor.update(stamps.into(), camera, &mut *self.backdrop, &cancelled);
        let update = context.watches.composite.time(composite);
        context.control.check()?;
        if !update.dropped {
            self.last_update = Some(frame);
            let view = context.scene.view();
            // A refresh blits the view twice over, to erase and to present, but in the cheapest way.
            self.was_heavy = !update.refresh && update.counts.pixels.blitted > view.area() * 3 / 2;
            self.unseen.add(&update, camera, view.rect());
        }
        Ok(update)
    }
}
