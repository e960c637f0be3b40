//! Which frames have their pictures stored.

use super::{
    Check,
    index::{GoldenIndex, PictureKey},
};
use std::ops::Range;

pub(super) enum Keep<'a> {
    All,
    Chosen(&'a [Range<u32>]),
    /// Those that the index already stores.
    AsBefore(&'a GoldenIndex),
}

impl<'a> Keep<'a> {
    /// The command's choice comes first, then the `scene`'s own, and then the one that was accepted.
    pub fn new(check: &'a Check, scene: Option<&'a [Range<u32>]>, accepted: &'a GoldenIndex) -> Self {
        let asked = check.keep.as_deref().filter(|_| check.update);
        // A broken index may have lost the lines of the frames that it did not store, but not the gaps that they left.
        let has_gaps = accepted.length() as usize > accepted.entries.len();
        match asked.or(scene) {
            Some(ranges) => Self::Chosen(ranges),
            None if has_gaps || accepted.entries.values().any(|entry| !entry.is_stored) => Self::AsBefore(accepted),
            None => Self::All,
        }
    }

    /// For the captured run with these `keys`. What was chosen for other runs says nothing about its frames.
    pub fn of_run(check: &'a Check, mut keys: impl Iterator<Item = PictureKey>, accepted: &'a GoldenIndex) -> Self {
        let is_left_out = |key| accepted.entries.get(&key).is_some_and(|entry| !entry.is_stored);
        match Self::new(check, None, accepted) {
            Self::AsBefore(_) if accepted.is_sound() && !keys.any(is_left_out) => Self::All,
            keep => keep,
        }
    }

    pub fn is_among(ranges: &[Range<u32>], frame: u64) -> bool {
        // A capture may number its frames by a clock, and an open range holds those too.
        let frame = frame.min(u64::from(u32::MAX - 1)) as u32;
        ranges.iter().any(|range| range.contains(&frame))
    }

    pub fn includes(&self, key: &PictureKey, frame: u64) -> bool {
        match self {
            Self::All => true,
            Self::Chosen(ranges) => Self::is_among(ranges, frame),
            Self::AsBefore(index) => index.entries.get(key).is_some_and(|entry| entry.is_stored),
        }
    }
}
