use super::{
    create_folder,
    partial::{Partial, put_in_place},
    remove, unnamed,
};
use crate::{Error, Result};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

/// Puts many files into a folder from one thread, each whole or not at all. They must be files that can be made
/// again, since an old one is deleted before the new one takes its name.
pub(crate) struct FolderWriter {
    folder: PathBuf,
    /// Whether the folder has been made. If it then goes, that is an error.
    has_begun: bool,
    /// The folder, for as long as it takes [unnamed] files.
    opened: Option<File>,
    /// The subfolder, made on first use, and the one name in it under which each file is written.
    subfolder: Option<(Partial, PathBuf)>,
}

impl FolderWriter {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), has_begun: false, opened: None, subfolder: None }
    }

    pub fn save(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if !self.has_begun {
            create_folder(&self.folder)?;
            (self.has_begun, self.opened) = (true, File::open(&self.folder).ok());
        }
        // If unnamed files are not the cause of a failure, it comes again in the other way, which reports it.
        self.opened.take_if(|folder| unnamed::save(folder, name, bytes).is_err());
        if self.opened.is_some() { Ok(()) } else { self.save_by_subfolder(name, bytes) }
    }

    /// Writes it in a subfolder of its own and moves it up. Creating a file locks its folder, and threads that share
    /// one spend half their time waiting.
    fn save_by_subfolder(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        let (_, partial) = match &self.subfolder {
            Some(subfolder) => subfolder,
            None => {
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
            writer.save("a", b"first").unwrap();
            for (name, text) in [("b", "second"), ("a", "last")] {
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

    #[test]
    fn a_folder_that_is_deleted_on_the_way_is_not_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = FolderWriter::new(folder.path());
        writer.save("a", b"").unwrap();
        fs::remove_dir_all(&folder).unwrap();
        assert!(writer.save("b", b"").is_err() && !folder.path().exists());
    }
}
