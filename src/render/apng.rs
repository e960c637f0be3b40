use crate::{
    Result,
    codec::{ApngFrame, ApngWriter, PngEffort, Tuning},
    geometry::Size,
    output::OutputFile,
    pipeline::{Sink, Worker},
    scene::Scene,
};
use std::ops::Range;

pub(super) struct ApngSink {
    file: OutputFile,
    writer: ApngWriter,
    first: u32,
    effort: PngEffort,
    tuning: Tuning,
}

impl ApngSink {
    pub fn new(file: OutputFile, scene: &Scene, frames: Range<u32>, effort: PngEffort, tuning: Tuning) -> Self {
        let writer = ApngWriter::new(frames.len() as u32, scene.fps());
        Self { file, writer, first: frames.start, effort, tuning }
    }
}

impl<'a> Sink<'a> for ApngSink {
    type Part = ApngFrame;

    fn worker(&self) -> Worker<'a, ApngFrame> {
        let (first, effort, tuning) = (self.first, self.effort, self.tuning.clone());
        Box::new(move |frame| {
            let whole = [frame.canvas.size().rect()];
            let changed = if frame.number == first { &whole[..] } else { &frame.update.changed };
            Ok(ApngFrame::new(frame.canvas, changed, effort, &tuning))
        })
    }

    fn receive(&mut self, _frame: u32, part: ApngFrame) -> Result<()> {
        self.file.write(&self.writer.bytes(part))
    }

    fn finish(&mut self) -> Result<()> {
        self.file.commit()
    }

    fn part_bytes(&self, view: Size) -> u64 {
        view.area() / 2
    }
}
