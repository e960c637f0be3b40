//! A headless, deterministic frame renderer built on a dirty-rect sprite engine.
//!
//! ```
//! let scene = ronin_render::Scene::load("scenes/hello.json")?;
//! let picture: ronin_render::image::RgbImage = scene.frame(3)?;
//! # Ok::<(), ronin_render::Error>(())
//! ```
//!
//! | to do this | start at |
//! |---|---|
//! | get a scene's frames and their blits | [`Scene::frame`], [`Scene::play`], [`Scene::for_each_frame`] |
//! | make a scene with no file | [`SceneBuilder`] |
//! | run a scene into PNGs, a report or your own sink | [`Render`] |
//! | guard scenes or pictures with goldens from a `#[test]` | [`assert_goldens`], [`assert_picture`] |
//! | record your own engine's frames | [`Recorder`] |
//! | draw your own sprites and read back the blits | [`SpriteCanvas`] |
//! | plug your own painters into a run | [`pipeline::Joiner`] |
//! | try your own rule for what to repaint | [`engine::Strategy`] |
//!
//! Turn off the default `cli` feature to leave out the command line's dependencies. The features `html`, `schema` and
//! `embedded-graphics` add the pages, the scene file's JSON Schema, and that crate's displays.

// Some of what the lower modules offer is used only by the pages and the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module uses only those above it.
mod text;

mod error;

mod system;

pub mod geometry;

pub mod raster;

pub mod engine;

pub mod pipeline;

mod input;

mod output;

mod import;

pub mod scene;

pub mod codec;

pub mod report;

pub mod capture;

pub mod render;

pub mod analysis;

pub mod view;

#[cfg(feature = "cli")]
mod cli;

pub use analysis::check::{assert_goldens, assert_picture, assert_shots};
pub use capture::Recorder;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command;
pub use codec::PngEffort;
pub use engine::{Buffering, Counts, Settings, Sprite, SpriteCanvas, Update};
pub use error::{Error, InputError, Place, Result};
pub use geometry::{Point, Rect, Size};
/// The crate whose image types appear in ours.
pub use image;
pub use pipeline::Frame;
pub use raster::Cell;
pub use render::{Frames, PlayedFrame, Render, RunOptions, Summary};
pub use report::Detail;
pub use scene::{Scene, SceneBuilder, SheetBuilder, SpriteBuilder};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

/// A panic while a lock is held is reported where it happens, and must not cause more.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
