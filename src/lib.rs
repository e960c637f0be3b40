//! A headless, deterministic frame renderer built on a dirty-rect sprite engine.
//!
//! | to do this | start at |
//! |---|---|
//! | draw your own sprites and read back the blits | [`engine::SpriteCanvas`] |
//! | run a scene file into PNGs, a report or your own sink | [`render::Render`] |
//! | guard scenes with goldens from a `#[test]` | [`analysis::check`] |
//! | plug your own painters into a run | [`pipeline::Joiner`] |
//! | try your own rule for what to repaint | [`engine::Strategy`] |
//!
//! Turn off the default `cli` feature to leave out the command line's dependencies.

// Each module uses only those above it.
#[doc(hidden)]
pub mod text;

mod error;

#[doc(hidden)]
pub mod system;

pub mod geometry;

pub mod raster;

pub mod engine;

pub mod pipeline;

mod input;

pub mod output;

mod import;

pub mod scene;

pub mod codec;

pub mod report;

pub mod capture;

pub mod render;

pub mod analysis;

pub mod view;

pub use analysis::check::{assert_goldens, assert_picture, assert_shots};
pub use error::{Error, InputError, Place, Result};
/// The crate whose image types appear in ours.
pub use image;

/// A panic while a lock is held is reported where it happens, and must not cause more.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
