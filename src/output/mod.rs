//! Writing files so that nothing is lost.
//!
//! A run first claims every path that it means to write, which refuses any that is an input, another output or
//! somebody's work. It then locks its folders. Each file is written under a partial name or none, and takes its own
//! only when it is whole. A stream cannot be replaced, so it is written in place.

mod claims;
mod content;
mod file;
mod folder;
mod lock;
mod partial;
mod scratch;
mod stream;
mod unnamed;

pub(crate) use claims::{Claims, resolved};
pub(crate) use content::{is_signed, sign};
pub(crate) use file::OutputFile;
pub(crate) use folder::FolderWriter;
pub(crate) use lock::FolderLock;
pub(crate) use partial::discard_partial_files;
pub(crate) use partial::remove_abandoned;
pub(crate) use scratch::Scratch;
pub(crate) use stream::is_standard_output;
pub(crate) use stream::is_stream;

use crate::{Error, Result};
use std::{fs, io::ErrorKind, path::Path};

/// The file that marks a folder as a set of goldens.
pub(crate) const GOLDEN_INDEX: &str = "golden.json";

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(Error::writing(path))
}

/// Deletes a file, which may be gone already. One that is mounted cannot be deleted, and is emptied instead.
pub(crate) fn remove(path: &Path) -> Result<()> {
    let removed = match fs::remove_file(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        Err(cause) if partial::is_pinned(path, &cause) => fs::write(path, []),
        outcome => outcome,
    };
    removed.map_err(|cause| Error::writing(path)(cause))
}

/// The folder that holds `path`, in a form that can be opened.
fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
