//! A folder with a PNG for each frame.

use crate::{
    Result,
    codec::PngEncoder,
    output::FolderWriter,
    pipeline::{Frame, Sink, Worker},
    report::{self, FrameNames},
};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

/// Turns each frame that a lane sees into a file.
pub(crate) trait Picture: Send {
    fn png(&mut self, frame: &Frame) -> &[u8];
}

impl Picture for PngEncoder {
    fn png(&mut self, frame: &Frame) -> &[u8] {
        self.encode(frame.canvas, frame.unseen)
    }
}

pub(super) struct PictureSink<F> {
    pub folder: PathBuf,
    pub names: FrameNames,
    pub picture: F,
}

impl<'a, P: Picture + 'a, F: Fn() -> P + Send> Sink<'a> for PictureSink<F> {
    type Part = ();

    fn worker(&self) -> Worker<'a, ()> {
        let (names, mut picture) = (self.names, (self.picture)());
        let mut files = FolderWriter::for_disposable_files(&self.folder);
        Box::new(move |frame| files.save(&names.of(frame.number), picture.png(frame)))
    }

    fn receive(&mut self, _frame: u32, (): ()) -> Result<()> {
        Ok(())
    }
}

/// The frames in `folder` that its report lists and a scene of `frames` does not have.
///
/// The names come from the folder and must be a frame's, so no report can lead us to any other file.
pub(super) fn stale_frames(folder: &Path, frames: u32) -> Vec<String> {
    let names = FrameNames::new(frames);
    let is_surplus = |name: &String| names.frame_called(name).is_none_or(|frame| frame >= frames);
    let surplus: FxHashSet<String> = FrameNames::present_in(folder).filter(is_surplus).collect();
    if surplus.is_empty() {
        return Vec::new();
    }
    report::listed_files(&folder.join(report::FILE_NAME)).into_iter().filter(|name| surplus.contains(name)).collect()
}
