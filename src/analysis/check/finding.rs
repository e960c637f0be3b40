use crate::{analysis::Difference, geometry::Size, render::Overrun, report::EngineRecord};
use serde::{Serialize, Serializer};
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// One reason for a check to fail.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// A frame differs from its golden.
    Pixels {
        /// Which frame.
        frame: u32,
        /// By how much, and where.
        #[serde(flatten)]
        difference: Difference,
        /// What now stands on the differing pixels: sprites, then backdrop tiles, each with the most pixels first.
        sprites: Vec<String>,
        /// If they were asked for, on the first failing frames of a scene.
        #[serde(skip)]
        pictures: Option<Pictures>,
    },
    /// A golden is not the size of the view.
    Size {
        /// Which frame.
        frame: u32,
        /// The golden's.
        expected: Size,
        /// The view's.
        actual: Size,
    },
    /// A golden is not there.
    Missing {
        /// Which frame, unless it is the index.
        frame: Option<u32>,
        /// Where it should be.
        #[serde(serialize_with = "as_text")]
        file: PathBuf,
    },
    /// A golden cannot be read.
    Unreadable {
        /// Which frame, unless it is the index.
        frame: Option<u32>,
        /// Which file.
        #[serde(serialize_with = "as_text")]
        file: PathBuf,
        /// Why not.
        cause: String,
    },
    /// A golden belongs to no frame that is kept, or to no scene.
    Stale {
        /// Which file.
        #[serde(serialize_with = "as_text")]
        file: PathBuf,
    },
    /// The scene has another number of frames.
    Length {
        /// When the goldens were accepted.
        expected: u32,
        /// Now.
        actual: u32,
    },
    /// The engine is set up otherwise, so the counts cannot be compared.
    Settings {
        /// When the goldens were accepted.
        expected: Box<EngineRecord>,
        /// Now.
        actual: Box<EngineRecord>,
    },
    /// A frame takes more work than it did.
    CountRose {
        /// Which frame.
        frame: u32,
        /// `blitted` or `cost`.
        count: &'static str,
        /// When the goldens were accepted.
        expected: u64,
        /// Now.
        actual: u64,
    },
    /// The run is over the scene's budget. Updating does not help.
    OverBudget(Overrun),
}

/// A failing frame as PNG files.
#[derive(Clone, Debug)]
pub struct Pictures {
    /// What the frame's file is called, without `.png`.
    pub stem: String,
    /// The golden.
    pub expected: Vec<u8>,
    /// The frame.
    pub actual: Vec<u8>,
    /// The frame as a pale ghost, with the differing pixels in magenta.
    pub difference: Vec<u8>,
}

/// JSON has no room for a path that is not Unicode.
pub(super) fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pixels { frame, difference, sprites, .. } => {
                let Difference { pixels, bounds, max_channel_difference: levels } = difference;
                let differ = if *pixels == 1 { "pixel differs" } else { "pixels differ" };
                write!(f, "frame {frame}: {pixels} {differ} in {bounds:?}, by up to {levels} of 255; there: ")?;
                let names: Vec<String> = sprites.iter().map(|name| format!("{name:?}")).collect();
                if names.is_empty() { f.write_str("only the background") } else { f.write_str(&names.join(", ")) }
            }
            Self::Size { frame, expected, actual } => {
                write!(f, "frame {frame}: the view is {actual}, but the golden is {expected}")
            }
            Self::Missing { file, .. } => write!(f, "missing golden: {}", file.display()),
            Self::Unreadable { cause, .. } => write!(f, "unreadable golden: {cause}"),
            Self::Stale { file } => write!(f, "stale golden: {}", file.display()),
            Self::Length { expected, actual } => {
                write!(f, "the scene has {actual} frames, but had {expected} when it was accepted")
            }
            Self::Settings { expected, actual } => {
                let [expected, actual] = [expected, actual].map(|record| serde_json::json!(record));
                let changed = actual.as_object().into_iter().flatten().filter(|&(key, now)| *now != expected[key]);
                let changes: Vec<String> =
                    changed.map(|(key, now)| format!("{key} is {now}, not {}", expected[key])).collect();
                write!(f, "the engine's settings differ from the goldens': {}", changes.join("; "))
            }
            Self::CountRose { frame, count, expected, actual } => {
                write!(f, "frame {frame}: {count} rose from {expected} to {actual}")
            }
            Self::OverBudget(overrun) => overrun.fmt(f),
        }
    }
}
