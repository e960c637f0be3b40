//! Tells which format a file is in, by its content, and hands it to that format's reader.

use super::{
    animated, aseprite,
    atlas::Atlas,
    image::{self, ColorKey},
    ldtk,
    map::{Map, MapRequest},
    packed, tiled, unsupported,
};
use crate::{
    Result,
    input::{Cause, Document, Files, JsonFile, Locate, TextFile},
};
use std::path::Path;

/// Reads an atlas. `only` names the layers of an Aseprite file to draw, rather than all that are visible.
pub(crate) fn read_atlas(path: &Path, only: Option<&[String]>, key: Option<ColorKey>, files: &Files) -> Result<Atlas> {
    let bytes = files.bytes(path)?;
    let is_aseprite = aseprite::is_aseprite(&bytes);
    let no_layers = "has no layers for \"only\" to choose from; only an Aseprite file has";
    Cause::unless(is_aseprite || only.is_none(), no_layers).at(path)?;
    let mut atlas = if is_aseprite {
        aseprite::atlas(path, &bytes, only, files)?
    } else if let Some(format) = animated::format_of(&bytes) {
        animated::atlas(&bytes, format, files).at(path)?
    } else {
        let read = || packed::read(&JsonFile::new(TextFile::decode(path, bytes)?), key, files);
        return unsupported::refusing_by_name(path, read);
    };
    for frame in &mut atlas.frames {
        image::apply_key(&mut frame.image, key, files).at(path)?;
    }
    Ok(atlas)
}

/// Reads what should be a scene or a map.
pub(crate) fn open_document(path: &Path, files: &Files) -> Result<Document> {
    let bytes = files.bytes(path)?;
    let is_art = "is an Aseprite file; name it as a sheet's \"atlas\" in a scene";
    Cause::unless(!aseprite::is_aseprite(&bytes), is_art).at(path)?;
    TextFile::decode(path, bytes).map(Document::new)
}

/// A file that holds one map or several.
pub(crate) enum MapSource {
    Tiled(Document),
    Ldtk(ldtk::Project),
}

impl MapSource {
    pub fn open(path: &Path, files: &Files) -> Result<Self> {
        unsupported::refusing_by_name(path, || Self::new(open_document(path, files)?))
    }

    pub fn new(document: Document) -> Result<Self> {
        match document {
            Document::Json(file) if ldtk::is_project(&file) => ldtk::Project::parse(file).map(Self::Ldtk),
            document => Ok(Self::Tiled(document)),
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Tiled(document) => &document.text().path,
            Self::Ldtk(project) => project.path(),
        }
    }

    /// The names of its levels, in the order of the file. A Tiled map has none.
    pub fn levels(&self) -> Vec<&str> {
        match self {
            Self::Tiled(_) => Vec::new(),
            Self::Ldtk(project) => project.level_names().collect(),
        }
    }

    /// The place of the level with this name, or else of the first.
    pub fn find_level(&self, name: Option<&str>) -> Result<usize, Cause> {
        match self {
            Self::Tiled(_) => Cause::unless(name.is_none(), "only an LDtk project has levels").map(|()| 0),
            Self::Ldtk(project) => project.find_level(name),
        }
    }

    /// Reads the map at a place that [`find_level`](Self::find_level) gave.
    pub fn read(&self, level: usize, request: MapRequest, files: &Files) -> Result<Map> {
        match self {
            Self::Tiled(document) => {
                unsupported::refusing_by_name(self.path(), || tiled::read(document, request, files))
            }
            Self::Ldtk(project) => project.read(level, request, files),
        }
    }
}
