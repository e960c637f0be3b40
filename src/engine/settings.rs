use super::{DisplayModel, Strategy, strategy};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How many surfaces the engine paints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Buffering {
    /// Paint straight onto the canvas.
    Single,
    /// Paint one offscreen buffer and copy from it.
    #[default]
    Double,
    /// Paint two offscreen buffers in turn.
    Triple,
}

impl Buffering {
    /// How many surfaces take turns at being painted.
    pub(crate) fn turns(self) -> usize {
        if self == Self::Triple { 2 } else { 1 }
    }
}

/// The choices that change an engine's blits. None of them changes its pixels.
#[derive(Clone)]
pub struct Settings {
    /// How many surfaces it paints.
    pub buffering: Buffering,
    /// Which rects it repaints.
    pub strategy: Arc<dyn Strategy>,
    /// What the canvas charges for a rect.
    pub display: DisplayModel,
}

impl Default for Settings {
    fn default() -> Self {
        Self { buffering: Buffering::default(), strategy: Arc::new(strategy::Ronin), display: DisplayModel::default() }
    }
}
