use super::{Backdrop, Buffering, Planner, Settings, Stamp, Update, buffers::Buffers, strategy::Repaint};
use crate::{
    geometry::{Point, Size},
    raster::{Format, Surface},
};
use std::sync::Arc;

/// The one update that every buffer mode, strategy and command runs.
pub(crate) struct Compositor<'art> {
    planner: Planner<'art>,
    buffers: Buffers,
}

impl<'art> Compositor<'art> {
    pub fn new(view: Size, format: &Format, settings: Settings) -> Self {
        Self { buffers: Buffers::new(view, format, settings.buffering), planner: Planner::new(view, settings) }
    }

    pub fn canvas(&self) -> &Surface {
        &self.buffers.canvas
    }

    /// Makes the next update like the first: a refresh in which every pixel counts as changed.
    pub fn start_over(&mut self) {
        self.planner.forget_canvas();
    }

    /// Brings the canvas to `stamps`, which are in drawing order. If `cancelled` turns true while painting, the
    /// update is dropped and the canvas of a buffered engine stays as it was.
    pub fn update(
        &mut self,
        stamps: Vec<Stamp<'art>>,
        camera: Point,
        backdrop: &mut dyn Backdrop,
        cancelled: &dyn Fn() -> bool,
    ) -> Update<'art> {
        let view = self.canvas().size();
        let first = !self.planner.knows_canvas();
        let mut plan = self.planner.plan(Arc::new(stamps), camera, backdrop.take_changes(camera, view));
        if !self.buffers.paint(&plan, camera, backdrop, cancelled) {
            self.planner.abandon(&plan);
            return Update::dropped();
        }

        let flicker = self.buffers.flicker(&plan, camera, backdrop);
        let Settings { buffering, strategy, display } = &self.planner.settings;
        let (changed, changed_rects) = if *buffering == Buffering::Single {
            self.buffers.present(plan.painting.rects())
        } else {
            let (old, new) = (&self.buffers.canvas, &self.buffers.painted[0]);
            let repaint =
                || Repaint { old, new, damage: &plan.present, display, change: self.planner.change_on_canvas(&plan) };
            if let Some(mut refined) = (!first).then(|| strategy.refine(&repaint())).flatten() {
                display.fit(&mut refined, view);
                plan.present = refined;
            }
            self.buffers.present(plan.present.iter().copied())
        };
        self.planner.commit(&plan);

        let mut counts = self.planner.count(&plan);
        (counts.pixels.changed, counts.pixels.flicker) = if first { (view.area(), 0) } else { (changed, flicker) };
        Update {
            refresh: plan.refresh,
            dropped: false,
            erase: plan.painting.erase,
            draw: plan.painting.draw,
            present: plan.present,
            changed: if first { vec![view.rect()] } else { changed_rects },
            stamps: plan.stamps,
            counts,
        }
    }
}
