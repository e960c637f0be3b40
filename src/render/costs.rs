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

/// By name, which all the repeats of a tile share.
#[derive(Default)]
pub(super) struct Costs(FxHashMap<String, u64>);

impl Costs {
    pub fn add(&mut self, frame: &Frame) {
        let mut name = String::new();
        for draw in &frame.update.draw {
            name.clear();
            frame.write_name(&frame.update.stamps[draw.stamp], &mut name);
            match self.0.get_mut(&name) {
                Some(drawn) => *drawn += draw.rect.area(),
                None => _ = self.0.insert(name.clone(), draw.rect.area()),
            }
        }
    }

    /// The sums, dearest first.
    pub fn ranked(all: impl IntoIterator<Item = Self>) -> Vec<SpriteCost> {
        let mut by_name = FxHashMap::<String, u64>::default();
        for (sprite, drawn) in all.into_iter().flat_map(|costs| costs.0) {
            *by_name.entry(sprite).or_default() += drawn;
        }
        let mut ranked: Vec<_> = by_name.into_iter().map(|(sprite, drawn)| SpriteCost { sprite, drawn }).collect();
        ranked.sort_unstable_by(|a, b| (Reverse(a.drawn), &a.sprite).cmp(&(Reverse(b.drawn), &b.sprite)));
        ranked
    }
}
