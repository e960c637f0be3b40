//! Other programs' files, read into plain data. Each format has a module, and gives a [`map::Map`], an
//! [`atlas::Atlas`], a [`font::Typeface`] or a trace.

// What importers give.
pub(crate) mod atlas;
pub(crate) mod image;
pub(crate) mod map;

// The formats.
mod animated;
mod aseprite;
pub(crate) mod font;
mod ldtk;
mod packed;
mod tiled;
pub(crate) mod trace;

// What they share, and how one is chosen.
pub(crate) mod grid;
mod open;
mod timeline;
mod unsupported;

pub(crate) use aseprite::layers as aseprite_layers;
pub(crate) use ldtk::is_project as is_ldtk_project;
pub(crate) use open::{MapSource, open_document, read_atlas};
pub(crate) use unsupported::refusing_by_name;
