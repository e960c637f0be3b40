//! An atlas as any format gives it: frames as they were drawn, and the named ways to play them.

use crate::{
    geometry::{Rect, Size},
    input::Cause,
};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How long a frame lasts if its file does not say, in milliseconds: Aseprite's default, and web browsers'.
pub(super) const DEFAULT_DURATION: u64 = 100;

/// The name of the animation of all the frames of a file that has a timeline.
pub(super) const WHOLE_TIMELINE: &str = "all";

#[derive(Default)]
pub(crate) struct Atlas {
    /// In the order of the files. There is at least one.
    pub frames: Vec<AtlasFrame>,
    /// Of two frames with one name, the first keeps it.
    pub numbers: FxHashMap<String, u32>,
    /// Of two with one name, the first counts. One that cannot be played says why, for a scene that tries.
    pub tags: Vec<(String, Result<PlayOrder, Cause>)>,
}

/// A frame as it was before any packing: `rect` of `image`.
pub(crate) struct AtlasFrame {
    pub image: Arc<RgbaImage>,
    pub rect: Rect,
    pub milliseconds: u64,
    /// The point that the artist marked, in pixels from the top-left of `rect`.
    pub pivot: Option<[f64; 2]>,
}

impl AtlasFrame {
    pub(super) fn whole(image: RgbaImage, milliseconds: u64) -> Self {
        let rect = Size::new(image.width(), image.height()).rect();
        Self { image: Arc::new(image), rect, milliseconds, pivot: None }
    }
}

pub(crate) struct PlayOrder {
    /// The first pass. There is at least one frame.
    pub frames: Vec<u32>,
    /// Whether every other pass runs backwards.
    pub bounces: bool,
    /// How many passes it plays, unless it goes on for ever.
    pub passes: Option<u64>,
}

impl PlayOrder {
    pub(super) fn looping(frames: Vec<u32>) -> Self {
        Self { frames, bounces: false, passes: None }
    }
}
