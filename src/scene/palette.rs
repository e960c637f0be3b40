//! One walk over the model that finds every cell that a scene can show, and so its palette.

use super::{
    Scene,
    scenery::Scenery,
    sprites::{Art, Content, Properties, Property, Recording, Sheet, Sprite},
};
use crate::raster::{Cell, Palette, Transform};
use rustc_hash::FxHashSet;
use std::ptr;

impl Scene {
    /// All the colours that it can show, if they are few and none is mixed from others.
    pub(super) fn find_palette(&self) -> Option<Palette> {
        let mut walk = Walk::default();
        self.backdrop.iter().chain(&self.scenery).try_for_each(|scenery| walk.scenery(scenery))?;
        self.sprites.listed.iter().try_for_each(|sprite| walk.sprite(sprite))?;
        walk.recording(&self.sprites.recording)?;
        walk.cells.extend(self.sprites.fonts.iter().flat_map(|font| font.cells()));
        Palette::of(walk.cells, self.background)
    }
}

/// Each step gives `None` on meeting something that mixes colours.
#[derive(Default)]
struct Walk<'art> {
    /// In the order of the model, so that a scene's palette is the same on every run.
    cells: Vec<&'art Cell>,
    /// The addresses of the cells and animations met so far.
    seen: FxHashSet<*const ()>,
}

impl<'art> Walk<'art> {
    fn is_new<T>(&mut self, item: &T) -> bool {
        self.seen.insert(ptr::from_ref(item).cast())
    }

    fn cell(&mut self, sheet: &'art Sheet, number: u32) {
        let cell = &sheet.cells[number as usize];
        if self.is_new(cell) {
            self.cells.push(cell);
        }
    }

    fn scenery(&mut self, scenery: &'art Scenery) -> Option<()> {
        if scenery.motion.opacity.is_some() {
            return None;
        }
        for figure in scenery.tiles.figures() {
            keeps_colors(&figure.transform)?;
            self.cell(&figure.sheet, figure.cell);
        }
        Some(())
    }

    fn sprite(&mut self, sprite: &'art Sprite) -> Option<()> {
        if sprite.tracks.iter().any(|track| track.any(may_mix_colors)) {
            return None;
        }
        if let (Art::Cells(sheet), Content::Cells { cell, animation }) = (&sprite.setup.art, &sprite.content) {
            cell.values().for_each(|&cell| self.cell(sheet, cell));
            for number in animation.iter().flat_map(|cues| cues.values()).filter_map(|cue| cue.animation) {
                let animation = &sheet.animations[number as usize];
                if self.is_new(animation) {
                    animation.cells().for_each(|cell| self.cell(sheet, cell));
                }
            }
        }
        Some(())
    }

    fn recording(&mut self, recording: &'art Recording) -> Option<()> {
        recording.looks.iter().try_for_each(|look| keeps_colors(&look.properties.transform(None)))?;
        for row in &recording.rows {
            if let Art::Cells(sheet) = &recording.setup(row).art {
                self.cell(sheet, row.cell);
            }
        }
        Some(())
    }
}

fn keeps_colors(transform: &Transform) -> Option<()> {
    (!transform.mixes_colors()).then_some(())
}

/// Whether a track with this value may mix colours, on it or on the way to it. A fade to nothing does on the way.
fn may_mix_colors(property: Property) -> bool {
    let mut properties = Properties::DEFAULT;
    properties.set(property);
    let transform = properties.transform(None);
    transform.opacity == 0 || transform.mixes_colors()
}
