//! What every run adds up, whatever it writes.

use super::{
    Overrun, SpriteCost, SpriteCosts,
    budget::{CULPRITS, judge_frame, overruns},
};
use crate::{
    Result,
    engine::{Counts, DisplayModel},
    lock,
    pipeline::{Metrics, Sink, Worker},
    report::Sums,
    scene::Budget,
};
use std::sync::{Arc, Mutex};

/// The outcome of a run that got to its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The counts, as in the report.
    pub sums: Sums,
    /// The frame other than frame 0 with the highest cost, and that cost.
    pub worst: Option<(u32, u64)>,
    /// The limits of the scene's budget that it went over.
    pub overruns: Vec<Overrun>,
    /// Dearest first. Empty unless [asked for](super::Render::count_by_sprite) or the budget has a total.
    pub sprites: Vec<SpriteCost>,
    /// Where the time went.
    pub metrics: Metrics,
}

#[derive(Default)]
struct SummaryState {
    sums: Sums,
    worst: Option<(u32, u64)>,
    overruns: Vec<Overrun>,
    /// One for each lane, so that they need not wait for each other.
    costs: Vec<Arc<Mutex<SpriteCosts>>>,
}

/// Clones share their sums.
#[derive(Clone)]
pub(super) struct SummarySink<'a> {
    budget: &'a Budget,
    display: DisplayModel,
    /// The number of the frame that has none before it.
    first: u32,
    by_sprite: bool,
    state: Arc<Mutex<SummaryState>>,
}

impl<'a> SummarySink<'a> {
    pub fn new(budget: &'a Budget, display: DisplayModel, first: u32, by_sprite: bool) -> Self {
        Self { budget, display, first, by_sprite, state: Arc::default() }
    }

    pub fn into_summary(self, metrics: Metrics) -> Summary {
        let SummaryState { sums, worst, mut overruns, costs } = std::mem::take(&mut *lock(&self.state));
        let mut sprites = SpriteCosts::default();
        costs.iter().for_each(|of_lane| sprites.add_all(&lock(of_lane)));
        let sprites = sprites.dearest_first();
        for total in overruns.iter_mut().filter(|overrun| overrun.block == "total") {
            total.sprites = sprites.iter().take(CULPRITS).cloned().collect();
        }
        Summary { sums, worst, overruns, sprites, metrics }
    }
}

impl<'a> Sink<'a> for SummarySink<'a> {
    type Part = (Counts, Vec<Overrun>);

    fn worker(&self) -> Worker<'a, Self::Part> {
        let budget = self.budget;
        let display = self.display.clone();
        let costs = self.by_sprite.then(Arc::<Mutex<SpriteCosts>>::default);
        lock(&self.state).costs.extend(costs.clone());
        Box::new(move |frame| {
            costs.iter().for_each(|costs| lock(costs).add_frame(frame));
            Ok((frame.update.counts, judge_frame(budget, &display, frame)))
        })
    }

    fn receive(&mut self, frame: u32, (totals, over): Self::Part) -> Result<()> {
        let state = &mut *lock(&self.state);
        state.sums.add(frame == self.first, totals);
        if frame > self.first && state.worst.is_none_or(|(_, cost)| totals.cost > cost) {
            state.worst = Some((frame, totals.cost));
        }
        let over_total = overruns("total", &self.budget.total, state.sums.totals, &self.display, frame);
        over.into_iter().chain(over_total).for_each(|overrun| overrun.add_to(&mut state.overruns));
        Ok(())
    }
}
