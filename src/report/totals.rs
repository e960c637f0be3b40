use crate::engine::{Counts, DisplayModel, Pixels, Update};
use serde::{Serialize, Serializer};
use std::ops::AddAssign;

/// The counts of one frame, or of many added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Pixels, rects and cost.
    pub counts: Counts,
    /// Frames that repainted the whole view.
    pub refreshes: u64,
    /// Frames that missed their deadline.
    pub dropped: u64,
}

impl Totals {
    /// Every count by the name that reports and budgets give it.
    pub fn named(&self) -> [(&'static str, u64); 11] {
        let Counts { pixels, rects, cost } = self.counts;
        let Pixels { erased, drawn, presented, blitted, screen, changed, flicker } = pixels;
        [
            ("erased", erased),
            ("drawn", drawn),
            ("presented", presented),
            ("blitted", blitted),
            ("screen", screen),
            ("changed", changed),
            ("flicker", flicker),
            ("cost", cost),
            ("rects", rects),
            ("refreshes", self.refreshes),
            ("dropped", self.dropped),
        ]
    }

    /// The same, with the estimates of a display that has a bus speed.
    pub(crate) fn on(&self, display: &DisplayModel) -> impl Serialize + use<> {
        #[derive(Serialize)]
        struct Estimated {
            #[serde(flatten)]
            totals: Totals,
            #[serde(flatten)]
            estimate: Option<Estimate>,
        }
        Estimated { totals: *self, estimate: Estimate::of(self.counts, display) }
    }
}

impl From<&Update<'_>> for Totals {
    fn from(update: &Update) -> Self {
        Self { counts: update.counts, refreshes: update.refresh.into(), dropped: update.dropped.into() }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.counts += other.counts;
        self.refreshes += other.refreshes;
        self.dropped += other.dropped;
    }
}

impl Serialize for Totals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.named())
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
        let (bytes, microseconds) = display.estimate(counts.pixels.screen, counts.cost)?;
        Some(Self { bytes, estimated_ms: microseconds as f64 / 1e3 })
    }
}

/// The counts of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    /// How many frames it had.
    pub frames: u32,
    /// Over all of them.
    pub totals: Totals,
    /// Over all but frame 0, which every engine paints whole.
    pub updates: Totals,
}

impl Sums {
    pub(crate) fn add(&mut self, frame: u32, totals: Totals) {
        self.frames += 1;
        self.totals += totals;
        if frame > 0 {
            self.updates += totals;
        }
    }
}
