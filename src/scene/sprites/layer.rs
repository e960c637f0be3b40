use super::{
    pose::{LayerStyle, Stamper},
    recording::Recording,
    sprite::Sprite,
};
use crate::{
    Result,
    engine::Stamp,
    pipeline::{Moment, Source},
};
use std::ops::Range;

/// Sprites that are passed over together on frames where none of them is there. Long scenes list many sprites
/// with short lives, roughly in order of time.
const BATCH: usize = 64;

/// The painter of one layer's sprites.
pub(crate) struct SpriteLayer {
    pub style: LayerStyle,
    sprites: Vec<Sprite>,
    names: Vec<String>,
    /// For each batch, the frames on which any of its sprites is there.
    lives: Vec<Range<u32>>,
    /// The sprites of the trace, which come after the others.
    pub recording: Recording,
}

impl SpriteLayer {
    pub fn new(style: LayerStyle) -> Self {
        Self { style, sprites: Vec::new(), names: Vec::new(), lives: Vec::new(), recording: Recording::default() }
    }

    pub fn push(&mut self, name: String, sprite: Sprite) {
        match self.lives.get_mut(self.sprites.len() / BATCH) {
            Some(life) => *life = life.start.min(sprite.life.start)..life.end.max(sprite.life.end),
            None => self.lives.push(sprite.life.clone()),
        }
        self.sprites.push(sprite);
        self.names.push(name);
    }

    pub fn crowd(&self) -> u64 {
        (self.sprites.len() + self.recording.most_at_once()) as u64
    }

    pub fn mixes_colors(&self) -> bool {
        self.sprites.iter().any(Sprite::mixes_colors) || self.recording.mixes_colors()
    }
}

impl<'art> Source<'art> for &'art SpriteLayer {
    fn paint(&self, moment: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        let stamper = Stamper::new(self.style, moment);
        let batches = (0..).step_by(BATCH).zip(self.sprites.chunks(BATCH)).zip(&self.lives);
        for ((first, batch), _) in batches.filter(|(_, life)| life.contains(&moment.frame)) {
            for (id, sprite) in (first..).zip(batch) {
                stamps.extend(sprite.pose(moment.frame).and_then(|pose| stamper.stamp(id, &pose)));
            }
        }
        let first = self.sprites.len() as u64;
        stamps.extend(self.recording.poses(moment.frame).filter_map(|(id, pose)| stamper.stamp(first + id, &pose)));
        Ok(())
    }

    fn name(&self, id: u64, name: &mut String) {
        name.push_str(match self.names.get(id as usize) {
            Some(name) => name,
            None => self.recording.name(id as usize - self.sprites.len()),
        });
    }
}
