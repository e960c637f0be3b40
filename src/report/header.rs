use crate::{
    engine::{Buffering, DisplayModel},
    geometry::Size,
    pipeline::Deadline,
    scene::Scene,
};
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};
use std::{num::NonZeroU32, ops::Range};

/// The settings that a run's counts depend on, as reports and goldens record them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EngineRecord {
    /// How many surfaces were painted.
    pub buffer: Buffering,
    /// The size of a partial buffer, in rows as wide as the view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub buffer_rows: Option<NonZeroU32>,
    /// The strategy's name.
    pub strategy: String,
    /// What the canvas charged.
    pub display: DisplayModel,
    /// A count of pixels, a time such as `"8ms"`, or null.
    pub deadline: Value,
}

impl From<&Scene> for EngineRecord {
    fn from(scene: &Scene) -> Self {
        Self {
            buffer: scene.settings.buffering,
            buffer_rows: scene.settings.buffer_rows,
            strategy: scene.settings.strategy.name().to_owned(),
            display: scene.settings.display.clone(),
            deadline: serde_json::json!(scene.deadline),
        }
    }
}

/// What a report says before its frames.
#[derive(Serialize)]
pub(crate) struct Header {
    version: u32,
    size: Size,
    fps: Option<Number>,
    range: [u32; 2],
    #[serde(flatten)]
    pub engine: EngineRecord,
    /// Only ever `false`: under a clock, another run may drop other frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    reproducible: Option<bool>,
}

impl Header {
    pub fn new(scene: &Scene, frames: &Range<u32>) -> Self {
        let fps = scene.fps();
        Self {
            version: super::VERSION,
            size: scene.size(),
            fps: if fps.fract() == 0.0 { Some((fps as u64).into()) } else { Number::from_f64(fps) },
            range: [frames.start, frames.end],
            engine: scene.into(),
            reproducible: matches!(scene.deadline, Some(Deadline::Time(_))).then_some(false),
        }
    }
}
