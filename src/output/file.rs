use super::{PARTIAL, create_folder, parent};
use crate::{Error, Result};
use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};
use tempfile::TempPath;

/// A file that takes its name only when it is [committed](Self::commit). Dropped before that, it leaves no trace.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// `None` once committed, and for a device or a pipe, which cannot be replaced.
    partial: Option<TempPath>,
}

impl OutputFile {
    /// For a path that the user named, which may be a link or a device. Missing folders are made.
    pub fn create(path: &Path) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            let device = File::create(path).map_err(Error::writing(path))?;
            return Ok(Self { path: path.to_owned(), writer: BufWriter::new(device), partial: None });
        }
        let target = path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten();
        Self::replacing(target.as_deref().unwrap_or(path))
    }

    /// For a name of our own choosing. A link of that name is replaced, not followed.
    pub(crate) fn replacing(path: &Path) -> Result<Self> {
        create_folder(parent(path))?;
        // Opened by hand, since a temporary file would be readable by its owner alone.
        let partial = tempfile::Builder::new().prefix(PARTIAL).make_in(parent(path), |path| File::create_new(path));
        let (file, partial) = partial.map_err(Error::writing(path))?.into_parts();
        Ok(Self { path: path.to_owned(), writer: BufWriter::with_capacity(1 << 17, file), partial: Some(partial) })
    }

    /// Adds the last bytes, and commits it.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        self.commit()
    }

    /// Adds to its end.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).map_err(|cause| Error::writing(&self.path)(cause))
    }

    /// Puts it in place of any earlier file of its name.
    pub fn commit(&mut self) -> Result<()> {
        self.writer.flush().map_err(Error::writing(&self.path))?;
        let persist = |partial: TempPath| partial.persist(&self.path).map_err(|failed| failed.error);
        self.partial.take().map_or(Ok(()), persist).map_err(Error::writing(&self.path))
    }
}
