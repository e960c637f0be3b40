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
}

impl<'a, W: Write + Send> Sink<'a> for RawSink<W> {
    type Part = Vec<u8>;

    fn worker(&self) -> Worker<'a, Vec<u8>> {
        Box::new(|frame| Ok(frame.canvas.to_image().into_raw()))
    }

    fn receive(&mut self, _frame: u32, pixels: Vec<u8>) -> Result<()> {
        self.stream.write_all(&pixels).and_then(|()| self.stream.flush()).map_err(Error::writing(&self.name))
    }

    fn part_bytes(&self, view: Size) -> u64 {
        view.area() * 3
    }
}
