//! How Aseprite plays the tags on its timeline, whether they come from its own file or from one that it exported.

use super::atlas::PlayOrder;
use crate::input::{Cause, cause, limits};
use serde::Deserialize;
use std::{cmp::Reverse, ops::RangeInclusive};

#[derive(Clone)]
pub(super) struct TimelineTag {
    pub name: String,
    /// In the frame numbers of the source file. It is not empty.
    pub frames: RangeInclusive<u32>,
    pub direction: Direction,
    /// How many passes it plays, or 0 if it does not say.
    pub repeat: u32,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Direction {
    #[default]
    #[serde(alias = "")]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

impl TimelineTag {
    pub fn first(&self) -> u32 {
        *self.frames.start()
    }

    pub fn last(&self) -> u32 {
        *self.frames.end()
    }

    fn bounces(&self) -> bool {
        matches!(self.direction, Direction::Pingpong | Direction::PingpongReverse)
    }
}

/// The frames that the tags of one atlas may yet hold between them.
pub(super) struct StepAllowance(u64);

impl Default for StepAllowance {
    fn default() -> Self {
        Self(limits::CELLS)
    }
}

impl StepAllowance {
    pub fn spend(&mut self, steps: usize) -> Result<(), Cause> {
        let over = || cause!("the atlas's tags are over the limit of {} frames in all", limits::CELLS);
        self.0 = self.0.checked_sub(steps as u64).ok_or_else(over)?;
        Ok(())
    }
}

/// The tags of one source file.
pub(super) struct Timeline<'a> {
    /// Those with a repeat count, by first frame and then longest first.
    repeating: Vec<&'a TimelineTag>,
}

impl<'a> Timeline<'a> {
    pub fn new(tags: impl IntoIterator<Item = &'a TimelineTag>) -> Self {
        let mut repeating: Vec<_> = tags.into_iter().filter(|tag| tag.repeat > 0).collect();
        repeating.sort_by_key(|tag| (tag.first(), Reverse(tag.last())));
        Self { repeating }
    }

    /// How a tag plays, in the source file's frame numbers. A shorter tag within it that has a repeat count plays out
    /// in its place.
    pub fn play(&self, tag: &TimelineTag, allowance: &mut StepAllowance) -> Result<PlayOrder, Cause> {
        let passes = (tag.repeat > 0).then_some(tag.repeat.into());
        Ok(PlayOrder { frames: self.first_pass(tag, 0, allowance)?, bounces: tag.bounces(), passes })
    }

    fn first_pass(&self, tag: &TimelineTag, depth: usize, allowance: &mut StepAllowance) -> Result<Vec<u32>, Cause> {
        let limit = limits::NESTING;
        Cause::unless(depth <= limit, format_args!("the tags within it are over the limit of {limit} deep"))?;
        let mut frames = Vec::new();
        let mut next = Some(tag.first());
        while let Some(frame) = next.filter(|frame| tag.frames.contains(frame)) {
            let last = match self.longest_within(tag, frame) {
                Some(inner) => self.add_all_passes(inner, depth + 1, &mut frames, allowance).map(|()| inner.last())?,
                None => {
                    allowance.spend(1)?;
                    frames.push(frame);
                    frame
                }
            };
            next = last.checked_add(1);
        }
        if matches!(tag.direction, Direction::Reverse | Direction::PingpongReverse) {
            frames.reverse();
        }
        Ok(frames)
    }

    /// The longest repeating tag that starts on `frame`, and covers only a part of `outer`.
    fn longest_within(&self, outer: &TimelineTag, frame: u32) -> Option<&'a TimelineTag> {
        let last = if frame == outer.first() { outer.last().checked_sub(1)? } else { outer.last() };
        let place = self.repeating.partition_point(|tag| (tag.first(), Reverse(tag.last())) < (frame, Reverse(last)));
        self.repeating.get(place).copied().filter(|tag| tag.first() == frame)
    }

    fn add_all_passes(
        &self,
        tag: &TimelineTag,
        depth: usize,
        frames: &mut Vec<u32>,
        allowance: &mut StepAllowance,
    ) -> Result<(), Cause> {
        let mut pass = self.first_pass(tag, depth, allowance)?;
        frames.extend(&pass);
        // A ping-pong shows the frame on which it turns once.
        let skipped = usize::from(tag.bounces() && pass.len() > 1);
        allowance.spend((pass.len() - skipped).saturating_mul(tag.repeat as usize - 1))?;
        for _ in 1..tag.repeat {
            if tag.bounces() {
                pass.reverse();
            }
            frames.extend(&pass[skipped..]);
        }
        Ok(())
    }
}

/// The pivot of a slice, in the sprite's pixels: by rising frame, places that hold until the next.
#[derive(Default)]
pub(super) struct PivotKeys(pub Vec<(u32, [f64; 2])>);

impl PivotKeys {
    pub fn on(&self, frame: u32) -> Option<[f64; 2]> {
        self.0[..self.0.partition_point(|&(from, _)| from <= frame)].last().map(|&(_, pivot)| pivot)
    }
}
