//! Files and folders that are still being written, and how they take their place.

use crate::lock;
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::Mutex,
};

const PREFIX: &str = ".ronin-partial-";

/// Every [`Partial`] that is alive, for a program that must leave without dropping them.
static ALIVE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A file or folder under a random name, which is deleted when this is dropped.
#[derive(Debug)]
pub(super) struct Partial(PathBuf);

impl Partial {
    /// Has `create` make it in `folder`. A file made by `tempfile` itself would be readable by its owner alone.
    pub fn new<T>(folder: &Path, create: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(Self, T)> {
        let mut alive = lock(&ALIVE);
        let (made, path) =
            tempfile::Builder::new().prefix(PREFIX).disable_cleanup(true).make_in(folder, create)?.into_parts();
        alive.insert(path.to_path_buf());
        Ok((Self(path.to_path_buf()), made))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        discard(&self.0);
        lock(&ALIVE).remove(&self.0);
    }
}

/// Deletes all that is half written, for a program that is about to exit while its runs are still going.
pub fn discard_partial_files() {
    lock(&ALIVE).iter().for_each(|path| discard(path));
}

/// Deletes what a run that was killed left half written in `folder`, which the caller has locked.
pub(crate) fn remove_abandoned(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let partial = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()));
    partial.for_each(|entry| discard(&entry.path()));
}

/// A failure leaves only litter, and must not hide the error that led here.
fn discard(path: &Path) {
    _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

/// Puts the whole file `partial` in place of any at `path`.
pub(super) fn put_in_place(partial: &Path, path: &Path) -> io::Result<()> {
    match fs::rename(partial, path) {
        Err(cause) if is_pinned(path, &cause) => {
            io::copy(&mut File::open(partial)?, &mut File::create(path)?).map(drop)
        }
        outcome => outcome,
    }
}

/// Whether `cause` says that the file at `path` cannot leave its folder, though it may be written: it is mounted, as
/// containers do, or its folder is read-only.
pub(super) fn is_pinned(path: &Path, cause: &io::Error) -> bool {
    use ErrorKind::{CrossesDevices, PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(cause.kind(), ResourceBusy | CrossesDevices | PermissionDenied | ReadOnlyFilesystem)
        && path.symlink_metadata().is_ok_and(|existing| existing.is_file())
        && File::options().write(true).open(path).is_ok()
}
