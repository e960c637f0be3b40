//! The page that plays a run.
//!
//! It is streamed: the controls, then an inert element for each frame, then the sprites' names and the scripts. The
//! browser reads every frame's counts on opening, and the rest of a frame only to show it. `scripts/recording.js`
//! is the reader.

mod audit;
mod picture;
mod record;
mod watch;

pub use watch::WatchedPlayer;

use super::{
    embed::{self, Module, modules},
    text,
};
use crate::{
    Result,
    analysis::audit::Waste,
    codec::Tuning,
    engine::DisplayModel,
    geometry::Size,
    output::OutputFile,
    pipeline::{Sink, Worker},
    render::{Render, SpriteCost, SpriteCosts},
    report::Header,
};
use askama::Template;
use audit::RunAudit;
use base64::{Engine, prelude::BASE64_STANDARD};
use picture::PatchEncoder;
use record::{PageCounts, Record};
use serde::Serialize;
use std::{path::Path, sync::Arc};

const MODULES: &[Module] = modules![
    "player.js",
    "address.js",
    "chart.js",
    "counts.js",
    "dom.js",
    "keys.js",
    "marks.js",
    "probe.js",
    "recording.js",
    "screen.js",
    "sprites.js",
    "transport.js",
    "waste.js",
    "watch.js",
    "zoom.js"
];

/// Has a run write one self-contained page that plays its frames, and shows their rects and counts.
pub fn add_player(render: &mut Render, page: &Path, title: &str) -> Result<()> {
    add_page(render, page, title, None)
}

fn add_page(render: &mut Render, page: &Path, title: &str, watched_run: Option<u64>) -> Result<()> {
    let frames = render.frames();
    let tuning = render.tuning();
    let start = embed::html(&PageStart { title, size: render.size(), header: render.header(), watched_run });
    let display = render.header().engine.display.clone();
    let audit = Arc::new(RunAudit::new(render.size()));
    render.add_file(page, move |mut file| {
        file.write(start.as_bytes())?;
        Ok(PlayerSink {
            file,
            tuning,
            display,
            first: frames.start,
            totals: PageCounts::default(),
            audit,
            sprites: SpriteCosts::default(),
        })
    })
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain values can be written to memory")
}

#[derive(Template)]
#[template(path = "player_start.html", config = "src/view/askama.toml")]
struct PageStart<'a> {
    title: &'a str,
    size: Size,
    /// As in the report.
    header: &'a Header,
    /// Under `--watch`, when the run began.
    watched_run: Option<u64>,
}

impl PageStart<'_> {
    /// What can be laid over the picture: the name of each, its label, and whether it starts on. The label's first
    /// letter is its key.
    fn layers(&self) -> &'static [(&'static str, &'static str, bool)] {
        if self.header.is_recorded() {
            &[("draw", "Asked", false), ("present", "Sent", false), ("missed", "Missed", true), ("heat", "Waste", true)]
        } else {
            &[("erase", "Erase", false), ("draw", "Draw", false), ("present", "Present", false)]
        }
    }
}

#[derive(Template)]
#[template(path = "player_end.html", config = "src/view/askama.toml")]
struct PageEnd {
    sprites: Vec<SpriteCost>,
    /// As JSON.
    totals: String,
    /// A capture's worst places.
    waste: Vec<Waste>,
    /// Its heat map in base64; empty for a scene.
    heat: String,
}

struct PlayerSink {
    file: OutputFile,
    tuning: Tuning,
    display: DisplayModel,
    first: u32,
    totals: PageCounts,
    audit: Arc<RunAudit>,
    sprites: SpriteCosts,
}

impl<'a> Sink<'a> for PlayerSink {
    type Part = Record;

    fn worker(&self) -> Worker<'a, Record> {
        let display = self.display.clone();
        let audit = self.audit.clone();
        let mut encoder = PatchEncoder::new(self.first, self.tuning.clone());
        Box::new(move |frame| Ok(Record::new(frame, &encoder.encode(frame), &audit.add(frame), &display)))
    }

    fn receive(&mut self, _frame: u32, record: Record) -> Result<()> {
        self.totals += record.counts;
        record.write(&mut self.sprites, &mut self.file)
    }

    fn finish(&mut self) -> Result<()> {
        let mut sprites = std::mem::take(&mut self.sprites).by_number();
        sprites.iter_mut().for_each(|cost| cost.sprite = text::legible(&cost.sprite));
        let (mut waste, heat) = self.audit.finish().unwrap_or_default();
        waste.iter_mut().filter_map(|place| place.label.as_mut()).for_each(|label| *label = text::legible(&label));
        let totals = self.totals.json(&self.display);
        let heat = BASE64_STANDARD.encode(heat);
        self.file.write(embed::html(&PageEnd { sprites, totals, waste, heat }).as_bytes())?;
        self.file.commit()
    }

    fn part_bytes(&self, view: Size) -> u64 {
        view.area() / 2
    }
}
