use super::{pictures::Encoding, scale::Enlarger};
use crate::{
    Result,
    codec::{ApngFrame, ApngWriter},
    geometry::Size,
    output::OutputFile,
    pipeline::{Sink, Worker},
};
use std::ops::Range;

pub(super) struct ApngSink {
    file: OutputFile,
    writer: ApngWriter,
    first: u32,
    encoding: Encoding,
}

impl ApngSink {
    pub fn new(file: OutputFile, fps: f64, frames: Range<u32>, encoding: Encoding) -> Self {
        let writer = ApngWriter::new(frames.len() as u32, fps);
        Self { file, writer, first: frames.start, encoding }
    }
}

impl<'a> Sink<'a> for ApngSink {
    type Part = ApngFrame;

    fn worker(&self) -> Worker<'a, ApngFrame> {
        let first = self.first;
        let Encoding { effort, tuning, scale } = self.encoding.clone();
        let mut enlarger = Enlarger::new(scale);
        Box::new(move |frame| {
            let (canvas, _) = enlarger.enlarge(frame.canvas, frame.unseen);
            let whole = [frame.canvas.size().rect()];
            let changed = if frame.number == first { &whole[..] } else { &frame.update.changed };
            let changed: Vec<_> = changed.iter().map(|&rect| scale.rect(rect)).collect();
            Ok(ApngFrame::new(canvas, &changed, effort, &tuning))
        })
    }

    fn receive(&mut self, _frame: u32, part: ApngFrame) -> Result<()> {
        self.file.write(&self.writer.bytes(part))
    }

    fn finish(&mut self) -> Result<()> {
        self.file.commit()
    }

    fn part_bytes(&self, view: Size) -> u64 {
        self.encoding.scale.size(view).area() / 2
    }
}
