use serde::Deserialize;
use std::{fs::File, io::BufReader, path::Path};

/// The frame files that the report at `path` lists; none if it is missing or no report.
pub(crate) fn listed_files(path: &Path) -> Vec<String> {
    #[derive(Deserialize)]
    struct Report {
        #[serde(default)]
        earlier: Vec<String>,
        frames: Vec<Entry>,
    }

    #[derive(Deserialize)]
    struct Entry {
        file: String,
    }

    // Streamed, since a crowded scene's report can be larger than we would hold in memory.
    let report = File::open(path).ok().and_then(|file| serde_json::from_reader::<_, Report>(BufReader::new(file)).ok());
    let Some(Report { earlier, frames }) = report else { return Vec::new() };
    frames.into_iter().map(|entry| entry.file).chain(earlier).collect()
}
