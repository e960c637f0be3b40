use crate::engine::{Counts, DisplayModel};
use serde::Serialize;

impl Counts {
    /// The same, with the estimates of a display that has a bus speed.
    pub(crate) fn on(self, display: &DisplayModel) -> impl Serialize + use<> {
        #[derive(Serialize)]
        struct Estimated {
            #[serde(flatten)]
            counts: Counts,
            #[serde(flatten)]
            estimate: Option<Estimate>,
        }
        Estimated { counts: self, estimate: Estimate::of(self, display) }
    }
}

/// What a display's bus would carry.
#[derive(Serialize)]
pub(super) struct Estimate {
    pub bytes: u64,
    pub estimated_ms: f64,
}

impl Estimate {
    pub fn of(counts: Counts, display: &DisplayModel) -> Option<Self> {
        Some(Self { bytes: display.bytes(counts.pixels.screen), estimated_ms: display.milliseconds(counts.cost)? })
    }
}

/// The counts of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sums {
    /// How many frames it had.
    pub frames: u32,
    /// Over all of them.
    pub totals: Counts,
    /// Over all but frame 0, which every engine paints whole.
    pub updates: Counts,
}

impl Sums {
    pub(crate) fn add(&mut self, is_first: bool, totals: Counts) {
        self.frames += 1;
        self.totals += totals;
        if !is_first {
            self.updates += totals;
        }
    }
}
