//! x
pub mod engine;
mod error;
pub mod geometry;
pub mod raster;
pub use error::{Error, InputError, Place, Result};
mod input;
pub mod pipeline;

/// A panic while a lock is held is reported where it happens, and must not cause more.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
pub mod scene;
