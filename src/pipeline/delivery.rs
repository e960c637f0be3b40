use super::{control::Control, dispatcher::Finished, metrics::LaneMetrics, sink::AnySink};
use crate::{Result, geometry::Size};

/// The end of the pipeline, which hands finished frames to the sinks in order.
#[derive(Default)]
pub(super) struct Delivery<'a> {
    pub sinks: Vec<Box<dyn AnySink<'a> + 'a>>,
    /// The frame that the sinks need next.
    pub next_frame: u32,
    /// Of all the frames so far.
    pub metrics: LaneMetrics,
}

impl Delivery<'_> {
    pub fn hand_on(&mut self, finished: Finished, control: &Control) -> Result<()> {
        self.metrics.add(finished.metrics);
        for parts in finished.parts {
            control.check()?;
            self.sinks.iter_mut().zip(parts).try_for_each(|(sink, part)| sink.receive_any(self.next_frame, part))?;
            self.next_frame += 1;
        }
        Ok(())
    }

    /// What the sinks expect their parts of one frame to take.
    pub fn part_bytes(&self, view: Size) -> u64 {
        self.sinks.iter().map(|sink| sink.any_part_bytes(view)).sum()
    }
}
