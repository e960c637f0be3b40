//! Finds the frames that a pixel deadline drops, ahead of the lanes.
//!
//! Each drop depends on those before it, so this goes through every frame from the first. For most strategies it only
//! has to plan them. One that [refines](crate::engine::Strategy::refiner) chooses what to present from the pixels,
//! and then the frames are painted here as well.

use super::{TimedBackdrop, context::Context, joiner::Painters, sorter::Sorter};
use crate::{
    Error, Result,
    engine::{Compositor, Planner},
};
use std::sync::Arc;

pub(super) struct DropFinder<'a> {
    pixel_limit: u64,
    /// Frame 0 is never dropped, nor is a frame that follows a dropped one.
    may_drop_next: bool,
    planner: Planner<'a>,
    backdrop: Box<dyn TimedBackdrop + 'a>,
    /// An engine that drops nothing, to see what a refiner presents. That depends only on a frame and the canvas,
    /// and the canvas shows the frame before whenever one may be dropped.
    engine: Option<(Compositor<'a>, Box<dyn TimedBackdrop + 'a>)>,
}

impl<'a> DropFinder<'a> {
    pub fn new(context: &Context<'a>, pixel_limit: u64) -> Self {
        Self {
            pixel_limit,
            may_drop_next: false,
            planner: Planner::new(context.scene.view(), context.settings.clone()),
            backdrop: context.scene.backdrop(),
            engine: context.settings.refiner().map(|_| (context.new_compositor(), context.scene.backdrop())),
        }
    }

    /// Whether `frame` is dropped. It follows the frame of the last call.
    pub fn drops(&mut self, context: &Context<'a>, painters: &Painters<'a>, frame: u32) -> Result<bool> {
        let Context { scene, control, .. } = context;
        let (stamps, _) = Sorter::scope(context, painters, &[frame], None, |sorter| sorter.stamps(frame, None))?;
        let stamps = Arc::new(stamps.ok_or(Error::Interrupted)?);
        let camera = scene.camera(frame);
        let mut changes_on_reaching = |frame| {
            self.backdrop.seek(frame);
            self.backdrop.take_changes(scene.camera(frame), scene.view())
        };
        let mut plan = self.planner.plan(stamps.clone(), camera, changes_on_reaching(frame));
        if let Some((compositor, backdrop)) = &mut self.engine {
            backdrop.seek(frame);
            plan.present = compositor.update(stamps, camera, &mut **backdrop, &|| control.cancels(None)).present;
            control.check()?;
        }

        let is_dropped = self.may_drop_next && self.planner.count(&plan).pixels.blitted > self.pixel_limit;
        self.may_drop_next = !is_dropped;
        if is_dropped {
            // The next update repairs from the last one that ran.
            changes_on_reaching(frame - 1);
        } else {
            self.planner.commit(&plan);
        }
        Ok(is_dropped)
    }
}
