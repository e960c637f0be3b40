//! Turns stamps into rects, and remembers what each surface holds. It touches no pixel.

use super::{Buffering, Counts, Pixels, Settings, Stamp, painting::Painting, strategy::Change};
use crate::geometry::{Point, Rect, Size, total_area};
use std::sync::Arc;

/// The blits of one update.
pub(crate) struct Plan<'art> {
    pub stamps: Arc<Vec<Stamp<'art>>>,
    pub refresh: bool,
    /// Whether it takes nothing on the canvas for granted, and so changes every pixel.
    pub is_first: bool,
    pub painting: Painting,
    pub present: Vec<Rect>,
    pub camera: Point,
    /// How far that is from where the canvas was.
    pub moved: Point,
    pub backdrop_changes: Vec<Rect>,
}

/// What a surface was last painted with.
#[derive(Clone, Default)]
struct LastPainted<'art> {
    /// `None` while its pixels are of no use.
    stamps: Option<Arc<Vec<Stamp<'art>>>>,
    /// Rects that have gone out of date since, whatever the sprites do.
    owed: Vec<Rect>,
}

pub(crate) struct Planner<'art> {
    pub settings: Settings,
    view: Size,
    camera: Point,
    /// Whether a refresh was cancelled, which leaves no buffer fit to repair.
    owes_refresh: bool,
    canvas: LastPainted<'art>,
    /// The one whose turn it is comes first.
    buffers: Vec<LastPainted<'art>>,
}

impl<'art> Planner<'art> {
    pub fn new(view: Size, settings: Settings) -> Self {
        let buffers = vec![LastPainted::default(); settings.buffering.turns()];
        Self { settings, view, camera: Point::default(), owes_refresh: false, canvas: LastPainted::default(), buffers }
    }

    /// Makes the next update a refresh that takes nothing on the canvas for granted.
    pub fn forget_canvas(&mut self) {
        self.canvas = LastPainted::default();
    }

    /// Plans the way to `stamps`, which are in drawing order, given where the backdrop has changed.
    pub fn plan(&self, stamps: Arc<Vec<Stamp<'art>>>, camera: Point, backdrop_changes: Vec<Rect>) -> Plan<'art> {
        let Settings { buffering, strategy, display, .. } = &self.settings;
        let refresh = !self.knows_canvas() || self.owes_refresh || camera != self.camera;
        let change_from = |contents| self.change(contents, &stamps, &backdrop_changes).filter(|_| !refresh);

        let to_canvas = change_from(&self.canvas);
        let present = match &to_canvas {
            _ if *buffering == Buffering::Single => None,
            None => Some(self.fitted(vec![self.view.rect()])),
            Some(change) => Some(self.fitted(strategy.damage(change))),
        };
        let mut painting = match change_from(&self.buffers[0]) {
            None => Painting::whole_sprites(self.fitted(vec![self.view.rect()]), &stamps),
            Some(repair) => {
                // With one offscreen buffer the two changes are the same, and so is their damage.
                let known = present.as_ref().filter(|_| to_canvas.is_some_and(|change| change.is_same_as(&repair)));
                self.repaint(&repair, known)
            }
        };
        if *buffering == Buffering::Single {
            painting.draw.iter_mut().for_each(|draw| draw.rect = display.aligned(draw.rect, self.view));
        }
        let moved = camera - self.camera;
        let present = present.unwrap_or_default();
        Plan { stamps, refresh, is_first: !self.knows_canvas(), painting, present, camera, moved, backdrop_changes }
    }

    fn repaint(&self, change: &Change, known_damage: Option<&Vec<Rect>>) -> Painting {
        let strategy = &self.settings.strategy;
        if let Some(erase) = strategy.erase_under_all(change) {
            return Painting::whole_sprites(self.fitted(erase), change.after);
        }
        let damage = known_damage.cloned().unwrap_or_else(|| self.fitted(strategy.damage(change)));
        Painting::clipped_sprites(damage, change.after, self.view)
    }

    fn fitted(&self, rects: Vec<Rect>) -> Vec<Rect> {
        self.settings.flusher(self.view).flushes(rects)
    }

    /// What takes the canvas to `plan`, unless that is a refresh.
    pub fn change_on_canvas<'a>(&'a self, plan: &'a Plan<'art>) -> Option<Change<'a>> {
        self.change(&self.canvas, &plan.stamps, &plan.backdrop_changes).filter(|_| !plan.refresh)
    }

    /// Whether the canvas shows what the last update left there.
    fn knows_canvas(&self) -> bool {
        self.canvas.stamps.is_some()
    }

    fn change<'a>(
        &'a self,
        from: &'a LastPainted<'art>,
        after: &'a [Stamp<'art>],
        backdrop_changes: &[Rect],
    ) -> Option<Change<'a>> {
        Some(Change {
            before: from.stamps.as_deref()?,
            after,
            backdrop: [&from.owed[..], backdrop_changes].concat(),
            view: self.view,
            buffering: self.settings.buffering,
            display: &self.settings.display,
        })
    }

    /// Notes that `plan` was carried out.
    pub fn commit(&mut self, plan: &Plan<'art>) {
        self.camera = plan.camera;
        self.owes_refresh = false;
        self.canvas = LastPainted { stamps: Some(plan.stamps.clone()), owed: Vec::new() };
        self.buffers[0] = self.canvas.clone();
        for other in &mut self.buffers[1..] {
            other.owed.extend(&plan.backdrop_changes);
            other.stamps.take_if(|_| plan.refresh);
        }
        self.buffers.rotate_left(1);
    }

    /// Notes that `plan` stopped somewhere in its painting, so its buffer owes all that it might have touched.
    pub fn abandon(&mut self, plan: &Plan<'art>) {
        self.owes_refresh = plan.refresh;
        self.canvas.owed.extend(&plan.backdrop_changes);
        self.buffers[1..].iter_mut().for_each(|other| other.owed.extend(&plan.backdrop_changes));
        self.buffers[0].owed.extend(plan.painting.rects());
    }

    /// The counts of `plan` that need no pixels.
    pub fn count(&self, plan: &Plan) -> Counts {
        let erased = total_area(&plan.painting.erase);
        let presented = total_area(&plan.present);
        let drawn = total_area(plan.painting.draw.iter().map(|draw| draw.rect));
        let (screen, rects) = match self.settings.buffering {
            Buffering::Single => (erased + drawn, (plan.painting.erase.len() + plan.painting.draw.len()) as u64),
            _ => (presented, plan.present.len() as u64),
        };
        let blitted = erased + drawn + presented;
        let pixels = Pixels { erased, drawn, presented, blitted, screen, ..Pixels::default() };
        let cost = self.settings.display.cost_of(screen, rects);
        Counts { pixels, rects, cost, refreshes: plan.refresh.into(), dropped: 0 }
    }
}
