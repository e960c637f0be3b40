//! A Tiled file before it is parsed, and the limits on the tree that it may become.

use super::{json, node::Node, xml};
use crate::{
    Result,
    input::{Files, JsonFile, TextFile, limits},
};
use std::path::Path;

/// What a Tiled file can be.
pub(super) const ROOTS: [&str; 3] = ["map", "tileset", "template"];

/// A text file, told to be XML or JSON by its content.
pub(crate) enum Document {
    Xml(TextFile),
    Json(JsonFile),
}

impl Document {
    pub fn new(file: TextFile) -> Self {
        if file.text.trim_start().starts_with('<') { Self::Xml(file) } else { Self::Json(JsonFile::new(file)) }
    }

    pub fn open(path: &Path, files: &Files) -> Result<Self> {
        files.text(path).map(Self::new)
    }

    pub fn text(&self) -> &TextFile {
        match self {
            Self::Xml(file) | Self::Json(JsonFile { source: file, .. }) => file,
        }
    }

    /// The top of the file, which must be a `kind`: a map, a tileset or a template.
    pub(super) fn root(&self, kind: &'static str) -> Result<Node<'_>> {
        let root = match self {
            Self::Xml(file) => xml::parse(file)?,
            Self::Json(file) => json::parse(file, kind)?,
        };
        let found = root.name;
        root.ensure(found == kind, "", format_args!("this is a Tiled {found}, not a {kind}"))?;
        Ok(root)
    }
}

/// The cause, if something lies within too many others.
pub(super) fn check_nesting(depth: usize) -> Result<(), String> {
    match depth {
        ..=limits::MAP_DEPTH => Ok(()),
        _ => Err(format!("the nesting is over the limit of {} deep", limits::MAP_DEPTH)),
    }
}

/// Holds a tree to the limit as it grows.
#[derive(Default)]
pub(super) struct Growth {
    items: usize,
}

impl Growth {
    /// Counts an element or an attribute. The error is the cause.
    pub fn admit(&mut self) -> Result<(), String> {
        self.items += 1;
        match self.items {
            ..=limits::MAP_ITEMS => Ok(()),
            _ => Err(format!("the file is over the limit of {} elements and attributes", limits::MAP_ITEMS)),
        }
    }
}
