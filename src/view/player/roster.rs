use crate::{render::SpriteCost, view::text::legible};
use rustc_hash::FxHashMap;

/// The sprites of a run, numbered in the order in which they are first drawn.
#[derive(Default)]
pub(super) struct Roster {
    numbers: FxHashMap<String, usize>,
    pub sprites: Vec<SpriteCost>,
}

impl Roster {
    /// Counts `area` pixels drawn for a sprite, and returns its number.
    pub fn add(&mut self, name: String, area: u64) -> usize {
        let number = *self.numbers.entry(name).or_insert_with_key(|name| {
            self.sprites.push(SpriteCost { sprite: legible(name), drawn: 0 });
            self.sprites.len() - 1
        });
        self.sprites[number].drawn += area;
        number
    }
}
