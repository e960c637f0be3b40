//! Numbers the sprites of a scene and its trace, and finds them by id.

use crate::{
    input::{Cause, cause, unknown},
    scene::sprites::SpriteNumber,
};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Ids {
    /// By sprite.
    pub list: Vec<Box<str>>,
    numbers: FxHashMap<Box<str>, SpriteNumber>,
}

impl Ids {
    /// Gives the next number to `id`. Only a listed sprite can have taken it: a trace's lines for one id are one sprite.
    pub fn add(&mut self, id: Box<str>) -> Result<SpriteNumber, Cause> {
        let number = self.list.len() as SpriteNumber;
        if let Some(earlier) = self.numbers.insert(id.clone(), number) {
            return Err(cause!("the id {id:?} is already that of sprites[{earlier}]"));
        }
        self.list.push(id);
        Ok(number)
    }

    pub fn find(&self, id: &str) -> Option<SpriteNumber> {
        self.numbers.get(id).copied()
    }

    pub fn number(&self, id: &str) -> Result<SpriteNumber, Cause> {
        self.find(id).ok_or_else(|| unknown("sprite", id, &self.list))
    }
}
