//! Other programs' files, read into plain data: atlases, traces and Tiled maps.

pub(crate) mod atlas;
pub(crate) mod trace;
