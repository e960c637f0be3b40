//! How long a display's bus takes over the frames of a run.

use crate::engine::DisplayModel;
use serde::Serialize;

/// The time of the frames after the first, on the bus alone. It is arithmetic, not a measurement.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// Milliseconds for a frame, those that send nothing included.
    pub mean_ms: f64,
    /// Milliseconds for the slowest frame.
    pub worst_ms: f64,
    /// Which frame that is.
    pub worst_frame: u64,
    /// The frames a second that the bus allows at the mean, unless nothing is sent.
    pub bus_fps: Option<f64>,
    /// The run's own frames a second.
    pub fps: f64,
    /// The frames that take longer than that rate leaves them.
    pub late_frames: Vec<u64>,
}

impl Timing {
    /// From the number and the cost of each frame, if there is any and the display has a bus speed.
    pub(crate) fn of(
        costs: impl Iterator<Item = (u64, u64)> + Clone,
        display: &DisplayModel,
        fps: f64,
    ) -> Option<Self> {
        let (worst_frame, worst_cost) = dearest(costs.clone())?;
        let total_ms = display.milliseconds(costs.clone().map(|(_, cost)| cost).sum())?;
        let mean_ms = total_ms / costs.clone().count() as f64;
        let is_late = |cost| display.milliseconds(cost).is_some_and(|ms| ms * fps > 1e3);
        Some(Self {
            mean_ms: to_thousandths(mean_ms),
            worst_ms: display.milliseconds(worst_cost)?,
            worst_frame,
            bus_fps: (mean_ms > 0.0).then(|| to_thousandths(1e3 / mean_ms)),
            fps,
            late_frames: costs.filter(|&(_, cost)| is_late(cost)).map(|(frame, _)| frame).collect(),
        })
    }
}

/// The first of the frames with the highest cost.
pub(super) fn dearest(costs: impl Iterator<Item = (u64, u64)>) -> Option<(u64, u64)> {
    costs.min_by_key(|&(_, cost)| std::cmp::Reverse(cost))
}

pub(super) fn to_thousandths(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
