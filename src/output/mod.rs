//! Writing files so that nothing is lost: each appears whole or not at all, and never in place of an input.

mod claims;
mod file;
mod folder;

pub(crate) use claims::{Claims, resolved};
pub use file::OutputFile;
pub(crate) use folder::FolderWriter;

use crate::{Error, Result};
use std::path::Path;

/// Starts the names of files and folders that are still being written.
const PARTIAL: &str = ".ronin-partial-";

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(Error::writing(path))
}

/// Deletes a file, which may be gone already.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => Err(Error::writing(path)(cause)),
        _ => Ok(()),
    }
}

/// The folder that holds `path`, in a form that can be opened.
fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
