//! Other programs' files, read into plain data. Each format has a folder, and gives a [`map::Map`], an
//! [`atlas::Atlas`], a [`font::Typeface`] or a trace.

pub(crate) mod atlas;
pub(crate) mod font;
pub(crate) mod grid;
pub(crate) mod image;
pub(crate) mod map;
pub(crate) mod tiled;
pub(crate) mod trace;
