//! Loads the scene of a case.

use super::{index::Index, search::Source};
use crate::{
    Result,
    scene::{MapFile, Scene},
};
use std::path::PathBuf;

/// Keeps the last map open, so that a project is parsed once for all its levels.
#[derive(Default)]
pub(super) struct Loader(Option<(PathBuf, MapFile)>);

impl Loader {
    pub fn load(&mut self, source: &Source, accepted: &Index, is_update: bool) -> Result<Scene> {
        if !source.is_map {
            return Scene::load(&source.path);
        }
        let open = self.0.take().filter(|(path, _)| *path == source.path);
        let open = open.map_or_else(|| MapFile::open(&source.path).map(|map| (source.path.clone(), map)), Ok)?;
        let (_, map) = self.0.insert(open);
        let level = source.level.as_deref();
        // Version 1 holds one frame of a map.
        if accepted.is_version_1() && !is_update { map.still(level) } else { map.animated(level) }
    }
}
