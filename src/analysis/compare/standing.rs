//! One row of a comparison.

use crate::{
    Result,
    analysis::{Timing, timing::dearest},
    engine::{Counts, DisplayModel},
    pipeline::{Sink, Worker},
    report::Sums,
};
use serde::{Serialize, Serializer};
use std::{fmt, num::NonZeroU32};

/// A strategy with a size of buffer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Setup {
    /// The strategy's name.
    pub strategy: String,
    /// The size of a partial buffer, in rows as wide as the view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buffer_rows: Option<NonZeroU32>,
}

impl Setup {
    pub(super) fn new(strategy: &str, buffer_rows: Option<NonZeroU32>) -> Self {
        Self { strategy: strategy.to_owned(), buffer_rows }
    }
}

/// As the flags that choose it.
impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--strategy {}", self.strategy)?;
        self.buffer_rows.map_or(Ok(()), |rows| write!(f, " --buffer-rows {rows}"))
    }
}

/// How one setup did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// Which.
    pub setup: Setup,
    /// The counts that its report would have.
    pub sums: Sums,
    /// The frame other than the first with the highest cost, and that cost.
    pub worst: Option<(u64, u64)>,
    /// If the display has a bus speed.
    pub timing: Option<Timing>,
    pub(super) display: DisplayModel,
}

impl Standing {
    /// Of the frames after the first.
    pub(super) fn cost(&self) -> u64 {
        self.sums.updates.cost
    }
}

/// The totals have the form of a report's.
impl Serialize for Standing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Worst {
            frame: u64,
            cost: u64,
        }
        #[derive(Serialize)]
        struct Entry<'a, Totals> {
            #[serde(flatten)]
            setup: &'a Setup,
            totals: Totals,
            updates: Totals,
            worst: Option<Worst>,
            #[serde(skip_serializing_if = "Option::is_none")]
            timing: Option<&'a Timing>,
        }
        let entry = Entry {
            setup: &self.setup,
            totals: self.sums.totals.on(&self.display),
            updates: self.sums.updates.on(&self.display),
            worst: self.worst.map(|(frame, cost)| Worst { frame, cost }),
            timing: self.timing.as_ref(),
        };
        entry.serialize(serializer)
    }
}

/// Gathers the counts of one setup's frames.
#[derive(Default)]
pub(super) struct StandingSums {
    sums: Sums,
    /// The number and the cost of each frame but the first.
    costs: Vec<(u64, u64)>,
}

impl StandingSums {
    pub fn add(&mut self, frame: u64, is_first: bool, counts: Counts) {
        self.sums.add(is_first, counts);
        if !is_first {
            self.costs.push((frame, counts.cost));
        }
    }

    pub fn into_standing(self, setup: Setup, display: &DisplayModel, fps: f64) -> Standing {
        let costs = self.costs.iter().copied();
        let timing = Timing::of(costs.clone(), display, fps);
        Standing { setup, sums: self.sums, worst: dearest(costs), timing, display: display.clone() }
    }
}

impl<'a> Sink<'a> for StandingSums {
    type Part = (bool, Counts);

    fn worker(&self) -> Worker<'a, Self::Part> {
        Box::new(|frame| Ok((frame.is_first(), frame.update.counts)))
    }

    fn receive(&mut self, frame: u32, (is_first, counts): Self::Part) -> Result<()> {
        self.add(frame.into(), is_first, counts);
        Ok(())
    }
}
