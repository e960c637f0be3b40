//! Files that have no name until they are whole, as Linux can make. Each takes one change to a folder rather than three,
//! and leaves nothing behind even if the process is killed.

use rustix::{
    fs::{AtFlags, Mode, OFlags, linkat, openat, unlinkat},
    io::Errno,
};
use std::{
    fs::File,
    io::{self, Write},
};

/// Puts a whole file in place of any of its `name`. Some file systems refuse, as kernels before 6.10 do for all but root.
pub(super) fn save(folder: &File, name: &str, bytes: &[u8]) -> io::Result<()> {
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = File::from(openat(folder, c".", flags, Mode::from_raw_mode(0o666))?);
    file.write_all(bytes)?;
    let link = || linkat(&file, c"", folder, name, AtFlags::EMPTY_PATH);
    match link() {
        Err(Errno::EXIST) => unlinkat(folder, name, AtFlags::empty()).and_then(|()| link()),
        outcome => outcome,
    }
    .map_err(io::Error::from)
}
