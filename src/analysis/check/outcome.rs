//! The one result that every form of output is made from.

use super::{Finding, Group, cases::Case, finding::as_text, groups, index::TargetKind};
use crate::text::{legible, legible_lines};
use serde::{Serialize, Serializer};
use std::{fmt, path::PathBuf, time::Duration};

/// The groups of one scene that are printed.
const PRINTED_GROUPS: usize = 10;
/// The failures that are printed of a group of files. Of a group of frames, the first stands for the rest.
const PRINTED_FILES: usize = 5;

/// What a [`Check`](super::Check) found.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CheckResult {
    /// One for each scene and folder of shots, then one for each set of goldens whose scene is gone.
    pub scenes: Vec<SceneResult>,
    /// A command that accepts the failures, if the caller knows one.
    pub accept: Option<String>,
    /// The JSON files and maps that have no goldens and were not taken for scenes.
    #[serde(serialize_with = "each_as_text")]
    pub passed_over: Vec<PathBuf>,
    /// Things worth knowing that are no failure and belong to no scene.
    pub notices: Vec<String>,
    #[serde(skip)]
    pub(super) inputs: Vec<PathBuf>,
}

/// What it found for one scene or folder of shots.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SceneResult {
    /// The path of its goldens below the golden folder.
    pub name: String,
    /// The scene file, or the folder of shots.
    #[serde(serialize_with = "as_text")]
    pub scene: PathBuf,
    /// How many frames or pictures were held to their goldens.
    pub frames: u32,
    /// Why it failed; empty if it passed.
    pub failures: Vec<Finding>,
    /// Things worth knowing that are no failure.
    pub notices: Vec<String>,
    /// How many files an update wrote.
    pub written: u32,
    /// How many it deleted.
    pub removed: u32,
    /// How long it took.
    #[serde(skip)]
    pub time: Duration,
    /// Whether it is a folder of shots.
    #[serde(skip)]
    pub is_shots: bool,
    /// `name`, with every byte.
    #[serde(skip)]
    pub(super) folder: PathBuf,
}

fn each_as_text<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

impl CheckResult {
    /// Whether nothing failed.
    pub fn passed(&self) -> bool {
        self.scenes.iter().all(SceneResult::passed)
    }

    /// Whether any scene could not be checked.
    pub fn is_broken(&self) -> bool {
        self.scenes.iter().any(SceneResult::is_broken)
    }

    /// Whether an update would clear any of the failures. It would not be wise while Git LFS has goldens to fetch.
    pub fn can_be_accepted(&self) -> bool {
        self.failures().any(Finding::can_be_accepted)
            && !self.failures().any(|failure| matches!(failure, Finding::LfsPointer { .. }))
    }

    /// What will still fail after an update, as a sentence, if anything will.
    pub fn left_after_accepting(&self) -> Option<String> {
        let kind = |failure: &Finding| match failure {
            Finding::Broken { .. } => Some("a broken scene"),
            Finding::Missed { .. } => Some("missed pixels"),
            Finding::OverBudget(_) => Some("a budget"),
            _ => None,
        };
        let kinds: std::collections::BTreeSet<&str> = self.failures().filter_map(kind).collect();
        (!kinds.is_empty()).then(|| format!("The check will still fail on {}.", Vec::from_iter(kinds).join(" and ")))
    }

    /// The counts of scenes that passed and failed, and of files that were passed over.
    pub fn tally(&self) -> String {
        let passed = self.scenes.iter().filter(|scene| scene.passed()).count();
        let passed_over = match self.passed_over.len() {
            0 => String::new(),
            1 => "; 1 other file passed over".into(),
            count => format!("; {count} other files passed over"),
        };
        format!("{passed} passed, {} failed{passed_over}", self.scenes.len() - passed)
    }

    fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.scenes.iter().flat_map(|scene| &scene.failures)
    }
}

impl SceneResult {
    pub(super) fn of(case: &Case) -> Self {
        let parts: Vec<_> = case.name.iter().map(|part| part.to_string_lossy()).collect();
        Self {
            name: parts.join("/"),
            scene: case.target.path.clone(),
            is_shots: case.target.kind == TargetKind::Shots,
            folder: case.name.clone(),
            ..Self::default()
        }
    }

    /// Whether nothing failed.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// Whether it could not be checked.
    pub fn is_broken(&self) -> bool {
        self.failures.iter().any(|failure| matches!(failure, Finding::Broken { .. }))
    }

    /// Whether an update would clear any of the failures.
    pub fn can_be_accepted(&self) -> bool {
        self.failures.iter().any(Finding::can_be_accepted)
    }

    /// Its failures by cause: those of pictures first, then those of counts.
    pub fn groups(&self) -> Vec<Group<'_>> {
        groups::group(&self.failures)
    }

    /// How much was checked, as in "96 frames" or "1 picture".
    pub fn extent(&self) -> String {
        let noun = if self.is_shots { "picture" } else { "frame" };
        format!("{} {noun}{}", self.frames, if self.frames == 1 { "" } else { "s" })
    }
}

fn write_indented(f: &mut fmt::Formatter<'_>, depth: usize, text: impl fmt::Display) -> fmt::Result {
    legible_lines(text).lines().try_for_each(|line| writeln!(f, "{:1$}{line}", "", 2 * depth))
}

impl fmt::Display for SceneResult {
    /// Its failures and notices, a line each.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut kinds = Vec::new();
        let mut left_out = 0;
        for group in self.groups() {
            let first = group.failures[0];
            // Every kind of failure gets its turn, however many groups there are of the first.
            let kind = std::mem::discriminant(first);
            if kinds.len() >= PRINTED_GROUPS && kinds.contains(&kind) {
                left_out += group.failures.len();
                continue;
            }
            kinds.push(kind);
            if group.failures.len() == 1 {
                write_indented(f, 1, first)?;
            } else {
                write_indented(f, 1, &group)?;
                let is_of_frames = first.subject().is_some_and(|subject| subject.frame.is_some());
                let mut examples = group.failures.iter().take(if is_of_frames { 1 } else { PRINTED_FILES });
                examples.try_for_each(|failure| write_indented(f, 2, failure))?;
            }
        }
        if left_out > 0 {
            writeln!(f, "  and {left_out} more")?;
        }
        self.notices.iter().try_for_each(|notice| write_indented(f, 1, format_args!("notice: {notice}")))
    }
}

impl fmt::Display for CheckResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for scene in &self.scenes {
            let SceneResult { name, written, removed, .. } = scene;
            let verdict = if scene.passed() { "ok  " } else { "FAIL" };
            let extent = if scene.is_broken() { "could not be checked".into() } else { scene.extent() };
            write!(f, "{verdict} {}: {extent}", legible(name))?;
            if written + removed > 0 {
                write!(f, "; files written: {written}, removed: {removed}")?;
            }
            write!(f, "\n{scene}")?;
        }
        self.notices.iter().try_for_each(|notice| writeln!(f, "notice: {}", legible(notice)))?;
        f.write_str(&self.tally())?;
        let Some(command) = &self.accept else { return Ok(()) };
        match self.left_after_accepting() {
            Some(warning) => write!(f, "\n{warning} If the rest is what you meant, accept it with:\n  {command}"),
            None => write!(f, "\nIf this is what you meant, accept it with:\n  {command}"),
        }
    }
}
