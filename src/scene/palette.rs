//! One walk over the model that finds all the art that a scene can show, and so its palette.
//!
//! Of scenery it takes only what the camera comes to, since a large map has many colours that one run never meets.

use super::{
    Scene,
    scenery::Scenery,
    sprites::{Animation, Art, Content, Properties, Property, Recording, SceneSprite, Sheet},
};
use crate::{
    geometry::{Point, Rect, Size},
    raster::{Cell, Palette, Transform},
};
use rustc_hash::FxHashSet;
use std::ptr;

/// Following the camera through more frames than this would take longer than a short shard of them.
const MOST_FRAMES: u32 = 1 << 17;

impl Scene {
    /// All the colours that it can show, if they are few and none is mixed from others.
    pub(super) fn find_palette(&self) -> Option<Palette> {
        let mut walk = Walk::default();
        let cameras = self.camera_range();
        self.backdrop.iter().chain(&self.scenery).try_for_each(|scenery| walk.scenery(scenery, cameras, self.size))?;
        self.sprites.listed.iter().try_for_each(|sprite| walk.sprite(sprite))?;
        walk.recording(&self.sprites.recording)?;
        self.sprites.fonts.iter().flat_map(|font| font.cells()).for_each(|cell| walk.part(cell, cell.size().rect()));
        Palette::of_parts(walk.parts, self.background)
    }

    /// The least and the greatest x and y of the view's top-left.
    pub(super) fn camera_range(&self) -> Option<[Point; 2]> {
        *self.camera_range.get_or_init(|| {
            let frames = if self.frames <= MOST_FRAMES { 0..self.frames } else { 0..0 };
            let cameras = frames.map(|frame| [self.camera.on(frame, self.size, &self.sprites); 2]);
            cameras.reduce(|[min, max], [next, _]| [min.min_each(next), max.max_each(next)])
        })
    }
}

/// Each step gives `None` on meeting something that mixes colours.
#[derive(Default)]
struct Walk<'art> {
    /// In the order of the model, so that a scene's palette is the same on every run.
    parts: Vec<(&'art Cell, Rect)>,
    seen_parts: FxHashSet<(*const Cell, Rect)>,
    seen_animations: FxHashSet<*const Animation>,
}

impl<'art> Walk<'art> {
    fn part(&mut self, cell: &'art Cell, rect: Rect) {
        if self.seen_parts.insert((ptr::from_ref(cell), rect)) {
            self.parts.push((cell, rect));
        }
    }

    fn cell(&mut self, sheet: &'art Sheet, number: u32) {
        let cell = &sheet.cells[number as usize];
        self.part(cell, cell.size().rect());
    }

    fn scenery(&mut self, scenery: &'art Scenery, cameras: Option<[Point; 2]>, view: Size) -> Option<()> {
        if scenery.motion.opacity.is_some() {
            return None;
        }
        for (figure, shown) in scenery.shown(cameras, view) {
            let Some(placed) = figure.place(Point::default(), u8::MAX, shown) else { continue };
            keeps_colors(&figure.transform)?;
            self.part(placed.cell(), placed.part_of_cell(placed.bounds()));
        }
        Some(())
    }

    fn sprite(&mut self, sprite: &'art SceneSprite) -> Option<()> {
        if sprite.tracks.iter().any(|track| track.any(may_mix_colors)) {
            return None;
        }
        if let (Art::Cells(sheet), Content::Cells { cell, animation }) = (&sprite.setup.art, &sprite.content) {
            cell.values().for_each(|&cell| self.cell(sheet, cell));
            for number in animation.iter().flat_map(|cues| cues.values()).filter_map(|cue| cue.animation) {
                let animation = &sheet.animations[number as usize];
                if self.seen_animations.insert(ptr::from_ref(animation)) {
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
