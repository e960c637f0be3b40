//! Stopping: on request, and on the first failure of any painter.

use crate::{Error, Result, system::memory};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

/// A switch that stops every run that was given a clone of it, with [`Error::Interrupted`].
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Throws the switch, from any thread.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// An error once the switch has been thrown.
    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// What the painters of one run look at between steps.
pub(super) struct Control {
    stop: Stop,
    /// Only the first: the others follow from it.
    failure: OnceLock<Error>,
}

impl Control {
    pub fn new(stop: Stop) -> Self {
        Self { stop, failure: OnceLock::new() }
    }

    pub fn check(&self) -> Result<()> {
        self.stop.check()?;
        if self.is_sound() { Ok(()) } else { Err(Error::Interrupted) }
    }

    /// Whether to give up on a frame whose time runs out at `expiry`. Once true, it stays so.
    pub fn cancels(&self, expiry: Option<Instant>) -> bool {
        self.check().is_err() || expiry.is_some_and(|expiry| Instant::now() >= expiry)
    }

    pub fn is_sound(&self) -> bool {
        self.failure.get().is_none()
    }

    /// Runs `work`. If it fails or panics, everyone stops, and this gives `None`.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| memory::catch(work))).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Error::Painter(format!("it panicked: {}", message.unwrap_or("no message")).into()))
        });
        outcome.map_err(|error| self.failure.set(error)).ok()
    }

    pub fn take_result(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }
}
