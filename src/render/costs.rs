//! Which sprites the drawn pixels went to.

use crate::pipeline::Frame;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cmp::Reverse;

/// The pixels drawn for one sprite or scenery tile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SpriteCost {
    /// What the report calls it.
    pub sprite: String,
    /// The summed areas of its rects in `draw`.
    pub drawn: u64,
}

#[derive(Default)]
pub(super) struct Costs(FxHashMap<(u32, u64), SpriteCost>);

impl Costs {
    pub fn add(&mut self, frame: &Frame) {
        for draw in &frame.update.draw {
            let stamp = &frame.update.stamps[draw.stamp];
            self.0
                .entry(stamp.key())
                .or_insert_with(|| SpriteCost { sprite: frame.name(stamp), drawn: 0 })
                .drawn += draw.rect.area();
        }
    }

    /// The sums by name, dearest first.
    pub fn ranked(all: impl IntoIterator<Item = Self>) -> Vec<SpriteCost> {
        let mut by_name = FxHashMap::<String, u64>::default();
        for SpriteCost { sprite, drawn } in all.into_iter().flat_map(|costs| costs.0.into_values()) {
            *by_name.entry(sprite).or_default() += drawn;
        }
        let mut ranked: Vec<_> =
            by_name.into_iter().map(|(sprite, drawn)| SpriteCost { sprite, drawn }).collect();
        ranked.sort_unstable_by(|a, b| (Reverse(a.drawn), &a.sprite).cmp(&(Reverse(b.drawn), &b.sprite)));
        ranked
    }
}
