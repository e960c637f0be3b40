//! Holds a lane's small files back, to write several in a row.
//!
//! Making a file runs through more of the kernel than a core's caches and branch predictors hold. Taking turns with it
//! on every frame leaves both it and the lane starting cold.

use crate::{Result, output::FolderWriter, pipeline::Frame, report::FrameNames};
use std::{ops::Range, path::Path};

/// Any more would gain little, and would leave the cache.
const MOST_FILES: usize = 16;
const MOST_BYTES: usize = 256 << 10;
/// Copying a larger one would cost what holding it saves.
const LARGEST_FILE: usize = MOST_BYTES / 8;

pub(super) struct HeldFiles {
    writer: FolderWriter,
    names: FrameNames,
    /// Each frame, and where in `bytes` its file is.
    files: Vec<(u32, Range<usize>)>,
    bytes: Vec<u8>,
}

impl HeldFiles {
    pub fn new(folder: &Path, names: FrameNames) -> Self {
        Self { writer: FolderWriter::new(folder), names, files: Vec::new(), bytes: Vec::new() }
    }

    /// Writes the file of a frame, now or at the latest with the last of its batch.
    pub fn add(&mut self, frame: &Frame, file: &[u8]) -> Result<()> {
        let has_room = self.files.len() < MOST_FILES && self.bytes.len() + file.len() <= MOST_BYTES;
        if has_room && file.len() <= LARGEST_FILE && !frame.ends_batch {
            self.files.push((frame.number, self.bytes.len()..self.bytes.len() + file.len()));
            self.bytes.extend_from_slice(file);
            return Ok(());
        }
        self.write_all()?;
        self.writer.save(&self.names.of(frame.number), file)
    }

    fn write_all(&mut self) -> Result<()> {
        for (frame, bytes) in self.files.drain(..) {
            self.writer.save(&self.names.of(frame), &self.bytes[bytes])?;
        }
        self.bytes.clear();
        Ok(())
    }
}

impl Drop for HeldFiles {
    /// Any that are left belong to a run that has stopped, and has an error of its own to report.
    fn drop(&mut self) {
        _ = self.write_all();
    }
}
