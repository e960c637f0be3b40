use super::{
    Backdrop, Buffering, Planner, Settings, Stamp, Update, buffers::Buffers, painting::Painting, plan::Plan, shortcut,
    strategy::Repaint,
};
use crate::{
    geometry::{Point, Size},
    raster::{Changes, Format, Surface},
};
use std::sync::Arc;

/// The one update that every buffer mode, strategy and command runs.
pub(crate) struct Compositor<'art> {
    planner: Planner<'art>,
    buffers: Buffers,
    /// Whether the canvas and its only buffer are known to show just the last stamps over the backdrop.
    is_exact: bool,
}

impl<'art> Compositor<'art> {
    pub fn new(view: Size, format: &Format, settings: Settings) -> Self {
        let buffers = Buffers::new(view, format, settings.buffering);
        Self { buffers, planner: Planner::new(view, settings), is_exact: false }
    }

    pub fn canvas(&self) -> &Surface {
        &self.buffers.canvas
    }

    /// Makes the next update like the first: a refresh in which every pixel counts as changed.
    pub fn start_over(&mut self) {
        self.planner.forget_canvas();
        self.forget_backdrop();
    }

    /// Has the next refresh erase the whole view, as the backdrop may have become another.
    pub fn forget_backdrop(&mut self) {
        self.buffers.forget_backdrop();
        self.is_exact = false;
    }

    /// Brings the canvas to `stamps`, which are in drawing order. If `cancelled` turns true before they are
    /// presented, the update is dropped and the canvas of a buffered engine stays as it was.
    pub fn update(
        &mut self,
        stamps: Arc<Vec<Stamp<'art>>>,
        camera: Point,
        backdrop: &mut dyn Backdrop,
        cancelled: &dyn Fn() -> bool,
    ) -> Update<'art> {
        let view = self.canvas().size();
        let mut plan = self.planner.plan(stamps, camera, backdrop.take_changes(camera, view));
        let (will_be_exact, shortcut) = self.look_for_shortcut(&plan);
        self.is_exact = false;
        let painted = self.buffers.paint(&plan, shortcut.as_ref(), backdrop, cancelled);
        if painted.is_some() && !plan.is_first {
            self.refine(&mut plan);
        }
        let Some(painted) = painted.filter(|_| !cancelled()) else {
            self.planner.abandon(&plan);
            return Update::dropped();
        };

        let mut counts = self.planner.count(&plan);
        // The meter follows the first update too, though nothing can flicker in it.
        let flicker = self.buffers.flicker(&plan, backdrop);
        counts.pixels.flicker = if plan.is_first { 0 } else { flicker };
        let on_screen = match (shortcut, self.planner.settings.buffering) {
            (Some(shortcut), _) => shortcut::in_bands(&shortcut.erase),
            (None, Buffering::Single) => plan.painting.rects().collect(),
            (None, Buffering::Double | Buffering::Triple) => plan.present.clone(),
        };
        let mut changes = self.buffers.present(&plan, painted, on_screen);
        if plan.is_first {
            changes = Changes { pixels: view.area(), in_view: vec![view.rect()], in_plane: None };
        }
        counts.pixels.changed = changes.pixels;
        self.planner.commit(&plan);
        self.is_exact = will_be_exact;
        Update {
            refresh: plan.refresh,
            dropped: false,
            erase: plan.painting.erase,
            draw: plan.painting.draw,
            present: plan.present,
            changed: changes.in_view,
            changed_in_plane: changes.in_plane,
            stamps: plan.stamps,
            counts,
        }
    }

    /// Whether the canvas will be exact after `plan`, and a quicker way there if there is one.
    fn look_for_shortcut(&self, plan: &Plan<'art>) -> (bool, Option<Painting>) {
        let settings = &self.planner.settings;
        if settings.buffering != Buffering::Double || settings.refiner().is_some() || !(self.is_exact || plan.refresh) {
            return (false, None);
        }
        let change = self.planner.change_on_canvas(plan);
        let is_whole = shortcut::repaints_all(plan, change.as_ref(), self.canvas().size().rect());
        let least = |change| shortcut::least_painting(&change, self.canvas().format());
        (is_whole, change.filter(|_| is_whole).and_then(least))
    }

    /// Lets the strategy choose again what to present, now that it can see the new frame.
    fn refine(&self, plan: &mut Plan<'art>) {
        let settings = &self.planner.settings;
        let Some(refiner) = settings.refiner() else { return };
        let flusher = settings.flusher(self.canvas().size());
        let refined = refiner.refine(&Repaint {
            old: &self.buffers.canvas,
            new: &self.buffers.painted[0],
            damage: &plan.present,
            display: &settings.display,
            change: self.planner.change_on_canvas(plan),
            flusher,
        });
        plan.present = flusher.flushes(refined);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::strategy,
        raster::{Cell, Placement, Transform},
    };

    const VIEW: Size = Size::new(320, 200);

    /// Says yes from its `patience`th call on.
    fn after(patience: u32) -> impl Fn() -> bool {
        let calls = std::cell::Cell::new(0);
        move || calls.replace(calls.get() + 1) >= patience
    }

    #[test]
    fn an_update_cancelled_at_any_point_leaves_the_canvas_whole_and_the_next_one_right() {
        // Each is large enough for the engine to ask after drawing it.
        let veils = [[255, 0, 0, 128], [0, 0, 255, 128]].map(|color| Cell::solid(Size::new(200, 170), color));
        let stamps = |step: i64| {
            let place = |(id, veil)| {
                let position = Point::new(step * 9 + id as i64 * 50, id as i64 * 20);
                Stamp::new(id, 0, Placement::new(veil, position, &Transform::IDENTITY, VIEW.rect()).unwrap())
            };
            Arc::new((0..).zip(&veils).map(place).collect::<Vec<_>>())
        };
        let new_engine = |settings| Compositor::new(VIEW, &Format::new(None), settings);
        let truth = [0, 1, 2, 3, 4].map(|step| {
            let mut engine = new_engine(Settings::default());
            engine.update(stamps(step), Point::default(), &mut [9; 3], &|| false);
            engine.canvas().to_image()
        });
        for buffering in [Buffering::Double, Buffering::Triple] {
            for strategy in strategy::all() {
                for patience in 0.. {
                    let mut engine =
                        new_engine(Settings { buffering, strategy: strategy.clone(), ..Settings::default() });
                    let mut show = |step: usize, patience| {
                        let update =
                            engine.update(stamps(step as i64), Point::default(), &mut [9; 3], &after(patience));
                        let shown = engine.canvas().to_image();
                        assert!(shown == truth[step - usize::from(update.dropped)], "{}", strategy.name());
                        update.dropped
                    };
                    let dropped = [(0, u32::MAX), (1, u32::MAX), (2, patience), (3, u32::MAX), (4, u32::MAX)];
                    if !dropped.map(|(step, patience)| show(step, patience))[2] {
                        assert!(patience > 1, "it was never cancelled in mid-paint");
                        break;
                    }
                }
            }
        }
    }

    #[test]
    fn a_cancelled_refresh_is_owed_but_does_not_count_as_a_change() {
        let mut engine = Compositor::new(VIEW, &Format::new(None), Settings::default());
        let mut pan = |x, cancelled| engine.update(Arc::default(), Point::new(x, 0), &mut [9; 3], &|| cancelled);
        pan(0, false);
        assert!(pan(1, true).dropped);
        let update = pan(0, false);
        assert_eq!((update.refresh, update.counts.pixels.changed), (true, 0));
    }
}
