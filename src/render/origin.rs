//! Where the frames of a run come from. Nothing that takes them knows which it is.

use crate::{
    Result,
    capture::Playback,
    pipeline::{Joiner, Metrics, Pipeline, Sink, Sketch},
    scene::Scene,
};
use std::{num::NonZeroUsize, ops::Range};

pub(super) enum Origin<'a> {
    Scene(&'a Scene, Pipeline<'a>),
    Capture(Playback<'a>),
}

impl<'a> Origin<'a> {
    /// Those that are run.
    pub fn frames(&self) -> Range<u32> {
        match self {
            Self::Scene(_, pipeline) => pipeline.frames.clone(),
            Self::Capture(playback) => playback.frames.clone(),
        }
    }

    /// All that there are.
    pub fn all_frames(&self) -> Range<u32> {
        match self {
            Self::Scene(scene, _) => 0..scene.frames(),
            Self::Capture(playback) => playback.frames.clone(),
        }
    }

    pub fn threads(&mut self) -> &mut Option<NonZeroUsize> {
        match self {
            Self::Scene(_, pipeline) => &mut pipeline.threads,
            Self::Capture(playback) => &mut playback.threads,
        }
    }

    /// A picture like its frames. A scene's is the same whichever frames are run.
    pub fn sample(&self) -> Sketch {
        match self {
            Self::Scene(scene, pipeline) => pipeline.sketch(scene.frames()),
            Self::Capture(playback) => playback.first_picture().crop(playback.first_picture().size().rect()).into(),
        }
    }

    pub fn sink(&mut self, sink: impl Sink<'a> + 'a) {
        match self {
            Self::Scene(_, pipeline) => pipeline.sink(sink),
            Self::Capture(playback) => playback.sink(sink),
        }
    }

    pub fn joiner(&mut self) -> Joiner<'a> {
        match self {
            Self::Scene(_, pipeline) => pipeline.joiner(),
            Self::Capture(_) => Joiner::default(),
        }
    }

    pub fn run(self) -> Result<Metrics> {
        match self {
            Self::Scene(_, pipeline) => pipeline.run(),
            Self::Capture(playback) => playback.run(),
        }
    }
}
