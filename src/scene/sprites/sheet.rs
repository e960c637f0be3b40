//! Sheets: numbered cells, and the names and animations that pick among them.

use super::{Animation, NineSlice};
use crate::{
    input::{Cause, cause, unknown},
    raster::Cell,
};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Sheet {
    /// There is at least one, unless it is a tileset, which users cannot name.
    pub cells: Vec<Cell>,
    /// The names of atlas frames.
    pub cell_names: FxHashMap<String, u32>,
    /// By cell, or empty.
    pub pivots: Vec<Option<[i32; 2]>>,
    /// By cell, or empty.
    pub nine_slices: Vec<NineSlice>,
    pub animations: Vec<Animation>,
    /// With the cause, for one that cannot be played.
    animation_names: FxHashMap<String, Result<u32, Cause>>,
}

impl Sheet {
    pub fn new(cells: Vec<Cell>) -> Self {
        Self { cells, ..Self::default() }
    }

    /// Adds an animation, which takes the name from any earlier one.
    pub fn add_animation(&mut self, name: String, animation: Animation) {
        self.animation_names.insert(name, Ok(self.animations.len() as u32));
        self.animations.push(animation);
    }

    /// Takes the name in the same way, for an animation that is an error only if it is played.
    pub fn refuse_animation(&mut self, name: String, cause: Cause) {
        self.animation_names.insert(name, Err(cause));
    }

    /// The same number, if there is such a cell.
    #[inline]
    pub fn cell_numbered(&self, number: u32) -> Result<u32, Cause> {
        match (number as usize) < self.cells.len() {
            true => Ok(number),
            false => Err(cause!("there is no cell {number}; the sheet's last is {}", self.cells.len() - 1)),
        }
    }

    pub fn cell_named(&self, name: &str) -> Result<u32, Cause> {
        self.cell_names.get(name).copied().ok_or_else(|| match self.cell_names.len() {
            0 => cause!("{name:?} is not a cell number, and only the cells of an atlas have names"),
            _ => unknown("cell", name, self.cell_names.keys()),
        })
    }

    pub fn animation_number(&self, name: &str) -> Result<u32, Cause> {
        let names = &self.animation_names;
        names.get(name).cloned().unwrap_or_else(|| Err(unknown("animation", name, names.keys())))
    }

    /// In no set order.
    pub fn named_animations(&self) -> impl Iterator<Item = (&str, Result<&Animation, &Cause>)> {
        let animation = |&number: &u32| &self.animations[number as usize];
        self.animation_names.iter().map(move |(name, number)| (&**name, number.as_ref().map(animation)))
    }

    pub fn pivot(&self, cell: u32) -> Option<[i32; 2]> {
        self.pivots.get(cell as usize).copied().flatten()
    }

    /// The most stamps that a sprite makes of one cell.
    pub fn stamps_for_a_cell(&self) -> u64 {
        if self.nine_slices.is_empty() { 1 } else { 9 }
    }
}
