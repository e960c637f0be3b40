//! Which sprites are there on a frame, in time that follows the answer and not the length of the list.
//!
//! Lives are grouped by length, within a factor of two, and each group is sorted by start. A life that holds a frame
//! began no longer ago than its group's longest lasts, so one short stretch of each group has all the candidates.

use super::SpriteNumber;
use std::ops::Range;

pub(crate) struct Lifetimes {
    groups: Vec<LifeGroup>,
}

struct LifeGroup {
    longest: u32,
    /// By rising start.
    lives: Box<[(SpriteNumber, Range<u32>)]>,
}

impl Lifetimes {
    pub fn new(mut lives: Vec<(SpriteNumber, Range<u32>)>) -> Self {
        lives.retain(|(_, life)| !life.is_empty());
        lives.sort_by_key(|(_, life)| (life.len().ilog2(), life.start));
        let group = |lives: &[(SpriteNumber, Range<u32>)]| LifeGroup {
            longest: lives.iter().map(|(_, life)| life.end - life.start).max().unwrap_or(0),
            lives: lives.into(),
        };
        Self { groups: lives.chunk_by(|a, b| a.1.len().ilog2() == b.1.len().ilog2()).map(group).collect() }
    }

    /// The sprites that are there on `frame`, by rising number.
    pub fn on(&self, frame: u32) -> Vec<SpriteNumber> {
        let mut present = Vec::new();
        for LifeGroup { longest, lives } in &self.groups {
            let first = lives.partition_point(|(_, life)| life.start.saturating_add(*longest) <= frame);
            let end = lives.partition_point(|(_, life)| life.start <= frame);
            present.reserve(end - first);
            present.extend(lives[first..end].iter().filter(|(_, life)| frame < life.end).map(|&(sprite, _)| sprite));
        }
        // This sort merges runs that are in order already, as most are.
        present.sort();
        present
    }
}

/// The greatest sum of the weights of lives that share a frame.
pub(super) fn most_at_once(lives: impl Iterator<Item = (Range<u32>, u64)>) -> u64 {
    let lives = lives.filter(|(life, _)| !life.is_empty());
    let (mut starts, mut ends): (Vec<_>, Vec<_>) =
        lives.map(|(life, weight)| ((life.start, weight), (life.end, weight))).unzip();
    starts.sort_unstable_by_key(|&(frame, _)| frame);
    ends.sort_unstable_by_key(|&(frame, _)| frame);
    let mut ends = ends.into_iter().peekable();
    let mut sum = 0;
    let sums = starts.into_iter().map(|(start, weight)| {
        while let Some((_, weight)) = ends.next_if(|&(end, _)| end <= start) {
            sum -= weight;
        }
        sum += weight;
        sum
    });
    sums.max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::{Lifetimes, most_at_once};

    #[test]
    fn the_index_agrees_with_asking_every_life() {
        let life = |sprite: u32| {
            let start = sprite * 37 % 101;
            (sprite, start..if sprite.is_multiple_of(50) { u32::MAX } else { start + sprite * sprite % 23 })
        };
        let lives: Vec<_> = (0..400).map(life).collect();
        let index = Lifetimes::new(lives.clone());
        let mut most = 0;
        for frame in 0..130 {
            let present = lives.iter().filter(|(_, life)| life.contains(&frame));
            let present: Vec<u32> = present.map(|&(sprite, _)| sprite).collect();
            assert_eq!(index.on(frame), present, "frame {frame}");
            most = most.max(present.iter().sum::<u32>());
        }
        assert_eq!(most_at_once(lives.into_iter().map(|(sprite, life)| (life, sprite.into()))), u64::from(most));
    }
}
