//! Holds frames and runs to the scene's budget.

use super::{SpriteCost, SpriteCosts};
use crate::{
    engine::{Counts, DisplayModel},
    pipeline::Frame,
    scene::{Budget, Limits},
};
use serde::{Serialize, Serializer};
use std::fmt;

/// How many sprites an overrun names.
pub(super) const CULPRITS: usize = 5;

/// A limit of the budget that a run went over.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Overrun {
    /// The block of the budget: `frame`, `refresh` or `total`.
    pub block: &'static str,
    /// The name of the count.
    pub count: &'static str,
    /// What the budget allows.
    #[serde(serialize_with = "whole_if_it_is")]
    pub limit: f64,
    /// The count on the worst frame, or over the run.
    #[serde(serialize_with = "whole_if_it_is")]
    pub value: f64,
    /// The worst frame, or the one on which the total went over.
    pub frame: u32,
    /// The first frame that went over.
    pub first_frame: u32,
    /// How many frames went over; for a total, all from the first on.
    pub frames_over: u32,
    /// The sprites that took the most pixels to draw, on the worst frame or over the run.
    pub sprites: Vec<SpriteCost>,
}

/// Only milliseconds have fractions.
fn whole_if_it_is<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { serializer.serialize_i64(*number as i64) } else { serializer.serialize_f64(*number) }
}

/// The limits that `totals` pass.
pub(super) fn overruns(
    block: &'static str,
    limits: &Limits,
    totals: Counts,
    display: &DisplayModel,
    frame: u32,
) -> impl Iterator<Item = Overrun> {
    let value_of = move |count| match count {
        "bytes" => Some(display.bytes(totals.pixels.screen) as f64),
        "estimated_ms" => display.milliseconds(totals.cost),
        _ => totals.named().into_iter().find(|&(name, _)| name == count).map(|(_, value)| value as f64),
    };
    limits.iter().filter_map(move |&(count, limit)| {
        let value = value_of(count).filter(|&value| value > limit)?;
        Some(Overrun { block, count, limit, value, frame, first_frame: frame, frames_over: 1, sprites: Vec::new() })
    })
}

pub(super) fn judge_frame(budget: &Budget, display: &DisplayModel, frame: &Frame) -> Vec<Overrun> {
    let (block, limits) = match &budget.refresh {
        _ if frame.is_first() => return Vec::new(),
        Some(limits) if frame.update.refresh => ("refresh", limits),
        _ => ("frame", &budget.frame),
    };
    let mut over: Vec<Overrun> = overruns(block, limits, frame.update.counts, display, frame.number).collect();
    if !over.is_empty() {
        let mut costs = SpriteCosts::default();
        costs.add_frame(frame);
        let culprits: Vec<_> = costs.dearest_first().into_iter().take(CULPRITS).collect();
        over.iter_mut().for_each(|overrun| overrun.sprites.clone_from(&culprits));
    }
    over
}

impl Overrun {
    /// Adds an overrun of a later frame to a list that has one entry for each limit.
    pub(super) fn add_to(self, list: &mut Vec<Self>) {
        let Some(known) = list.iter_mut().find(|known| (known.block, known.count) == (self.block, self.count)) else {
            return list.push(self);
        };
        known.frames_over += 1;
        if self.value > known.value {
            let frame = if self.block == "total" { known.frame } else { self.frame };
            (known.value, known.frame, known.sprites) = (self.value, frame, self.sprites);
        }
    }
}

impl fmt::Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { block, count, limit, value, frame, first_frame, frames_over, sprites } = self;
        write!(f, "over budget: {block}.{count} allows {limit}, but ")?;
        match (*block, frames_over) {
            ("total", _) => write!(f, "the run has {value}, and went over on frame {frame}")?,
            (_, 1) => write!(f, "frame {frame} has {value}")?,
            _ => write!(f, "frame {frame} has {value} ({frames_over} frames are over, from frame {first_frame})")?,
        }
        let culprits: Vec<String> = sprites.iter().map(|cost| format!("{:?} ({})", cost.sprite, cost.drawn)).collect();
        if culprits.is_empty() { Ok(()) } else { write!(f, "; most pixels drawn: {}", culprits.join(", ")) }
    }
}
