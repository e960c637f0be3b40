//! From layer painters to one ordered list of stamps for each frame.

use super::{FrameQueue, Moment, QueueMetrics, Stage, control::Control, crew::Crew, metrics::Stopwatches};
use crate::{
    Error, Result,
    engine::{Stamp, sort_for_drawing},
};
use rayon::prelude::*;

/// What every step of a run may look at.
pub(super) struct Shared<'a> {
    pub stage: &'a dyn Stage,
    pub control: Control,
    pub watches: Stopwatches,
}

/// One source's stamps for one frame.
struct PaintEvent<'a> {
    source: usize,
    stamps: Vec<Stamp<'a>>,
}

/// The events of some frames, which come out sorted a frame at a time.
pub(super) struct Sorter<'r, 'a> {
    shared: &'r Shared<'a>,
    crew: &'r Crew<'a>,
    events: FrameQueue<PaintEvent<'a>>,
}

impl<'r, 'a> Sorter<'r, 'a> {
    /// Has the sources paint `frames`, which rise: side by side on the current pool if `concurrently`.
    pub fn gather(shared: &'r Shared<'a>, crew: &'r Crew<'a>, frames: &[u32], concurrently: bool) -> Result<Self> {
        let events = FrameQueue::new(frames.len() * crew.sources.len(), 0);
        let sorter = Self { shared, crew, events };
        let paint = |source| shared.control.guard(|| shared.watches.layers.time(|| sorter.paint(source, frames)));
        let mut sources = 0..crew.sources.len();
        let painted =
            if concurrently { sources.into_par_iter().try_for_each(paint) } else { sources.try_for_each(paint) };
        painted.map(|()| sorter).ok_or(Error::Interrupted)
    }

    fn paint(&self, source: usize, frames: &[u32]) -> Result<()> {
        let (joined, painter) = &self.crew.sources[source];
        let mut expected = 0;
        for &frame in frames {
            self.shared.control.check()?;
            let mut stamps = Vec::with_capacity(expected);
            if frame >= *joined {
                self.at(frame, |moment| painter.paint(moment, &mut stamps))?;
            }
            stamps.iter_mut().for_each(|stamp| stamp.source = source as u32);
            expected = stamps.len() + stamps.len() / 8;
            self.events.push(frame, PaintEvent { source, stamps });
        }
        Ok(())
    }

    fn at(&self, frame: u32, ask: impl FnOnce(Moment) -> Result<()>) -> Result<()> {
        let Shared { stage, control, .. } = self.shared;
        let cancelled = &|| control.check().is_err();
        ask(Moment { frame, camera: stage.camera(frame), view: stage.view().rect(), cancelled })
    }

    /// The stamps of the next frame that is wanted, filtered and in drawing order. Frames that are passed over
    /// lose their events.
    pub fn stamps(&self, frame: u32) -> Result<Vec<Stamp<'a>>> {
        self.shared.watches.sort.time(|| {
            self.events.listen_for(frame);
            let mut events: Vec<_> = self.crew.sources.iter().map_while(|_| self.events.pop()).collect();
            events.sort_unstable_by_key(|event| event.source);
            let mut layers = events.into_iter().map(|event| event.stamps);
            let mut stamps = layers.next().unwrap_or_default();
            layers.for_each(|layer| stamps.extend(layer));
            sort_for_drawing(&mut stamps);
            for (_, filter) in self.crew.filters.iter().filter(|(joined, _)| frame >= *joined) {
                self.at(frame, |moment| filter.filter(moment, &mut stamps))?;
                sort_for_drawing(&mut stamps);
            }
            // A plugged-in painter may have placed its stamps for some larger view.
            let view = self.shared.stage.view().rect();
            match stamps.iter().find(|stamp| !view.contains(stamp.bounds())) {
                Some(stamp) => Err(Error::Painter(format!("a stamp at {:?} leaves the view", stamp.bounds()).into())),
                None => Ok(stamps),
            }
        })
    }

    pub fn metrics(&self) -> QueueMetrics {
        self.events.metrics()
    }
}
