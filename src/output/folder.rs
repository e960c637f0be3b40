use super::{PARTIAL, create_folder, remove};
use crate::{Error, Result};
use std::{
    fs,
    path::{Path, PathBuf},
};
use tempfile::TempDir;

/// Puts many files into a folder from one thread, each whole or not at all.
///
/// It writes them in a subfolder of its own and moves them up. Creating a file locks its folder, and threads that
/// share one spend half their time waiting.
pub(crate) struct FolderWriter {
    folder: PathBuf,
    /// Whether an old file is deleted before the new one takes its name.
    disposable: bool,
    wings: Option<(TempDir, PathBuf)>,
}

impl FolderWriter {
    /// For files whose earlier versions matter until the new ones are there.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), disposable: false, wings: None }
    }

    /// For files that can be made again, and are wanted quickly.
    pub fn for_disposable_files(folder: &Path) -> Self {
        Self { disposable: true, ..Self::new(folder) }
    }

    pub fn save(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        let (_, partial) = match &self.wings {
            Some(wings) => wings,
            None => {
                create_folder(&self.folder)?;
                let wings = TempDir::with_prefix_in(PARTIAL, &self.folder).map_err(Error::writing(&path))?;
                let partial = wings.path().join("partial");
                self.wings.insert((wings, partial))
            }
        };
        fs::write(partial, bytes).map_err(Error::writing(&path))?;
        if self.disposable {
            // Moves between folders take turns on one lock, and links do not.
            if fs::hard_link(partial, &path).is_ok() {
                return remove(partial);
            }
            // Moving over a file makes ext4 write the new one out at once, which takes far longer than a frame.
            remove(&path)?;
        }
        fs::rename(partial, &path).map_err(Error::writing(path))
    }
}
