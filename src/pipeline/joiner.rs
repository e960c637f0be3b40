//! The painters of a pipeline, and how more of them join while it runs.

use super::{Filter, Paintable, Sink, Source, sink::AnySink};
use crate::{engine::Stamp, lock};
use std::{
    fmt,
    sync::{Arc, Mutex},
};

/// A source or a filter, and the first frame that it takes part in.
pub(super) struct Joined<P: ?Sized> {
    pub painter: Arc<P>,
    pub first_frame: u32,
}

impl<P: ?Sized> Clone for Joined<P> {
    fn clone(&self) -> Self {
        Self { painter: self.painter.clone(), first_frame: self.first_frame }
    }
}

/// The painters that decide a frame's stamps.
#[derive(Clone, Default)]
pub(super) struct Painters<'a> {
    pub sources: Vec<Joined<dyn Source<'a> + 'a>>,
    pub filters: Vec<Joined<dyn Filter<'a> + 'a>>,
}

impl Painters<'_> {
    pub fn write_name(&self, stamp: &Stamp, name: &mut String) {
        self.sources[stamp.source as usize].painter.name(stamp.id, name);
    }
}

#[derive(Default)]
struct JoinerState<'a> {
    /// A batch keeps the painters that it started with.
    painters: Arc<Painters<'a>>,
    /// Those that have joined since the last batch started.
    new_sinks: Vec<Box<dyn AnySink<'a> + 'a>>,
    /// The first frame that has not been started; zero until the pipeline runs.
    current_frame: u32,
}

/// Plugs painters into a pipeline, before it runs or from any thread while it does.
///
/// One that joins late starts on the current frame, the first that has not been started. Each method returns it.
#[derive(Clone, Default)]
pub struct Joiner<'a>(Arc<Mutex<JoinerState<'a>>>);

impl<'a> Joiner<'a> {
    /// Adds sprites. Where their order ties with earlier sources', they are drawn later.
    pub fn source(&self, source: impl Source<'a> + 'a) -> u32 {
        self.join(|painters, first_frame| painters.sources.push(Joined { painter: Arc::new(source), first_frame }))
    }

    /// Adds a filter after the others.
    pub fn filter(&self, filter: impl Filter<'a> + 'a) -> u32 {
        self.join(|painters, first_frame| painters.filters.push(Joined { painter: Arc::new(filter), first_frame }))
    }

    /// Adds a sink after the others. Pass `&mut sink` to keep it.
    pub fn sink(&self, sink: impl Sink<'a> + 'a) -> u32 {
        let mut state = lock(&self.0);
        state.new_sinks.push(Box::new(sink));
        state.current_frame
    }

    /// One that starts with the layers of `scene` as its sources.
    pub(super) fn of(scene: &'a dyn Paintable) -> Self {
        let sources = scene.layers().into_iter().map(|painter| Joined { painter, first_frame: 0 }).collect();
        let painters = Arc::new(Painters { sources, filters: Vec::new() });
        Self(Arc::new(Mutex::new(JoinerState { painters, ..JoinerState::default() })))
    }

    /// The sources and filters that have joined so far.
    pub(super) fn painters(&self) -> Arc<Painters<'a>> {
        lock(&self.0).painters.clone()
    }

    pub(super) fn take_new_sinks(&self) -> Vec<Box<dyn AnySink<'a> + 'a>> {
        std::mem::take(&mut lock(&self.0).new_sinks)
    }

    /// Makes `end` the current frame, and gives the painters of the frames before it. It does neither if there are
    /// new sinks to take first, since they were promised the current frame.
    pub(super) fn start_frames_until(&self, end: u32) -> Option<Arc<Painters<'a>>> {
        let mut state = lock(&self.0);
        if !state.new_sinks.is_empty() {
            return None;
        }
        state.current_frame = end;
        Some(state.painters.clone())
    }

    fn join(&self, add: impl FnOnce(&mut Painters<'a>, u32)) -> u32 {
        let mut state = lock(&self.0);
        let frame = state.current_frame;
        add(Arc::make_mut(&mut state.painters), frame);
        frame
    }
}

impl fmt::Debug for Joiner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Joiner").field("current_frame", &lock(&self.0).current_frame).finish_non_exhaustive()
    }
}
