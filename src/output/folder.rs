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
pub(crate) struct FolderWriter {
    folder: PathBuf,
    /// The folder, opened on first use, for as long as it takes unnamed files.
    #[cfg(target_os = "linux")]
    opened: std::cell::OnceCell<Option<fs::File>>,
    /// The subfolder, made on first use, and the one name in it under which each file is written.
    subfolder: Option<(Partial, PathBuf)>,
}

impl FolderWriter {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            #[cfg(target_os = "linux")]
            opened: Default::default(),
            subfolder: None,
        }
    }

    pub fn save(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        #[cfg(target_os = "linux")]
        match self
            .opened
            .get_or_init(|| create_folder(&self.folder).ok().and_then(|()| fs::File::open(&self.folder).ok()))
        {
            Some(folder) if super::unnamed::save(folder, name, bytes).is_ok() => return Ok(()),
            // A fault that is not the method's own comes again below, and is reported there.
            _ => self.opened = None.into(),
        }
        self.save_by_subfolder(name, bytes)
    }

    /// Writes it in a subfolder of its own and moves it up. Creating a file locks its folder, and threads that share
    /// one spend half their time waiting.
    fn save_by_subfolder(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_way_replaces_files_with_ordinary_ones_and_leaves_nothing_else() {
        for save in [FolderWriter::save, FolderWriter::save_by_subfolder] {
            let parent = tempfile::tempdir().unwrap();
            let (folder, ordinary) = (parent.path().join("new"), parent.path().join("ordinary"));
            let mut writer = FolderWriter::new(&folder);
            for (name, text) in [("a", "first"), ("b", "second"), ("a", "last")] {
                save(&mut writer, name, text.as_bytes()).unwrap();
            }
            fs::create_dir(folder.join("taken")).unwrap();
            assert!(save(&mut writer, "taken", b"").unwrap_err().to_string().contains("taken"));
            drop(writer);

            assert_eq!(["a", "b"].map(|name| fs::read_to_string(folder.join(name)).unwrap()), ["last", "second"]);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
            fs::write(&ordinary, "").unwrap();
            assert_eq!(folder.join("a").metadata().unwrap().permissions(), ordinary.metadata().unwrap().permissions());
        }
    }
}
