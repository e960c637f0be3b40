//! A folder with a PNG for each frame.

use crate::{
    Result,
    codec::PngEncoder,
    output::FolderWriter,
    pipeline::{Frame, Sink, Worker},
    report::FrameNames,
};
use std::path::PathBuf;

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
