//! Reads the rects of each frame, from JSON Lines or from one of our reports.

use crate::{
    Error, InputError, Result,
    engine::Buffering,
    geometry::{Rect, Size},
    input::{Files, JsonFile, Whole},
    report::{StoredFrame, StoredReport},
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, de::IgnoredAny};
use std::{
    ops::Range,
    path::{Path, PathBuf},
};

/// Small enough that a rect's far edge fits an `i32`.
const REACH: i64 = 1_000_000_000;

/// A rect as people write it, which may overhang the view.
#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "a rect: [x, y, width, height]")]
pub(super) struct RectSpec(Whole<{ -REACH }, REACH>, Whole<{ -REACH }, REACH>, Whole<0, REACH>, Whole<0, REACH>);

impl From<RectSpec> for Rect {
    fn from(RectSpec(x, y, width, height): RectSpec) -> Self {
        Self::from_xywh(x.0 as i32, y.0 as i32, width.0 as i32, height.0 as i32)
    }
}

/// A line of JSON Lines, or a whole report.
#[derive(Deserialize)]
#[serde(expecting = "a report, or lines like {\"frame\": 1, \"rects\": [[0, 0, 8, 8]]}")]
struct LineSpec {
    frame: Option<Whole<0, { i64::MAX }>>,
    rects: Option<Vec<RectSpec>>,
    who: Option<Vec<Option<String>>>,
    frames: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct DrawSpec {
    #[serde(default)]
    sprite: String,
    rect: RectSpec,
}

/// The rects of one frame, as they were written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rects {
    pub rects: Vec<Rect>,
    /// For each, the number of its label.
    pub labels: Vec<usize>,
}

impl Rects {
    /// The number of the label of rects that have none.
    pub const UNLABELLED: usize = 0;

    pub fn has_labels(&self) -> bool {
        self.labels.iter().any(|&label| label != Self::UNLABELLED)
    }

    pub fn labelled(&self) -> impl Iterator<Item = (Rect, usize)> + Clone {
        self.rects.iter().copied().zip(self.labels.iter().copied())
    }

    fn push(&mut self, rect: RectSpec, label: usize) {
        self.rects.push(rect.into());
        self.labels.push(label);
    }
}

/// Numbers the labels of a capture, which are few and often repeated.
#[derive(Default)]
pub(super) struct Labels(FxHashMap<String, usize>);

impl Labels {
    fn number(&mut self, label: Option<String>) -> usize {
        let next = self.0.len() + 1;
        label.filter(|label| !label.is_empty()).map_or(Rects::UNLABELLED, |label| *self.0.entry(label).or_insert(next))
    }

    pub fn into_names(self) -> Vec<String> {
        let mut names = vec!["(no label)".to_owned(); self.0.len() + 1];
        self.0.into_iter().for_each(|(name, number)| names[number] = name);
        names
    }
}

/// All that a log says about one frame.
pub(super) struct LogLine {
    pub frame: u64,
    /// The name of its picture, which only a report gives.
    pub file: Option<String>,
    pub rects: Rects,
    /// The sprites that a report drew.
    pub drawn: Option<Rects>,
    span: Range<usize>,
}

pub(super) struct Log {
    pub lines: Vec<LogLine>,
    /// Only a report gives it.
    view: Option<Size>,
    file: JsonFile,
}

impl Log {
    pub fn read(path: &Path, files: &Files, labels: &mut Labels) -> Result<Self> {
        let file = files.json(path)?;
        let mut lines: Vec<LogLine> = Vec::new();
        let mut view = None;
        for spec in file.parse_each::<LineSpec>() {
            match spec? {
                (LineSpec { frame: Some(frame), rects: Some(specs), who, .. }, span) => {
                    let who = who.unwrap_or_else(|| vec![None; specs.len()]);
                    if who.len() != specs.len() {
                        let cause = format!("there are {} rects, but {} labels", specs.len(), who.len());
                        return Err(file.source.error(span, "who", cause));
                    }
                    // Some programs write a line for each rect.
                    let frame = frame.0 as u64;
                    let begun = lines.pop_if(|last| last.frame == frame && last.file.is_none());
                    let mut rects = begun.map(|line| line.rects).unwrap_or_default();
                    specs.into_iter().zip(who).for_each(|(rect, label)| rects.push(rect, labels.number(label)));
                    lines.push(LogLine { frame, file: None, rects, drawn: None, span });
                }
                (LineSpec { frames: Some(_), .. }, span) => {
                    let report: Report = file.top().parse(&file.strict()[span.clone()])?;
                    view = report.size.map(|[width, height]| Size::new(width, height));
                    lines.extend(lines_of_report(report, &file, span, labels)?);
                }
                (_, span) => return Err(file.source.error(span, "", "each line needs a \"frame\" and its \"rects\"")),
            }
        }
        let log = Self { lines, view, file };
        let mut seen = FxHashSet::default();
        match log.lines.iter().find(|line| !seen.insert(line.frame)) {
            // The rects of one run would cover the misses of the other.
            Some(line) => {
                Err(log.error(line, "is here a second time; if a run was appended to another, keep only one"))
            }
            None => Ok(log),
        }
    }

    /// Its path and the size of its view, if it is a report.
    pub fn reported_view(&self) -> Option<(PathBuf, Size)> {
        self.view.map(|view| (self.file.source.path.clone(), view))
    }

    /// An error whose `cause` goes on from "frame N".
    pub fn error(&self, line: &LogLine, cause: &str) -> Error {
        self.file.source.error(line.span.clone(), "frame", format_args!("frame {} {cause}", line.frame))
    }
}

type Report = StoredReport<Vec<RectSpec>, Vec<DrawSpec>>;

fn lines_of_report(report: Report, file: &JsonFile, span: Range<usize>, labels: &mut Labels) -> Result<Vec<LogLine>> {
    let line = |StoredFrame { frame, file: name, erase, draw, present }| {
        let (Some(erase), Some(draw), Some(present)) = (erase, draw, present) else {
            return Err(InputError::whole(&file.source.path, "lists no rects; render with --report full"));
        };
        let (erase, draw): (Vec<RectSpec>, Vec<DrawSpec>) = (erase, draw);
        let is_single = report.buffer == Some(Buffering::Single);
        let written =
            if is_single { erase.into_iter().chain(draw.iter().map(|draw| draw.rect)).collect() } else { present };
        let mut rects = Rects::default();
        written.into_iter().for_each(|rect| rects.push(rect, Rects::UNLABELLED));
        let mut drawn = Rects::default();
        draw.into_iter().for_each(|draw| drawn.push(draw.rect, labels.number(Some(draw.sprite))));
        Ok(LogLine { frame, file: name, rects, drawn: Some(drawn), span: span.clone() })
    };
    report.frames.into_iter().map(line).collect()
}
