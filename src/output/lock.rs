//! Keeping two runs out of one folder.

use super::create_folder;
use crate::{Error, Result, text::legible_path};
use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

/// A hold on a folder, which lasts until this is dropped or the process ends. It leaves no file behind.
///
/// Where the file system has no locks, as on some network drives, the run goes ahead without one.
#[derive(Debug)]
pub struct FolderLock(Option<File>);

impl FolderLock {
    /// For a run that writes into `folder`, which is made if it is missing. It fails if any other run is there.
    pub fn for_writing(folder: &Path) -> Result<Self> {
        create_folder(folder)?;
        Self::take(folder, File::try_lock)
    }

    /// For a run that only reads `folder`, which may be missing. It fails if another run is writing there.
    pub fn for_reading(folder: &Path) -> Result<Self> {
        Self::take(folder, File::try_lock_shared)
    }

    /// As [`for_writing`](Self::for_writing), but it waits for its turn, as tests that share a folder must.
    pub fn when_free(folder: &Path) -> Result<Self> {
        create_folder(folder)?;
        Self::take(folder, |file| file.lock().map_err(TryLockError::Error))
    }

    fn take(folder: &Path, lock: fn(&File) -> Result<(), TryLockError>) -> Result<Self> {
        let Ok(file) = open(&super::resolved(folder)) else { return Ok(Self(None)) };
        match lock(&file) {
            Ok(()) => Ok(Self(Some(file))),
            Err(TryLockError::Error(_)) => Ok(Self(None)),
            Err(TryLockError::WouldBlock) => Err(Error::Usage(format!(
                "{} is in use by another run; wait for it to finish, or use another folder",
                legible_path(folder)
            ))),
        }
    }
}

impl Drop for FolderLock {
    /// Closing is not enough: a child that another thread is starting holds a copy of the handle for a moment.
    fn drop(&mut self) {
        _ = self.0.as_ref().map(File::unlock);
    }
}

#[cfg(not(windows))]
fn open(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows locks only files, but it can delete one when its last handle is closed.
#[cfg(windows)]
fn open(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .custom_flags(FILE_FLAG_DELETE_ON_CLOSE)
        .open(folder.join(".ronin-lock"))
}
