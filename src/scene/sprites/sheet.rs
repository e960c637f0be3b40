//! Sheets: cells and animations, and which of them a scene can show.

use super::animation::{Animation, Clock, there_and_back};
use crate::{
    Result,
    input::{At, OneOrMany, unknown},
    raster::Cell,
    scene::format::{AnimationRepeat, AnimationSpec, CellRef},
};
use rustc_hash::FxHashMap;
use std::sync::{
    Arc, Once,
    atomic::{AtomicBool, Ordering},
};

pub(crate) struct Sheet {
    /// There is at least one, unless it is a tileset, which users cannot name.
    pub cells: Vec<Cell>,
    /// The names of atlas frames.
    pub cell_names: FxHashMap<String, u32>,
    pub animations: Vec<Animation>,
    animation_names: FxHashMap<String, u32>,
    /// The cells that the scene refers to. Only they have a say in its palette.
    used: Vec<AtomicBool>,
    used_animations: Vec<Once>,
}

impl Sheet {
    pub fn new(cells: Vec<Cell>) -> Self {
        let used = cells.iter().map(|_| AtomicBool::new(false)).collect();
        Self {
            cells,
            cell_names: FxHashMap::default(),
            animations: Vec::new(),
            animation_names: FxHashMap::default(),
            used,
            used_animations: Vec::new(),
        }
    }

    /// Adds an animation, which takes the name from any earlier one.
    pub fn add_animation(&mut self, name: String, animation: Animation) {
        self.animation_names.insert(name, self.animations.len() as u32);
        self.used_animations.push(Once::new());
        self.animations.push(animation);
    }

    pub fn define_animation(&mut self, name: &str, spec: &AnimationSpec, at: At) -> Result<()> {
        let (cells, count) = (at.key("cells"), spec.cells.len());
        cells.ensure(count > 0, "an animation needs at least one cell")?;
        let holds = match &spec.hold {
            None => vec![1; count],
            Some(OneOrMany::One(hold)) => vec![hold.0 as u64; count],
            Some(OneOrMany::Many(holds)) => holds.iter().map(|hold| hold.0 as u64).collect(),
        };
        at.key("hold").ensure(
            holds.len() == count,
            format_args!("expected a hold for each cell, so {count}, but found {}", holds.len()),
        )?;
        let step =
            |(index, (cell, hold))| Ok((self.find_cell(cell).map_err(|cause| cells.index(index).error(cause))?, hold));
        let mut steps = spec.cells.iter().zip(holds).enumerate().map(step).collect::<Result<Vec<_>>>()?;
        if spec.repeat == AnimationRepeat::Pingpong {
            there_and_back(&mut steps);
        }
        let animation = Animation::looping(steps, Clock::Frames);
        let period = animation.period();
        let animation = if spec.repeat == AnimationRepeat::Once { animation.stopping_at(period) } else { animation };
        self.add_animation(name.to_owned(), animation);
        Ok(())
    }

    #[inline]
    fn find_cell(&self, cell: &CellRef) -> Result<u32, String> {
        match cell {
            &CellRef::Number(number) if (number as usize) < self.cells.len() => Ok(number),
            CellRef::Number(number) => {
                Err(format!("there is no cell {number}; the sheet's last is {}", self.cells.len() - 1))
            }
            CellRef::Name(name) => self.cell_names.get(&**name).copied().ok_or_else(|| match self.cell_names.len() {
                0 => format!("{name:?} is not a cell number, and only the cells of an atlas have names"),
                _ => unknown("cell", name, self.cell_names.keys()),
            }),
        }
    }

    /// The number of a cell that the scene may show. The error is the cause.
    #[inline]
    pub fn use_cell(&self, cell: &CellRef) -> Result<u32, String> {
        self.find_cell(cell).inspect(|&number| self.mark_used(number))
    }

    /// The error is the cause.
    pub fn animation_number(&self, name: &str) -> Result<u32, String> {
        let names = &self.animation_names;
        names.get(name).copied().ok_or_else(|| unknown("animation", name, names.keys()))
    }

    /// The number of an animation that the scene may show. The error is the cause.
    pub fn use_animation(&self, name: &str) -> Result<u32, String> {
        let number = self.animation_number(name)?;
        let mark = || self.animations[number as usize].cells().for_each(|cell| self.mark_used(cell));
        self.used_animations[number as usize].call_once(mark);
        Ok(number)
    }

    pub fn mark_used(&self, cell: u32) {
        self.used[cell as usize].store(true, Ordering::Relaxed);
    }

    pub fn used_cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().zip(&self.used).filter(|(_, used)| used.load(Ordering::Relaxed)).map(|(cell, _)| cell)
    }

    /// What an animation shows `age` frames after its start.
    pub fn animated(&self, animation: u32, age: u32) -> &Cell {
        &self.cells[self.animations[animation as usize].cell(age) as usize]
    }
}

/// A scene's sheets, in the order of the file.
#[derive(Default)]
pub(crate) struct Sheets {
    pub all: Vec<Arc<Sheet>>,
    pub numbers: FxHashMap<String, usize>,
}

impl Sheets {
    /// The error is the cause.
    pub fn number(&self, name: &str) -> Result<usize, String> {
        self.numbers.get(name).copied().ok_or_else(|| unknown("sheet", name, self.numbers.keys()))
    }
}
