//! The painters of a pipeline, and how more of them join while it runs.

use super::{Filter, Sink, Source, sink::AnySink};
use crate::engine::Stamp;
use std::sync::{Arc, Mutex, MutexGuard};

/// The painters that make a frame's stamps, each with the frame on which it joined.
#[derive(Clone, Default)]
pub(super) struct Crew<'a> {
    pub sources: Vec<(u32, Arc<dyn Source<'a> + 'a>)>,
    pub filters: Vec<(u32, Arc<dyn Filter<'a> + 'a>)>,
}

impl Crew<'_> {
    pub fn write_name(&self, stamp: &Stamp, name: &mut String) {
        self.sources[stamp.source as usize].1.name(stamp.id, name);
    }
}

#[derive(Default)]
pub(super) struct Roster<'a> {
    /// Runs in flight keep the crew that they started with.
    crew: Arc<Crew<'a>>,
    pub new_sinks: Vec<Box<dyn AnySink<'a> + 'a>>,
    /// The first frame that has not been started; zero until the pipeline runs.
    current: u32,
}

pub(super) enum Start<'a> {
    With(Arc<Crew<'a>>),
    /// These were promised the current frame, so nothing has started.
    AfterAdmitting(Vec<Box<dyn AnySink<'a> + 'a>>),
}

/// Plugs painters into a pipeline, before it runs or from any thread while it does.
///
/// One that joins late starts on the current frame, the first that has not been started. Each method returns it.
#[derive(Clone, Default)]
pub struct Joiner<'a>(Arc<Mutex<Roster<'a>>>);

impl<'a> Joiner<'a> {
    /// Adds sprites. Where their order ties with earlier sources', they are drawn later.
    pub fn source(&self, source: impl Source<'a> + 'a) -> u32 {
        self.enlist(|crew, frame| crew.sources.push((frame, Arc::new(source))))
    }

    /// Adds a filter after the others.
    pub fn filter(&self, filter: impl Filter<'a> + 'a) -> u32 {
        self.enlist(|crew, frame| crew.filters.push((frame, Arc::new(filter))))
    }

    /// Adds a sink after the others. Pass `&mut sink` to keep it.
    pub fn sink(&self, sink: impl Sink<'a> + 'a) -> u32 {
        let mut roster = self.roster();
        roster.new_sinks.push(Box::new(sink));
        roster.current
    }

    /// Makes `end` the current frame.
    pub(super) fn start_frames_until(&self, end: u32) -> Start<'a> {
        let mut roster = self.roster();
        if !roster.new_sinks.is_empty() {
            return Start::AfterAdmitting(std::mem::take(&mut roster.new_sinks));
        }
        roster.current = end;
        Start::With(roster.crew.clone())
    }

    pub(super) fn enlist(&self, add: impl FnOnce(&mut Crew<'a>, u32)) -> u32 {
        let mut roster = self.roster();
        let frame = roster.current;
        add(Arc::make_mut(&mut roster.crew), frame);
        frame
    }

    pub(super) fn roster(&self) -> MutexGuard<'_, Roster<'a>> {
        crate::lock(&self.0)
    }
}
