//! How an open player hears that it has been written again. `scripts/watch.js` is the listener.

use crate::{
    Error, Result,
    output::{self, OutputFile},
    render::Render,
    text::legible_path,
};
use serde::Serialize;
use std::{
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

/// A page that is written again and again, and the script beside it that says how things stand. Dropping it deletes
/// the script.
#[derive(Debug)]
pub struct WatchedPlayer {
    page: PathBuf,
    script: PathBuf,
    /// When the latest run began, in milliseconds since 1970, so that a page also follows a command started anew.
    begun: u64,
    /// The same for the latest run that finished.
    finished: u64,
}

impl WatchedPlayer {
    /// It fails if `page` is a stream.
    pub fn new(page: &Path) -> Result<Self> {
        if output::is_stream(page) {
            return Err(Error::Usage(format!("{} is no file, so it cannot be written again", legible_path(page))));
        }
        let mut script = page.as_os_str().to_owned();
        script.push(".watch.js");
        Ok(Self { page: page.to_owned(), script: script.into(), begun: 0, finished: 0 })
    }

    /// As [`add_player`](super::add_player), for a page that listens.
    pub fn add_to(&mut self, render: &mut Render, title: &str) -> Result<()> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        self.begun = now.max(self.begun + 1);
        render.reserve(&self.script)?;
        super::add_page(render, &self.page, title, Some(self.begun))
    }

    /// Has open pages load the one that the latest run wrote, or show why there is none.
    pub fn announce(&mut self, error: Option<&Error>) -> Result<()> {
        #[derive(Serialize)]
        struct News {
            run: u64,
            error: Option<String>,
        }

        if error.is_none() {
            self.finished = self.begun;
        }
        let news = News { run: self.finished, error: error.map(|error| format!("error: {error}")) };
        let news = serde_json::to_string(&news).expect("plain values can be written to memory");
        // The mark settles the script's encoding.
        let script = format!("\u{feff}dispatchEvent(new CustomEvent(\"ronin-watch\", {{ detail: {news} }}));\n");
        OutputFile::replacing(&self.script)?.finish_with(script.as_bytes())
    }
}

impl Drop for WatchedPlayer {
    fn drop(&mut self) {
        _ = output::remove(&self.script);
    }
}
