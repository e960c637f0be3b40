//! Files that have no name until they are whole, as Linux can make. Each takes one change to a folder rather than
//! three, and leaves nothing behind even if the process is killed.

use std::{fs::File, io};

/// Writes a whole file as `name`, replacing any that is there. Some file systems refuse, and so do kernels before 6.10
/// for all users but root.
#[cfg(target_os = "linux")]
pub(super) fn save(folder: &File, name: &str, bytes: &[u8]) -> io::Result<()> {
    use rustix::fs::{AtFlags, Mode, OFlags, linkat, openat, unlinkat};
    use std::io::Write;

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(openat(folder, c".", flags, Mode::from_raw_mode(0o666))?);
    file.write_all(bytes)?;
    let link = || linkat(&file, c"", folder, name, AtFlags::EMPTY_PATH);
    Ok(match link() {
        Err(rustix::io::Errno::EXIST) => unlinkat(folder, name, AtFlags::empty()).and_then(|()| link()),
        outcome => outcome,
    }?)
}

#[cfg(not(target_os = "linux"))]
pub(super) fn save(_folder: &File, _name: &str, _bytes: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
