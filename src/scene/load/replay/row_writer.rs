//! Turns each line of a trace into a row, looking up only what has changed since its sprite's last.

use super::state::{SetupNames, SpriteState};
use crate::{
    Result,
    import::trace::{Name, Trace, TraceLine},
    input::{Cause, Locate},
    scene::{
        format::SpriteKey,
        load::{
            art::{self, check_anchor, check_pivot},
            fonts::{Fonts, tidy_text},
            ids::Ids,
            layers::Layers,
            sheets::Sheets,
        },
        sprites::{Anchor, Art, Look, RecordedRow, Recording, Sheet, SpriteNumber, SpriteSetup, check_scale},
    },
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) struct RowWriter<'a, 'f> {
    pub trace: &'a Trace<SpriteKey>,
    pub sheets: &'a Sheets,
    pub layers: &'a Layers,
    pub ids: &'a Ids,
    pub fonts: &'a mut Fonts<'f>,
    pub recording: Recording,
    pub notes: Vec<String>,
    pub memory: Memory,
}

/// What need be looked up, or said, only once.
#[derive(Default)]
pub(super) struct Memory {
    cells: FxHashMap<(*const Sheet, Name), u32>,
    animations: FxHashMap<(*const Sheet, Name), u32>,
    texts: FxHashMap<Name, u32>,
    /// A bit for each key that has a note.
    noted: u64,
}

impl Memory {
    pub fn new(noted: u64) -> Self {
        Self { noted, ..Self::default() }
    }
}

/// What was recorded for a sprite's last line.
#[derive(Clone, Copy)]
pub(super) struct Last {
    frame: u32,
    names: SetupNames,
    text: Option<Name>,
    setup: u32,
    look: u32,
}

impl RowWriter<'_, '_> {
    /// `state` has taken in `line`.
    pub fn add(
        &mut self,
        line: &TraceLine,
        sprite: SpriteNumber,
        state: &SpriteState,
        last: Option<Last>,
    ) -> Result<Last> {
        let trace = self.trace;
        let frame = line.frame;
        let is_first = last.is_none_or(|last| last.frame != frame);
        Cause::unless(is_first, format_args!("{:?} already has a line for frame {frame}", trace.text(line.id)))
            .at(trace.at(line, "id"))?;

        let last = last.filter(|last| last.names == state.setup);
        let setup = last.map_or_else(|| self.add_setup(line, &state.setup), |last| Ok(last.setup))?;
        let look = match last.map(|last| (last, &self.recording.looks[last.look as usize])) {
            Some((last, look)) if last.text == state.text && look.properties == state.properties => last.look,
            _ => self.add_look(line, state, setup, last)?,
        };
        let cell = self.cell(line, state, setup)?;
        self.note_meaningless_keys(line, setup);
        self.recording.rows.push(RecordedRow { frame, sprite, look, cell, position: state.position });
        Ok(Last { frame, names: state.setup, text: state.text, setup, look })
    }

    fn add_setup(&mut self, line: &TraceLine, names: &SetupNames) -> Result<u32> {
        let trace = self.trace;
        let text = |name: Option<Name>| name.map(|name| trace.text(name));
        let sheet = text(names.sheet).map(|name| self.sheets.number(name)).transpose().at(trace.at(line, "sheet"))?;
        let art = art::art(self.sheets, sheet, names.has_text, names.align, names.wrap).at(trace.at(line, "sheet"))?;
        let parent = text(names.parent).and_then(|id| self.parent(line, id));
        let layer = self.layers.sprite_layer(text(names.layer), parent.is_some()).at(trace.at(line, "layer"))?;
        check_anchor(names.anchor, &art).at(trace.at(line, "anchor"))?;
        self.recording.setups.push(SpriteSetup { art, anchor: names.anchor, layer, parent });
        Ok(self.recording.setups.len() as u32 - 1)
    }

    /// A game may log a `parent` of its own, such as a room, so one that is no sprite is no error.
    fn parent(&mut self, line: &TraceLine, id: &str) -> Option<SpriteNumber> {
        let number = self.ids.find(id);
        if number.is_none() && self.memory.noted & SpriteKey::Parent.bit() == 0 {
            self.memory.noted |= SpriteKey::Parent.bit();
            let cause = self.ids.number(id).err()?;
            self.notes.push(self.trace.note(line, "parent", &format!(": {cause}")));
        }
        number
    }

    /// `last` is given if it had the same setup.
    fn add_look(&mut self, line: &TraceLine, state: &SpriteState, setup: u32, last: Option<Last>) -> Result<u32> {
        let trace = self.trace;
        let properties = state.properties;
        properties.scales().into_iter().try_for_each(check_scale).at(trace.at(line, "scale"))?;
        let mut text = None;
        if let (Art::Text(style), Some(name)) = (&self.recording.setups[setup as usize].art, state.text) {
            let font = style.font;
            let number = self.text_number(name).at(trace.at(line, "text"))?;
            let has_number = properties.number.is_some();
            let before = last.map(|last| &self.recording.looks[last.look as usize]);
            if before.is_none_or(|look| look.text != Some(number) || look.properties.number.is_some() != has_number) {
                let shown = &self.recording.texts[number as usize];
                self.fonts.admit_text(font, shown, has_number).at(trace.at(line, "text"))?;
            }
            if let Some(number) = properties.number {
                self.fonts.admit_number(font, number).at(trace.at(line, "number"))?;
            }
            text = Some(number);
        }
        self.recording.looks.push(Look { setup, text, properties });
        Ok(self.recording.looks.len() as u32 - 1)
    }

    fn text_number(&mut self, name: Name) -> Result<u32, Cause> {
        remembered(&mut self.memory.texts, name, || {
            self.recording.texts.push(tidy_text(self.trace.text(name))?);
            Ok(self.recording.texts.len() as u32 - 1)
        })
    }

    fn cell(&mut self, line: &TraceLine, state: &SpriteState, setup: u32) -> Result<u32> {
        let trace = self.trace;
        let setup = &self.recording.setups[setup as usize];
        let Art::Cells(sheet) = &setup.art else { return Ok(0) };
        let cell = match (state.animation, state.cell_name) {
            (Some((name, began)), _) => {
                let find = || sheet.animation_number(trace.text(name));
                let number = remembered(&mut self.memory.animations, (Arc::as_ptr(sheet), name), find);
                sheet.animations[number.at(trace.at(line, "animation"))? as usize].cell(line.frame - began)
            }
            (None, Some(name)) => {
                let find = || sheet.cell_named(trace.text(name));
                remembered(&mut self.memory.cells, (Arc::as_ptr(sheet), name), find).at(trace.at(line, "cell"))?
            }
            (None, None) => sheet.cell_numbered(state.cell).at(trace.at(line, "cell"))?,
        };
        if setup.anchor == Some(Anchor::Pivot) {
            check_pivot(sheet, cell).at(trace.at(line, "anchor"))?;
        }
        Ok(cell)
    }

    /// A game may well log a `width` or a `text` of its own, so in a trace such a key is no error.
    fn note_meaningless_keys(&mut self, line: &TraceLine, setup: u32) {
        let meaningless = art::meaningless_keys(&self.recording.setups[setup as usize].art);
        if let keys @ 1.. = line.keys & meaningless & !self.memory.noted {
            self.memory.noted |= keys;
            let note = |(key, need)| self.trace.note(line, key, &format!(", since it needs {need}"));
            self.notes.extend(art::needs(keys).map(note));
        }
    }
}

fn remembered<K: std::hash::Hash + Eq>(
    memory: &mut FxHashMap<K, u32>,
    key: K,
    find: impl FnOnce() -> Result<u32, Cause>,
) -> Result<u32, Cause> {
    match memory.get(&key) {
        Some(&number) => Ok(number),
        None => find().inspect(|&number| _ = memory.insert(key, number)),
    }
}
