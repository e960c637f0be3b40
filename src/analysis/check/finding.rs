//! The ways in which a check can fail, and the words for each.

use super::{Difference, Pictures};
use crate::{
    geometry::{Rect, Size},
    render::Overrun,
    text::{legible, legible_path},
};
use serde::{Serialize, Serializer};
use serde_json::Value;
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// Which picture a finding is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Subject {
    /// Its number, if it is a frame of a scene or of a captured run.
    pub frame: Option<u32>,
    /// Its path below the folder of shots, if it is a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

/// One reason for a check to fail.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "`expected` is what was accepted, `actual` what was found, and `file` the golden")]
pub enum Finding {
    /// The scene or a shot cannot be read, or its goldens cannot be used. Nothing else is known about it.
    Broken { cause: String },
    /// A picture differs from its golden.
    Pixels {
        #[serde(flatten)]
        subject: Subject,
        #[serde(flatten)]
        difference: Difference,
        /// What now stands on the differing pixels: sprites or labels, then backdrop tiles, the most pixels first.
        sprites: Vec<String>,
        /// If they were asked for, on the first failing pictures of a set.
        #[serde(skip)]
        pictures: Option<Pictures>,
    },
    /// A picture is not the size of its golden.
    Size {
        #[serde(flatten)]
        subject: Subject,
        expected: Size,
        actual: Size,
        #[serde(skip)]
        pictures: Option<Pictures>,
    },
    /// The pixels have changed on a frame whose picture is not stored.
    Digest {
        #[serde(flatten)]
        subject: Subject,
    },
    /// A golden is not there. With an empty subject, it is the index.
    Missing {
        #[serde(flatten)]
        subject: Subject,
        #[serde(serialize_with = "as_text")]
        file: PathBuf,
    },
    /// A golden cannot be read. With an empty subject, it is the index.
    Unreadable {
        #[serde(flatten)]
        subject: Subject,
        #[serde(serialize_with = "as_text")]
        file: PathBuf,
        cause: String,
    },
    /// Git LFS has not fetched a golden. Updating would accept a picture that was never compared.
    LfsPointer {
        #[serde(serialize_with = "as_text")]
        file: PathBuf,
    },
    /// A golden belongs to a scene that is gone.
    Stale {
        #[serde(serialize_with = "as_text")]
        file: PathBuf,
    },
    /// A folder of shots has a picture, or rects, that it did not have when it was accepted.
    New {
        #[serde(serialize_with = "as_text")]
        file: PathBuf,
    },
    /// It has lost one.
    Gone {
        #[serde(serialize_with = "as_text")]
        file: PathBuf,
    },
    /// The scene has another number of frames.
    Length { expected: u32, actual: u32 },
    /// The engine or the display is set up otherwise, so the counts cannot be compared.
    Settings { expected: Value, actual: Value },
    /// A frame takes more work than it did.
    CountRose {
        #[serde(flatten)]
        subject: Subject,
        /// `blitted` or `cost`.
        count: &'static str,
        expected: u64,
        actual: u64,
        /// For a capture: the labels whose rects have grown, the most first.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        sprites: Vec<String>,
    },
    /// Pixels of a capture changed outside every rect, so a real screen would leave them stale.
    Missed {
        #[serde(flatten)]
        subject: Subject,
        pixels: u64,
        #[serde(rename = "box")]
        bounds: Rect,
        /// The labels of rects that lay there on this frame or another.
        sprites: Vec<String>,
    },
    /// The run is over its budget.
    OverBudget(Overrun),
}

/// JSON has no room for a path that is not Unicode.
pub(super) fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl Finding {
    /// Whether an update would clear it.
    pub fn can_be_accepted(&self) -> bool {
        !matches!(self, Self::Broken { .. } | Self::LfsPointer { .. } | Self::Missed { .. } | Self::OverBudget(_))
    }

    /// The picture that it is about, if it is about one.
    pub fn subject(&self) -> Option<&Subject> {
        match self {
            Self::Pixels { subject, .. }
            | Self::Size { subject, .. }
            | Self::Digest { subject }
            | Self::Missing { subject, .. }
            | Self::Unreadable { subject, .. }
            | Self::CountRose { subject, .. }
            | Self::Missed { subject, .. } => Some(subject).filter(|subject| **subject != Subject::default()),
            _ => None,
        }
    }

    /// The sprites, tiles or labels that it names.
    pub fn culprits(&self) -> &[String] {
        match self {
            Self::Pixels { sprites, .. } | Self::CountRose { sprites, .. } | Self::Missed { sprites, .. } => sprites,
            _ => &[],
        }
    }

    /// Its expected, actual and difference pictures, if it has them.
    pub fn pictures(&self) -> Option<&Pictures> {
        match self {
            Self::Pixels { pictures, .. } | Self::Size { pictures, .. } => pictures.as_ref(),
            _ => None,
        }
    }

    pub(super) fn attach(&mut self, saved: Pictures) {
        if let Self::Pixels { pictures, .. } | Self::Size { pictures, .. } = self {
            *pictures = Some(saved);
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.frame, &self.picture) {
            (Some(frame), _) => write!(f, "frame {frame}"),
            (None, picture) => f.write_str(&legible(picture.as_deref().unwrap_or("the index"))),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.culprits().iter().map(|name| format!("{name:?}")).collect();
        let named =
            |lead: &str| if names.is_empty() { String::new() } else { format!("; {lead}: {}", names.join(", ")) };
        match self {
            Self::Broken { cause } => f.write_str(cause),
            Self::Pixels { subject, difference, .. } => write!(f, "{subject}: {difference}{}", named("there")),
            Self::Size { subject, expected, actual, .. } => {
                write!(f, "{subject}: the picture is {actual}, but the golden is {expected}")
            }
            Self::Digest { subject } => {
                write!(f, "{subject}: its pixels have changed; its picture is not stored, so tolerances do not apply")
            }
            Self::Missing { file, .. } => write!(f, "missing golden: {}", legible_path(file)),
            Self::Unreadable { cause, .. } => write!(f, "unreadable golden: {cause}"),
            Self::LfsPointer { file } => {
                write!(f, "{} is a Git LFS pointer; fetch the picture with `git lfs pull`", legible_path(file))
            }
            Self::Stale { file } => write!(f, "stale golden: {}", legible_path(file)),
            Self::New { file } => write!(f, "{} is new, and has no golden", legible_path(file)),
            Self::Gone { file } => write!(f, "{} is missing, but was there when it was accepted", legible_path(file)),
            Self::Length { expected, actual } => {
                write!(f, "the scene has {actual} frames, but had {expected} when it was accepted")
            }
            Self::Settings { expected, actual } => {
                write!(f, "the settings differ from the goldens': {}", changes(expected, actual).join("; "))
            }
            Self::CountRose { subject, count, expected, actual, .. } => {
                write!(f, "{subject}: {count} rose from {expected} to {actual}{}", named("more pixels for"))
            }
            Self::Missed { subject, pixels, bounds, .. } => {
                let plural = if *pixels == 1 { "" } else { "s" };
                write!(f, "{subject}: missed {pixels} pixel{plural} that changed outside every rect, in {bounds:?}")?;
                f.write_str(&named("seen there"))
            }
            Self::OverBudget(overrun) => overrun.fmt(f),
        }
    }
}

/// Each key that differs between two objects.
fn changes(expected: &Value, actual: &Value) -> Vec<String> {
    let keys = [expected, actual].into_iter().filter_map(Value::as_object).flat_map(|object| object.keys());
    let differing: std::collections::BTreeSet<_> = keys.filter(|&key| expected[key] != actual[key]).collect();
    differing.into_iter().map(|key| format!("{key} is {}, not {}", actual[key], expected[key])).collect()
}
