//! Loads the scene of a case.

use super::{index::GoldenIndex, search::Target};
use crate::{
    Result,
    scene::{MapFile, Scene},
};
use std::path::PathBuf;

/// Keeps the last map open, so that a project is parsed once for all its levels.
#[derive(Default)]
pub(super) struct Loader(Option<(PathBuf, MapFile)>);

impl Loader {
    pub fn load(&mut self, target: &Target, accepted: &GoldenIndex, is_update: bool) -> Result<Scene> {
        if !target.is_map {
            return Scene::load(&target.path);
        }
        let open = self.0.take().filter(|(path, _)| *path == target.path);
        let open = open.map_or_else(|| MapFile::open(&target.path).map(|map| (target.path.clone(), map)), Ok)?;
        let (_, map) = self.0.insert(open);
        let level = target.level.as_deref();
        // Version 1 holds one frame of a map.
        if accepted.is_version_1() && !is_update { map.still(level) } else { map.animated(level) }
    }
}
