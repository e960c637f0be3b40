//! The painting pipeline that every run takes. It knows nothing of file formats.
//!
//! ```text
//! sources ──▶ queue ──▶ sorter ──▶ filters ──▶ compositor ──▶ sinks' workers ──▶ queue ──▶ sinks
//! (concurrent)          └──────────────── a lane, one for each thread ───────┘            (in order)
//! ```
//!
//! Work moves in *runs* of frames, since a small frame costs less than waking a thread. A lane takes a run through
//! to its files while the pixels are still in that core's cache. It first replays the last update or two before the
//! run, and that one mechanism gives both threads and shards. Pool tasks never block: the calling thread waits,
//! hands finished frames on in order, and starts a run when there is room.
//!
//! [`Render`](crate::render::Render) is the way in.

mod control;
mod coordinator;
mod crew;
mod deadline;
mod floor;
mod lane;
mod metrics;
mod pacing;
mod painter;
mod queue;
mod refresh;
mod schedule;
mod sink;
mod sketch;
mod sorter;

pub use control::Stop;
pub(crate) use coordinator::Pipeline;
pub use crew::Joiner;
pub use deadline::Deadline;
pub use metrics::{Metrics, QueueMetrics, StageMetrics};
pub use painter::{Filter, Moment, Source};
pub(crate) use painter::{Stage, TimedBackdrop};
pub use queue::FrameQueue;
pub use sink::{Frame, Sink, Worker};
