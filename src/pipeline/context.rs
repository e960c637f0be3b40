use super::{Deadline, Paintable, control::Control, metrics::Stopwatches};
use crate::{
    engine::{Compositor, Settings},
    raster::Format,
};
use std::time::Duration;

/// What every part of a run may look at, from any thread.
pub(super) struct Context<'a> {
    pub scene: &'a dyn Paintable,
    pub format: Format,
    pub settings: Settings,
    pub deadline: Option<Deadline>,
    pub control: Control,
    pub watches: Stopwatches,
}

impl<'a> Context<'a> {
    /// How long a frame may take, if the deadline is a time.
    pub fn time_limit(&self) -> Option<Duration> {
        match self.deadline? {
            Deadline::Time(limit) => Some(limit),
            Deadline::Pixels(_) => None,
        }
    }

    pub fn new_compositor(&self) -> Compositor<'a> {
        Compositor::new(self.scene.view(), &self.format, self.settings.clone())
    }
}
