use super::{
    create_folder,
    partial::{Partial, put_in_place},
    remove,
};
use crate::{Error, Result};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Puts many files into a folder from one thread, each whole or not at all. They must be files that can be made
/// again, since an old one is deleted before the new one takes its name.
///
/// It writes them in a subfolder of its own and moves them up. Creating a file locks its folder, and threads that
/// share one spend half their time waiting.
pub(crate) struct FolderWriter {
    folder: PathBuf,
    /// The subfolder, made on first use, and the one name in it under which each file is written.
    subfolder: Option<(Partial, PathBuf)>,
}

impl FolderWriter {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), subfolder: None }
    }

    pub fn save(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        let (_, partial) = match &self.subfolder {
            Some(subfolder) => subfolder,
            None => {
                create_folder(&self.folder)?;
                let (subfolder, ()) =
                    Partial::new(&self.folder, |path| fs::create_dir(path)).map_err(Error::writing(&path))?;
                let partial = subfolder.path().join("partial");
                self.subfolder.insert((subfolder, partial))
            }
        };
        fs::write(partial, bytes).map_err(Error::writing(&path))?;
        // Moves between folders take turns on one lock, and links do not.
        if fs::hard_link(partial, &path).is_ok() {
            return remove(partial);
        }
        // Moving over a file makes ext4 write the new one out at once, which takes far longer than a frame.
        remove(&path)?;
        put_in_place(partial, &path).map_err(Error::writing(path))
    }
}
