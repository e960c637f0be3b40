//! Paths that lead to a stream: a pipe, a device, or a file that the shell has opened for us.

use super::{parent, resolved};
use std::{
    fs::{self, File, Metadata},
    io,
    path::Path,
};

/// Tells a stream from every other, whatever it is called: its device and inode.
pub(super) type Identity = (u64, u64);

/// Whether `path` is a stream, and so is written in place.
pub(crate) fn is_stream(path: &Path) -> bool {
    let Ok(metadata) = fs::metadata(path) else { return false };
    !metadata.is_file()
        || standard_stream(&metadata).is_some()
        || resolved(parent(path)) == resolved("/dev/fd".as_ref())
}

/// Opens a stream so that what it holds stays, and what others write to it later comes after ours.
pub(super) fn open(path: &Path) -> io::Result<File> {
    match standard_stream(&fs::metadata(path)?) {
        // Opened again by name, a redirected file would have an offset of its own.
        Some(shared) => Ok(shared),
        None => File::options().append(true).open(path),
    }
}

/// The stream at `path`, unless it is the null device, which any number of outputs may share.
pub(super) fn identity_at(path: &Path) -> Option<Identity> {
    fs::metadata(path).ok().and_then(|metadata| identity(&metadata)).filter(|&found| Some(found) != null_device())
}

/// The same for standard output.
pub(super) fn standard_output() -> Option<Identity> {
    let [output, _] = standard_streams();
    identity(&output?.metadata().ok()?).filter(|&found| Some(found) != null_device())
}

/// Whether what is written to `path` would be mixed with what is printed.
pub fn is_standard_output(path: &Path) -> bool {
    identity_at(path).is_some_and(|found| Some(found) == standard_output())
}

fn null_device() -> Option<Identity> {
    identity(&fs::metadata("/dev/null").ok()?)
}

fn standard_stream(wanted: &Metadata) -> Option<File> {
    let wanted = identity(wanted)?;
    let is_wanted = |stream: &File| stream.metadata().is_ok_and(|metadata| identity(&metadata) == Some(wanted));
    standard_streams().into_iter().flatten().find(is_wanted)
}

/// Duplicates of standard output and standard error.
#[cfg(unix)]
fn standard_streams() -> [Option<File>; 2] {
    use std::os::fd::AsFd;
    [io::stdout().as_fd(), io::stderr().as_fd()].map(|stream| stream.try_clone_to_owned().ok().map(File::from))
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.dev(), metadata.ino()))
}

/// Elsewhere no path leads to them.
#[cfg(not(unix))]
fn standard_streams() -> [Option<File>; 2] {
    [None, None]
}

#[cfg(not(unix))]
fn identity(_metadata: &Metadata) -> Option<Identity> {
    None
}
