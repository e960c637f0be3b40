//! Reads a report that an earlier run left.

use crate::engine::Buffering;
use serde::{Deserialize, de::IgnoredAny};
use std::{fs::File, io::BufReader, path::Path};

/// The reader chooses what to make of a list of rects and of a list of draws, which are nearly all of the file.
#[derive(Deserialize)]
pub(crate) struct StoredReport<Rects, Draws> {
    pub size: Option<[u32; 2]>,
    pub buffer: Option<Buffering>,
    #[serde(default)]
    earlier: Vec<String>,
    pub frames: Vec<StoredFrame<Rects, Draws>>,
}

/// A summary has none of the lists.
#[derive(Deserialize)]
pub(crate) struct StoredFrame<Rects, Draws> {
    #[serde(default)]
    pub frame: u64,
    pub file: Option<String>,
    pub erase: Option<Rects>,
    pub draw: Option<Draws>,
    pub present: Option<Rects>,
}

/// The frame files that the report at `path` lists; none if it is missing or no report.
pub(crate) fn listed_files(path: &Path) -> Vec<String> {
    // Streamed, since a crowded scene's report can be larger than we would hold in memory.
    let read = |file| serde_json::from_reader::<_, StoredReport<IgnoredAny, IgnoredAny>>(BufReader::new(file)).ok();
    let Some(StoredReport { earlier, frames, .. }) = File::open(path).ok().and_then(read) else { return Vec::new() };
    frames.into_iter().filter_map(|entry| entry.file).chain(earlier).collect()
}
