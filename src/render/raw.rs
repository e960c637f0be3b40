use super::scale::{Enlarger, Scale};
use crate::{
    Error, Result,
    geometry::Size,
    pipeline::{Sink, Worker},
};
use std::{io::Write, path::PathBuf};

/// Streams frames as packed RGB24.
pub(super) struct RawSink<W> {
    pub stream: W,
    pub name: PathBuf,
    pub scale: Scale,
}

impl<'a, W: Write + Send> Sink<'a> for RawSink<W> {
    type Part = Vec<u8>;

    fn worker(&self) -> Worker<'a, Vec<u8>> {
        let mut enlarger = Enlarger::new(self.scale);
        Box::new(move |frame| Ok(enlarger.enlarge(frame.canvas, frame.unseen).0.to_image().into_raw()))
    }

    fn receive(&mut self, _frame: u32, pixels: Vec<u8>) -> Result<()> {
        self.stream.write_all(&pixels).and_then(|()| self.stream.flush()).map_err(Error::writing(&self.name))
    }

    fn part_bytes(&self, view: Size) -> u64 {
        self.scale.size(view).area() * 3
    }
}
