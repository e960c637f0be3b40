use serde::Deserialize;
use std::{fs::File, io::BufReader, path::Path};

/// The frame files that the report at `path` lists; none if it is missing or no report.
pub(crate) fn listed_files(path: &Path) -> Vec<String> {
    #[derive(Deserialize)]
    struct Report {
        frames: Vec<Entry>,
    }

    #[derive(Deserialize)]
    struct Entry {
        file: String,
    }

    // Streamed, since a crowded scene's report can be larger than we would hold in memory.
    let report = File::open(path).ok().and_then(|file| serde_json::from_reader::<_, Report>(BufReader::new(file)).ok());
    report.into_iter().flat_map(|report| report.frames).map(|entry| entry.file).collect()
}
