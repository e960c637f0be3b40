//! LDtk's projects. `docs/ldtk.md` says what is drawn.
//!
//! A [`Project`] parses the definitions and only finds where each level lies, so reading every level of a large one
//! goes through its text a fixed number of times.

mod background;
mod format;
mod layer;
mod level;

use super::map::{Map, MapRequest};
use crate::{
    Result,
    input::{At, Cause, Files, JsonFile, cause, offset_in, unknown},
};
use format::{LevelHeading, ProjectSpec};
use level::{LevelReader, ProjectDefinitions};
use serde_json::value::RawValue;
use std::{ops::Range, path::Path};

/// Whether a JSON file is a project, even if it is cut short.
pub(crate) fn is_project(file: &JsonFile) -> bool {
    let has = |key| file.strict().contains(key);
    // A Tiled map may have a property of any name.
    file.source.path.extension().is_some_and(|extension| extension == "ldtk")
        || has("\"jsonVersion\"") && !has("\"tilewidth\"")
}

pub(crate) struct Project {
    file: JsonFile,
    definitions: ProjectDefinitions,
    levels: Vec<LevelEntry>,
}

struct LevelEntry {
    /// `World/Level` in a project of several worlds.
    name: String,
    heading: LevelHeading,
    /// The place of its world, if it is in one, and its own.
    place: (Option<usize>, usize),
    bytes: Range<usize>,
}

impl Project {
    pub fn parse(file: JsonFile) -> Result<Self> {
        let spec: ProjectSpec = file.parse()?;
        let mut levels = Vec::new();
        let mut list = |world: Option<usize>, prefix: &str, written: &[&RawValue]| {
            written.iter().enumerate().try_for_each(|(index, text)| {
                let heading: LevelHeading = at_level(&file, (world, index), |at| at.parse(text.get()))?;
                let start = offset_in(file.strict(), text.get());
                let name = format!("{prefix}{}", heading.identifier);
                levels.push(LevelEntry {
                    name,
                    heading,
                    place: (world, index),
                    bytes: start..start + text.get().len(),
                });
                Ok::<_, crate::Error>(())
            })
        };
        list(None, "", &spec.levels)?;
        for (place, world) in spec.worlds.iter().enumerate() {
            let prefix = if spec.worlds.len() > 1 { format!("{}/", world.identifier) } else { String::new() };
            list(Some(place), &prefix, &world.levels)?;
        }
        file.top().key("levels").ensure(!levels.is_empty(), "the project has no levels")?;
        let definitions = ProjectDefinitions {
            layers: spec.defs.layers.into_iter().map(|layer| (layer.uid.0, layer)).collect(),
            tilesets: spec.defs.tilesets.into_iter().enumerate().map(|tileset| (tileset.1.uid.0, tileset)).collect(),
            background: spec.default_level_bg_color.map_or([0; 3], |color| color.0),
        };
        Ok(Self { file, definitions, levels })
    }

    pub fn path(&self) -> &Path {
        &self.file.source.path
    }

    pub fn level_names(&self) -> impl Iterator<Item = &str> {
        self.levels.iter().map(|level| level.name.as_str())
    }

    /// The place of the level with this name, or else of the first. The world may be left out where that is clear.
    pub fn find_level(&self, name: Option<&str>) -> Result<usize, Cause> {
        let Some(name) = name else { return Ok(0) };
        let is_called = |level: &LevelEntry| level.name == name || level.heading.identifier == name;
        let mut found = self.levels.iter().enumerate().filter(|(_, level)| is_called(level));
        match (found.next(), found.next()) {
            (Some((_, first)), Some((_, second))) if first.name != second.name => {
                Err(cause!("several worlds have a level {name:?}; say {:?} or {:?}", first.name, second.name))
            }
            (Some((place, _)), _) => Ok(place),
            (None, _) => Err(Cause::new(unknown("level", name, self.level_names()))),
        }
    }

    pub fn read(&self, level: usize, request: MapRequest, files: &Files) -> Result<Map> {
        let LevelEntry { heading, place, bytes, .. } = &self.levels[level];
        let reader = LevelReader { project: self.file.top(), definitions: &self.definitions, request, files };
        at_level(&self.file, *place, |at| match &heading.external_rel_path {
            None => reader.read(at.parse(&self.file.strict()[bytes.clone()])?, at, at),
            Some(path) => {
                let key = at.key("externalRelPath");
                let file = key.follow(path, |path| files.json(path))?;
                key.follow(path, |_| reader.read(file.parse()?, file.top(), at))
            }
        })
    }
}

/// Runs `work` with the way to the level at `place`.
fn at_level<T>(file: &JsonFile, (world, level): (Option<usize>, usize), work: impl FnOnce(At) -> T) -> T {
    match world {
        None => work(file.top().key("levels").index(level)),
        Some(world) => work(file.top().key("worlds").index(world).key("levels").index(level)),
    }
}
