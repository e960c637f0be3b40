//! A text file that may be XML or JSON.

use super::{Files, JsonFile, TextFile};
use crate::Result;
use std::path::Path;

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
}
