use super::{
    DisplayModel, Flusher, Strategy,
    strategy::{self, Refiner},
};
use crate::geometry::Size;
use serde::{Deserialize, Serialize};
use std::{fmt, num::NonZeroU32, sync::Arc};

/// How many surfaces the engine paints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// The size of a partial buffer, in rows as wide as the view. A rect with more pixels is cut into strips.
    pub buffer_rows: Option<NonZeroU32>,
}

impl Settings {
    pub(crate) fn flusher(&self, view: Size) -> Flusher<'_> {
        Flusher { view, display: &self.display, buffer_rows: self.buffer_rows }
    }

    /// The strategy's, if there is an offscreen buffer for it to look at.
    pub(crate) fn refiner(&self) -> Option<&dyn Refiner> {
        self.strategy.refiner().filter(|_| self.buffering != Buffering::Single)
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("buffering", &self.buffering)
            .field("strategy", &self.strategy.name())
            .field("display", &self.display)
            .field("buffer_rows", &self.buffer_rows)
            .finish()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            buffering: Buffering::default(),
            strategy: Arc::new(strategy::Ronin),
            display: DisplayModel::default(),
            buffer_rows: None,
        }
    }
}
