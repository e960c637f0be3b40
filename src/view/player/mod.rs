//! The page that plays a run.
//!
//! It is streamed: the controls, then an inert element for each frame, then the sprites' names and the scripts. The
//! browser reads every frame's counts on opening, and the rest of a frame only to show it. `scripts/recording.js`
//! is the reader.

mod picture;
mod record;
mod roster;

use super::{
    embed::{self, Module, modules},
    text,
};
use crate::{
    Result,
    codec::Tuning,
    engine::Counts,
    geometry::Size,
    output::OutputFile,
    pipeline::{Sink, Worker},
    render::Render,
    report::Header,
};
use askama::Template;
use picture::Photographer;
use record::Record;
use roster::Roster;
use serde_json::{Value, json};
use std::path::Path;

const MODULES: &[Module] = modules![
    "player.js",
    "chart.js",
    "counts.js",
    "dom.js",
    "marks.js",
    "recording.js",
    "screen.js",
    "sprites.js",
    "transport.js",
    "zoom.js"
];

/// Has a run write one self-contained page that plays its frames, and shows their rects and counts.
pub fn add_player(render: &mut Render, page: &Path, title: &str) -> Result<()> {
    let (scene, frames, tuning) = (render.scene(), render.frames(), render.tuning());
    let header = json!(Header::new(scene, &frames));
    let count_names = Counts::default().named().map(|(name, _)| name);
    let start = embed::html(&PageStart { title, size: scene.size(), header, count_names: &count_names });
    render.add_file(page, move |mut file| {
        file.write(start.as_bytes())?;
        Ok(PlayerSink { file, tuning, first: frames.start, roster: Roster::default() })
    })
}

#[derive(Template)]
#[template(path = "player_start.html", config = "src/view/askama.toml")]
struct PageStart<'a> {
    title: &'a str,
    size: Size,
    /// As in the report.
    header: Value,
    count_names: &'a [&'a str],
}

#[derive(Template)]
#[template(path = "player_end.html", config = "src/view/askama.toml")]
struct PageEnd<'a> {
    roster: &'a Roster,
}

struct PlayerSink {
    file: OutputFile,
    tuning: Tuning,
    first: u32,
    roster: Roster,
}

impl<'a> Sink<'a> for PlayerSink {
    type Part = Record;

    fn worker(&self) -> Worker<'a, Record> {
        let mut photographer = Photographer::new(self.first, self.tuning.clone());
        Box::new(move |frame| Ok(Record::new(frame, &photographer.picture(frame))))
    }

    fn receive(&mut self, _frame: u32, record: Record) -> Result<()> {
        record.write(&mut self.roster, &mut self.file)
    }

    fn finish(&mut self) -> Result<()> {
        self.file.write(embed::html(&PageEnd { roster: &self.roster }).as_bytes())?;
        self.file.commit()
    }

    fn part_bytes(&self, view: Size) -> u64 {
        view.area() / 2
    }
}
