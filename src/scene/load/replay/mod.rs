//! Plays a trace through in order of frames, so that each line has the values that it left out.

mod row_writer;
mod state;

use super::{ancestry::parents_first, fonts::Fonts, ids::Ids, layers::Layers, sheets::Sheets};
use crate::{
    Result,
    geometry::{Point, round},
    import::trace::Trace,
    input::{Locate, Location, cause},
    scene::{
        format::SpriteKey,
        sprites::{Art, RecordedRow, Recording, SceneSprite, SpriteNumber},
    },
};
use row_writer::{Memory, RowWriter};
use rustc_hash::FxHashSet;
use state::SpriteState;

/// A trace whose lines are in order of frame and then of sprite, as the rows of its recording will be.
pub(super) struct Replay {
    trace: Trace<SpriteKey>,
    /// By name, the sprite that has it as its id.
    numbers: Vec<SpriteNumber>,
}

impl Replay {
    /// Numbers the trace's sprites, and so orders their drawing, by their first lines.
    pub fn new(mut trace: Trace<SpriteKey>, ids: &mut Ids) -> Result<Self> {
        let mut numbers = vec![None; trace.name_count()];
        for line in &trace.lines {
            if numbers[line.id.number()].is_none() {
                numbers[line.id.number()] = Some(ids.add(trace.text(line.id).into()).at(trace.at(line, "id"))?);
            }
        }
        let numbers: Vec<SpriteNumber> = numbers.into_iter().map(Option::unwrap_or_default).collect();
        trace.lines.sort_by_key(|line| (line.frame, numbers[line.id.number()]));
        trace.cameras.sort_by_key(|&(frame, _)| frame);
        Ok(Self { trace, numbers })
    }

    /// Gives the recording, and a note for each key that was passed over.
    pub fn record(
        &self,
        sheets: &Sheets,
        layers: &Layers,
        ids: &Ids,
        listed: &[SceneSprite],
        fonts: &mut Fonts,
    ) -> Result<(Recording, Vec<String>)> {
        let trace = &self.trace;
        let mut recording = Recording::default();
        recording.rows.reserve_exact(trace.lines.len());
        let notes = trace.notes();
        let memory = Memory::new(trace.passed_over_keys());
        let mut writer = RowWriter { trace, sheets, layers, ids, fonts, recording, notes, memory };
        let mut sprites = vec![(SpriteState::new(), None); ids.list.len() - listed.len()];
        for line in &trace.lines {
            let number = self.numbers[line.id.number()];
            let (state, last) = &mut sprites[number as usize - listed.len()];
            state.take_in(line, trace);
            *last = Some(writer.add(line, number, state, *last)?);
        }
        let RowWriter { mut recording, notes, .. } = writer;
        self.check_parents(&recording, listed)?;
        recording.index_children();
        Ok((recording, notes))
    }

    /// Parents may change from frame to frame, and a chain may pass through listed sprites.
    fn check_parents(&self, recording: &Recording, listed: &[SceneSprite]) -> Result<()> {
        if recording.setups.iter().all(|setup| setup.parent.is_none()) {
            return Ok(());
        }
        let recorded_ancestor = |place: usize| {
            let row = &recording.rows[place];
            let mut ancestor = recording.setup(row).parent?;
            let mut generations = 1;
            while let Some(sprite) = listed.get(ancestor as usize) {
                ancestor = sprite.setup.parent?;
                generations += 1;
            }
            Some((recording.place(ancestor, row.frame)?, generations))
        };
        let Err((place, fault)) = parents_first(recording.rows.len(), recorded_ancestor) else { return Ok(()) };
        let line = &self.trace.lines[place];
        Err(self.trace.at(line, "parent").blame(cause!("on frame {}, {fault}", line.frame)))
    }

    /// Fails if a sprite has nothing to show, unless it is among those that have another use.
    pub fn check_art(&self, recording: &Recording, is_used: &FxHashSet<SpriteNumber>) -> Result<()> {
        let is_idle =
            |row: &RecordedRow| matches!(recording.setup(row).art, Art::Nothing) && !is_used.contains(&row.sprite);
        let Some(line) = recording.rows.iter().position(is_idle).map(|place| &self.trace.lines[place]) else {
            return Ok(());
        };
        let id = self.trace.text(line.id);
        Err(self.trace.at(line, "sheet").blame(cause!("the first line of {id:?} needs a \"sheet\" or a \"text\"")))
    }

    /// By rising frame, where the trace puts the camera.
    pub fn camera_moves(&self) -> Vec<(u32, Point)> {
        self.trace.cameras.iter().map(|&(frame, [x, y])| (frame, Point::new(round(x), round(y)))).collect()
    }
}
