//! Wires a scene or a capture to its outputs.

mod apng;
mod budget;
mod costs;
mod folder;
mod frames;
mod held;
mod origin;
mod pictures;
mod raw;
mod run;
mod scale;
mod summary;

pub use budget::Overrun;
pub use costs::SpriteCost;
pub(crate) use costs::SpriteCosts;
pub(crate) use folder::OVERLAY_FOLDER;
pub use frames::{Frames, PlayedFrame};
pub(crate) use pictures::{FrameEncoder, ScaledEncoder};
pub use run::{Render, RunOptions};
pub(crate) use scale::{Enlarger, Scale};
pub use summary::Summary;
