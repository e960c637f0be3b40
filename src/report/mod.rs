//! The JSON report: its totals, its writer and its reader. `docs/report.md` describes the file.

mod entry;
mod header;
mod names;
mod reader;
mod totals;
mod writer;

pub(crate) use header::EngineRecord;
pub(crate) use header::Header;
pub(crate) use names::FrameNames;
pub(crate) use reader::{StoredFrame, StoredReport, listed_files};
pub use totals::Sums;
pub use writer::Detail;
pub(crate) use writer::ReportSink;

/// The version of the report's format.
const VERSION: u32 = 1;
/// The report's name in its folder.
pub const FILE_NAME: &str = "report.json";
