//! Other programs' files, read into plain data: atlases, traces and Tiled maps.

pub(crate) mod atlas;
pub(crate) mod grid;
pub(crate) mod tiled;
pub(crate) mod trace;
