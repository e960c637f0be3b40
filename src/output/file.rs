use super::{
    create_folder, parent,
    partial::{Partial, is_pinned, put_in_place},
    remove, stream,
};
use crate::{Error, Result};
use std::{
    env,
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

/// Enough that a report's many short lines take few system calls.
const BUFFER_BYTES: usize = 1 << 17;

/// A file that takes its name only when it is [committed](Self::commit). Dropped before that, it leaves no trace.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// `None` once committed, and for a stream, which is written in place.
    partial: Option<Partial>,
}

impl OutputFile {
    /// For a path that the user named, which may be a link or a stream. Missing folders are made.
    pub fn create(path: &Path) -> Result<Self> {
        if !stream::is_stream(path) {
            return Self::replacing(&followed(path));
        }
        let stream = stream::open(path).map_err(Error::writing(path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::with_capacity(BUFFER_BYTES, stream), partial: None })
    }

    /// Deletes the file that [`create`](Self::create) would replace, so that it cannot pass for this run's. A stream
    /// is left alone.
    pub fn remove_earlier(path: &Path) -> Result<()> {
        if stream::is_stream(path) { Ok(()) } else { remove(&followed(path)) }
    }

    /// For a name of our own choosing. A link of that name is replaced, not followed.
    pub(crate) fn replacing(path: &Path) -> Result<Self> {
        create_folder(parent(path))?;
        let start_in = |folder: &Path| Partial::new(folder, |partial| File::create_new(partial));
        let started = match start_in(parent(path)) {
            Err(cause) if is_pinned(path, &cause) => start_in(&env::temp_dir()),
            outcome => outcome,
        };
        let (partial, file) = started.map_err(Error::writing(path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::with_capacity(BUFFER_BYTES, file), partial: Some(partial) })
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
        let Some(partial) = self.partial.take() else { return Ok(()) };
        put_in_place(partial.path(), &self.path).map_err(Error::writing(&self.path))
    }
}

/// Where the link at `path` leads, even if nothing is there yet; or else `path`.
fn followed(path: &Path) -> PathBuf {
    match fs::read_link(path) {
        Ok(target) => fs::canonicalize(path).unwrap_or_else(|_| parent(path).join(target)),
        Err(_) => path.to_owned(),
    }
}
