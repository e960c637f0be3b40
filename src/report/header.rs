use crate::{
    engine::{Buffering, DisplayModel},
    geometry::Size,
    pipeline::Deadline,
    scene::{DEFAULT_FPS, Scene},
};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use std::{num::NonZeroU32, ops::Range};

/// What stands for the strategy of another engine.
const RECORDED: &str = "recorded";

/// The settings that a run's counts depend on, as reports and goldens record them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EngineRecord {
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
#[derive(Clone, Serialize)]
pub(crate) struct Header {
    version: u32,
    pub size: Size,
    #[serde(serialize_with = "whole_if_it_is")]
    pub fps: f64,
    range: [u32; 2],
    #[serde(flatten)]
    pub engine: EngineRecord,
    /// Only ever `false`: under a clock, another run may drop other frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    reproducible: Option<bool>,
}

impl Header {
    pub fn new(scene: &Scene, frames: &Range<u32>) -> Self {
        Self {
            version: super::VERSION,
            size: scene.size(),
            fps: scene.fps(),
            range: [frames.start, frames.end],
            engine: scene.into(),
            reproducible: matches!(scene.deadline, Some(Deadline::Time(_))).then_some(false),
        }
    }

    pub fn is_recorded(&self) -> bool {
        self.engine.strategy == RECORDED
    }

    /// For frames from another engine, of whose workings only the display is known.
    pub fn recorded(size: Size, fps: Option<f64>, frames: &Range<u32>, display: &DisplayModel) -> Self {
        let engine = EngineRecord {
            buffer: Buffering::Double,
            buffer_rows: None,
            strategy: RECORDED.into(),
            display: display.clone(),
            deadline: Value::Null,
        };
        let fps = fps.unwrap_or(DEFAULT_FPS);
        Self { version: super::VERSION, size, fps, range: [frames.start, frames.end], engine, reproducible: None }
    }
}

fn whole_if_it_is<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { serializer.serialize_u64(*number as u64) } else { serializer.serialize_f64(*number) }
}
