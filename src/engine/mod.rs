//! The dirty-rect sprite engine. It knows nothing of time, motion or files.
//!
//! An update has three steps. *Plan* turns [`Stamp`]s into rects and touches no pixel, *paint* erases and draws,
//! and *present* copies to the canvas. Every buffer mode and [`Strategy`] takes the same three, and the [`Update`]
//! lists those blits. Start with [`SpriteCanvas`].

mod backdrop;
mod buffers;
mod canvas;
mod compositor;
mod display;
#[cfg(feature = "embedded-graphics")]
mod embedded;
mod flush;
mod painting;
mod plan;
mod scroll;
mod settings;
mod shortcut;
mod stamp;
pub mod strategy;
mod tile_grid;
mod tiled_backdrop;
mod update;

pub use backdrop::Backdrop;
pub use canvas::{Sprite, SpriteCanvas, SpriteId};
pub(crate) use compositor::Compositor;
pub use display::DisplayModel;
pub(crate) use flush::Flusher;
pub(crate) use plan::Planner;
pub use settings::{Buffering, Settings};
pub use stamp::Stamp;
pub(crate) use stamp::sort_for_drawing;
pub use strategy::Strategy;
pub use tile_grid::TileGrid;
pub use tiled_backdrop::{TileLayer, TiledBackdrop};
pub use update::{Counts, Draw, Pixels, Update};
