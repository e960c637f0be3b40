//! Turns stamps into rects, and remembers what each surface holds. It touches no pixel.

use super::{
    Counts, DisplayModel, Draw, Pixels, Stamp, Strategy,
    strategy::{self, Change},
};
use crate::geometry::{Point, Rect, RectIndex, Size};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How many surfaces the engine paints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Buffering {
    /// Paint straight onto the canvas.
    Single,
    /// Paint one offscreen buffer and copy from it.
    #[default]
    Double,
    /// Paint two offscreen buffers in turn.
    Triple,
}

/// The choices that change an engine's blits. None of them changes its pixels.
#[derive(Clone)]
pub struct Settings {
    /// How many surfaces it paints.
    pub buffering: Buffering,
    /// Which rects it repaints.
    pub strategy: Arc<dyn Strategy>,
    /// What the canvas charges for a rect.
    pub display: DisplayModel,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            buffering: Buffering::default(),
            strategy: Arc::new(strategy::Ronin),
            display: DisplayModel::default(),
        }
    }
}

/// The blits of one update.
pub(crate) struct Plan<'art> {
    pub stamps: Arc<Vec<Stamp<'art>>>,
    pub refresh: bool,
    pub erase: Vec<Rect>,
    pub draw: Vec<Draw>,
    /// For each erase, how many draws come before it.
    pub draws_before: Vec<usize>,
    pub present: Vec<Rect>,
    camera: Point,
    tiles: Vec<Rect>,
}

/// What a surface was last painted with.
#[derive(Clone, Default)]
struct Holding<'art> {
    /// `None` while its pixels are of no use.
    stamps: Option<Arc<Vec<Stamp<'art>>>>,
    /// Rects that have gone out of date since, whatever the sprites do.
    owed: Vec<Rect>,
}

pub(crate) struct Planner<'art> {
    pub settings: Settings,
    view: Size,
    camera: Point,
    canvas: Holding<'art>,
    /// The one whose turn it is comes first.
    buffers: Vec<Holding<'art>>,
}

impl<'art> Planner<'art> {
    pub fn new(view: Size, settings: Settings) -> Self {
        let buffers = vec![Holding::default(); if settings.buffering == Buffering::Triple { 2 } else { 1 }];
        Self { settings, view, camera: Point::default(), canvas: Holding::default(), buffers }
    }

    /// Makes the next update a refresh that takes nothing on the canvas for granted.
    pub fn forget_canvas(&mut self) {
        self.canvas = Holding::default();
    }

    /// Plans the way to `stamps`, which are in drawing order, given the backdrop's changed `tiles`.
    pub fn plan(&self, stamps: Arc<Vec<Stamp<'art>>>, camera: Point, tiles: Vec<Rect>) -> Plan<'art> {
        let Settings { buffering, strategy, display } = &self.settings;
        let refresh = self.canvas.stamps.is_none() || camera != self.camera;
        let (erase, draw, draws_before, present) = Default::default();
        let mut plan = Plan { stamps, refresh, erase, draw, draws_before, present, camera, tiles };
        let whole_view = || vec![self.view.rect()];
        let fitted = |mut rects| {
            display.fit(&mut rects, self.view);
            rects
        };

        let [repair, to_show] = [&self.buffers[0], &self.canvas].map(|holding| self.change(holding, &plan));
        let under_all = repair.as_ref().map_or(Some(whole_view()), |change| strategy.erase_under_all(change));
        let present = match &to_show {
            _ if *buffering == Buffering::Single => Vec::new(),
            None => whole_view(),
            Some(change) => fitted(strategy.damage(change)),
        };
        let (erase, (draw, draws_before)) = match (under_all, &repair) {
            (None, Some(change)) => {
                let same =
                    *buffering != Buffering::Single && to_show.is_some_and(|other| other.is_same_as(change));
                let erase = if same { present.clone() } else { fitted(strategy.damage(change)) };
                let draws = clipped_draws(&plan.stamps, &erase, self.view);
                (erase, draws)
            }
            (erase, _) => {
                let erase = fitted(erase.unwrap_or_default());
                let draw =
                    plan.stamps.iter().enumerate().map(|(stamp, whole)| Draw { stamp, rect: whole.bounds() });
                let draws = (draw.collect(), vec![0; erase.len()]);
                (erase, draws)
            }
        };
        (plan.erase, plan.draw, plan.draws_before, plan.present) = (erase, draw, draws_before, present);
        if *buffering == Buffering::Single {
            plan.draw.iter_mut().for_each(|draw| draw.rect = display.aligned(draw.rect, self.view));
        }
        plan
    }

    /// What takes the canvas to `plan`, unless that is a refresh.
    pub fn change_on_canvas<'a>(&'a self, plan: &'a Plan<'art>) -> Option<Change<'a>> {
        self.change(&self.canvas, plan)
    }

    /// Whether the canvas shows what the last update left there.
    pub fn knows_canvas(&self) -> bool {
        self.canvas.stamps.is_some()
    }

    fn change<'a>(&'a self, from: &'a Holding<'art>, to: &'a Plan<'art>) -> Option<Change<'a>> {
        Some(Change {
            before: from.stamps.as_deref().filter(|_| !to.refresh)?,
            after: &to.stamps,
            backdrop: [&from.owed[..], &to.tiles].concat(),
            view: self.view,
            buffering: self.settings.buffering,
            display: &self.settings.display,
        })
    }

    /// Notes that `plan` was carried out.
    pub fn commit(&mut self, plan: &Plan<'art>) {
        self.camera = plan.camera;
        self.canvas = Holding { stamps: Some(plan.stamps.clone()), owed: Vec::new() };
        self.buffers[0] = self.canvas.clone();
        for other in &mut self.buffers[1..] {
            other.owed.extend(&plan.tiles);
            other.stamps.take_if(|_| plan.refresh);
        }
        self.buffers.rotate_left(1);
    }

    /// Notes that `plan` stopped somewhere in its painting, so its buffer owes all that it might have touched.
    pub fn abandon(&mut self, plan: &Plan<'art>) {
        if plan.refresh {
            return self.forget_canvas();
        }
        self.canvas.owed.extend(&plan.tiles);
        self.buffers[1..].iter_mut().for_each(|other| other.owed.extend(&plan.tiles));
        self.buffers[0].owed.extend(plan.painted());
    }

    /// The counts of `plan` that need no pixels.
    pub fn count(&self, plan: &Plan) -> Counts {
        let area = |rects: &[Rect]| rects.iter().map(|rect| rect.area()).sum::<u64>();
        let (erased, presented) = (area(&plan.erase), area(&plan.present));
        let drawn: u64 = plan.draw.iter().map(|draw| draw.rect.area()).sum();
        let (screen, rects) = match self.settings.buffering {
            Buffering::Single => (erased + drawn, (plan.erase.len() + plan.draw.len()) as u64),
            _ => (presented, plan.present.len() as u64),
        };
        let blitted = erased + drawn + presented;
        let pixels = Pixels { erased, drawn, presented, blitted, screen, ..Pixels::default() };
        Counts { pixels, rects, cost: screen + rects * u64::from(self.settings.display.rect_cost) }
    }
}

impl Plan<'_> {
    /// Every rect that is erased or drawn.
    pub fn painted(&self) -> impl Iterator<Item = Rect> {
        self.erase.iter().copied().chain(self.draw.iter().map(|draw| draw.rect))
    }
}

/// For each rect of `damage` in turn, the parts of `stamps` in it; and how many draws come before each rect.
pub(super) fn clipped_draws(stamps: &[Stamp], damage: &[Rect], view: Size) -> (Vec<Draw>, Vec<usize>) {
    let (mut draws, mut draws_before) = (Vec::new(), Vec::with_capacity(damage.len()));
    if !damage.is_empty() {
        let index = RectIndex::of(view, stamps.iter().map(Stamp::bounds));
        for &rect in damage {
            let first = draws.len();
            index.overlapping(rect, |stamp, rect| draws.push(Draw { stamp, rect }));
            draws[first..].sort_unstable_by_key(|draw| draw.stamp);
            draws_before.push(first);
        }
    }
    (draws, draws_before)
}
