//! The painting pipeline that every run takes. It knows nothing of file formats.
//!
//! ```text
//! sources ──▶ queue ──▶ sorter ──▶ filters ──▶ compositor ──▶ sinks' workers ──▶ queue ──▶ sinks
//! (any thread)          └──────────────────────── a lane ────────────────────┘            (in order)
//! ```
//!
//! A small frame costs less than waking a thread, so work moves in *batches* of consecutive frames. This is the life
//! of one:
//!
//! 1. The calling thread cuts it from the frames that are left, and notes which of them a pixel deadline drops.
//! 2. It waits for a *lane*: an engine with its own surfaces and a worker of each sink.
//! 3. Unless the lane has just painted the frames before, it replays the last update or two before the batch. That
//!    one mechanism gives both threads and shards.
//! 4. For each frame, the sources post their stamps to a queue, and the lane sorts, filters and paints them. The
//!    workers make their parts while the pixels are still in that core's cache.
//! 5. The calling thread hands the parts to the sinks in order, which makes room for another batch. In the
//!    command, it paints batches on a lane of its own while it has none to hand on.
//!
//! Where no thread can be started, the calling thread does all of it. [`Render`](crate::render::Render) is the way in.

mod context;
mod control;
mod coordinator;
mod deadline;
mod delivery;
mod dispatcher;
mod drops;
mod joiner;
mod lane;
mod metrics;
mod pacing;
mod painter;
mod queue;
mod resources;
mod schedule;
mod sink;
mod sketch;
mod sorter;
mod stepper;
mod unseen;

pub use control::Stop;
pub(crate) use coordinator::Pipeline;
pub use deadline::Deadline;
pub use joiner::Joiner;
pub use metrics::{Metrics, QueueMetrics, StageMetrics};
pub use painter::{Filter, Moment, Source};
pub(crate) use painter::{Paintable, TimedBackdrop};
pub use queue::FrameQueue;
pub(crate) use sink::{AnyPart, AnySink, Captured};
pub use sink::{Frame, Sink, Worker};
pub(crate) use sketch::Sketch;
pub(crate) use stepper::Stepper;
