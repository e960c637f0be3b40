use super::{QueueMetrics, control::Control, lane::Finished, sink::AnySink};
use crate::Result;
use std::ops::Range;

/// The end of the pipeline, which hands finished frames to the sinks in order.
#[derive(Default)]
pub(super) struct RefreshPainter<'a> {
    pub sinks: Vec<Box<dyn AnySink<'a> + 'a>>,
    pub has_begun: bool,
    pub dropped: u64,
    pub replayed: u64,
    pub paint_queue: QueueMetrics,
}

impl RefreshPainter<'_> {
    pub fn hand_on(&mut self, frames: Range<u32>, finished: Finished, control: &Control) -> Result<()> {
        self.has_begun = true;
        self.dropped += finished.dropped;
        self.replayed += finished.replayed;
        self.paint_queue = self.paint_queue.merged(finished.paint_queue);
        for (frame, parts) in frames.zip(finished.parts) {
            control.check()?;
            self.sinks.iter_mut().zip(parts).try_for_each(|(sink, part)| sink.receive_any(frame, part))?;
        }
        Ok(())
    }
}
