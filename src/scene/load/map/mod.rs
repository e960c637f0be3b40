//! From an imported map to scenery, or to a scene of its own.

mod layer;
mod scenery;
mod tile_box;
mod whole;

pub(super) use scenery::scenery;
pub(crate) use whole::MapFile;
