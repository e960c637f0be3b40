//! Which sprites the drawn pixels went to.

use crate::pipeline::Frame;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cmp::Reverse;

/// The pixels drawn for one sprite or scenery tile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SpriteCost {
    /// What the report calls it.
    pub sprite: String,
    /// The summed areas of its rects in `draw`.
    pub drawn: u64,
}

/// Sums by name, which all the repeats of a tile share. Sprites are numbered in the order in which they are met.
#[derive(Default)]
pub(crate) struct SpriteCosts {
    numbers: FxHashMap<String, usize>,
    costs: Vec<SpriteCost>,
}

impl SpriteCosts {
    /// Counts `drawn` pixels for a sprite, and returns its number.
    pub fn add(&mut self, sprite: &str, drawn: u64) -> usize {
        let number = self.numbers.get(sprite).copied().unwrap_or_else(|| {
            self.numbers.insert(sprite.to_owned(), self.costs.len());
            self.costs.push(SpriteCost { sprite: sprite.to_owned(), drawn: 0 });
            self.costs.len() - 1
        });
        self.costs[number].drawn += drawn;
        number
    }

    pub fn add_frame(&mut self, frame: &Frame) {
        let mut name = String::new();
        for draw in &frame.update.draw {
            name.clear();
            frame.write_owner(draw, &mut name);
            self.add(&name, draw.rect.area());
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        for cost in &other.costs {
            self.add(&cost.sprite, cost.drawn);
        }
    }

    pub fn by_number(self) -> Vec<SpriteCost> {
        self.costs
    }

    pub fn dearest_first(mut self) -> Vec<SpriteCost> {
        self.costs.sort_unstable_by(|a, b| (Reverse(a.drawn), &a.sprite).cmp(&(Reverse(b.drawn), &b.sprite)));
        self.costs
    }
}
