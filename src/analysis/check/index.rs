//! `golden.json`: which frames are kept, and the settings and counts that were accepted.

use super::Finding;
use crate::{
    Result,
    engine::{Counts, Pixels},
    input::{Files, Whole},
    report::{EngineRecord, FrameNames},
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::Path;

pub(super) const FILE_NAME: &str = "golden.json";
const VERSION: i64 = 1;

type Count = Whole<0, { i64::MAX }>;

#[derive(Deserialize)]
pub(super) struct Index {
    #[serde(rename = "version")]
    _version: Whole<1, VERSION>,
    /// The way from this folder to its scene.
    pub scene: String,
    frames: Vec<Whole<0, { u32::MAX as i64 }>>,
    pub engine: EngineRecord,
    counts: Vec<Ceilings>,
}

/// The counts of a frame that may not rise.
#[derive(Deserialize)]
struct Ceilings {
    blitted: Count,
    cost: Count,
}

impl Index {
    /// The frames that have pictures, unless all do.
    pub fn chosen_frames(&self) -> Option<Vec<u32>> {
        (self.frames.len() != self.counts.len()).then(|| self.kept_frames().collect())
    }

    pub fn kept_frames(&self) -> impl Iterator<Item = u32> {
        self.frames.iter().map(|frame| frame.u32())
    }

    /// How many frames the scene had.
    pub fn length(&self) -> u32 {
        self.counts.len() as u32
    }

    /// Each guarded count's name, its accepted value, and its value in `now`.
    pub fn against(&self, frame: u32, now: &Counts) -> Option<[(&'static str, u64, u64); 2]> {
        let Ceilings { blitted, cost } = self.counts.get(frame as usize)?;
        Some([("blitted", blitted.0 as u64, now.pixels.blitted), ("cost", cost.0 as u64, now.cost)])
    }
}

pub(super) fn is_golden_name(name: &str) -> bool {
    name == FILE_NAME || FrameNames::number_in(name).is_some()
}

/// The index in `folder`, or what is wrong with it. One from a later release is an error, so that it is not replaced.
pub(super) fn read(folder: &Path) -> Result<Result<Index, Finding>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: f64,
    }

    let file = folder.join(FILE_NAME);
    if !file.exists() {
        return Ok(Err(Finding::Missing { frame: None, file }));
    }
    let json = Files::default().json(&file);
    if let Ok(json) = &json
        && json.parse().is_ok_and(|Versioned { version }| version > VERSION as f64)
    {
        let cause = format!("this ronin-render reads goldens up to version {VERSION}; upgrade it to read these");
        return Err(json.top().key("version").error(cause));
    }
    Ok(json.and_then(|json| json.parse()).map_err(|error| Finding::Unreadable {
        frame: None,
        file,
        cause: error.to_string(),
    }))
}

/// Builds an index's text, a frame to a line so that it diffs well.
pub(super) struct IndexText {
    text: String,
    frames: u32,
}

impl IndexText {
    pub fn new(scene: &str, kept: &[u32], engine: &EngineRecord) -> Self {
        let (scene, kept, engine) = (json!(scene), json!(kept), json!(engine));
        let text = format!(
            "{{\"version\":{VERSION},\n\"scene\":{scene},\n\"frames\":{kept},\n\"engine\":{engine},\n\"counts\":["
        );
        Self { text, frames: 0 }
    }

    pub fn add(&mut self, Counts { pixels, cost, .. }: Counts) {
        #[derive(Serialize)]
        struct Line {
            frame: u32,
            #[serde(flatten)]
            pixels: Pixels,
            cost: u64,
        }

        self.text += if self.frames == 0 { "\n" } else { ",\n" };
        self.text += &json!(Line { frame: self.frames, pixels, cost }).to_string();
        self.frames += 1;
    }

    pub fn finish(self) -> String {
        self.text + "\n]}\n"
    }
}
