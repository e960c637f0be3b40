//! Files that wait on disk: for their turn to replace others, or because they would fill memory.

use super::{
    create_folder, parent,
    partial::{Partial, put_in_place},
};
use crate::{Error, Result, lock};
use std::{
    fs::{self, DirBuilder},
    path::{Path, PathBuf},
    sync::Mutex,
};

/// A private folder that is made when the first file is saved, and deleted with all that is left in it when dropped.
#[derive(Debug)]
pub(crate) struct Scratch {
    within: PathBuf,
    /// With the number of files saved.
    folder: Mutex<Option<(Partial, u64)>>,
}

impl Scratch {
    pub fn within(folder: &Path) -> Self {
        Self { within: folder.to_owned(), folder: Mutex::default() }
    }

    /// Saves a file, from any thread, and says where it is.
    pub fn save(&self, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.next_path()?;
        fs::write(&path, bytes).map_err(Error::writing(&self.within))?;
        Ok(path)
    }

    /// Puts a file that was saved in place of any at `path`.
    pub fn publish(saved: &Path, path: &Path) -> Result<()> {
        create_folder(parent(path))?;
        put_in_place(saved, path).map_err(Error::writing(path))
    }

    fn next_path(&self) -> Result<PathBuf> {
        let mut state = lock(&self.folder);
        let (folder, saved) = match &mut *state {
            Some(state) => state,
            None => {
                create_folder(&self.within)?;
                let mut builder = DirBuilder::new();
                #[cfg(unix)]
                std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
                let made = Partial::new(&self.within, |path| builder.create(path));
                state.insert((made.map_err(Error::writing(&self.within))?.0, 0))
            }
        };
        *saved += 1;
        Ok(folder.path().join(saved.to_string()))
    }
}
