//! The one result that every form of output is made from.

use super::{Finding, Pictures, finding::as_text};
use crate::{
    Result,
    output::{self, Claims, OutputFile},
    report::FrameNames,
};
use serde::Serialize;
use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

/// Failures of one scene that are printed. A change to the art fails every frame in the same way.
const PRINTED: usize = 10;
const KINDS: [&str; 3] = ["expected", "actual", "diff"];

/// What a [`Check`](super::Check) found.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CheckResult {
    /// One for each scene, then one for each folder of goldens whose scene is gone.
    pub scenes: Vec<SceneResult>,
    /// A command that accepts the failures, if the caller knows one.
    pub accept: Option<String>,
    #[serde(skip)]
    pub(super) inputs: Vec<PathBuf>,
}

/// What it found for one scene.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SceneResult {
    /// The path of its goldens below the golden folder.
    pub name: String,
    /// The scene file.
    #[serde(serialize_with = "as_text")]
    pub scene: PathBuf,
    /// How many frames were compared with pictures.
    pub frames: u32,
    /// Why it failed; empty if it passed.
    pub failures: Vec<Finding>,
    /// Things worth knowing that are no failure.
    pub notices: Vec<String>,
    /// How many files an update wrote.
    pub written: u32,
    /// How many it deleted.
    pub removed: u32,
}

impl CheckResult {
    /// Whether nothing failed.
    pub fn passed(&self) -> bool {
        self.scenes.iter().all(SceneResult::passed)
    }

    /// Whether an update would clear any of the failures.
    pub fn can_be_accepted(&self) -> bool {
        self.scenes.iter().any(SceneResult::can_be_accepted)
    }

    /// Saves the failures' pictures as `NAME/frame_0000.expected.png`, `.actual.png` and `.diff.png`, in place of
    /// those that an earlier check saved for these scenes.
    pub fn save_pictures(&self, folder: &Path) -> Result<()> {
        let mut files = Vec::new();
        for scene in &self.scenes {
            for Pictures { stem, expected, actual, difference } in scene.pictures() {
                let kinds = KINDS.into_iter().zip([expected, actual, difference]);
                files.extend(
                    kinds.map(|(kind, png)| (folder.join(&scene.name).join(format!("{stem}.{kind}.png")), png)),
                );
            }
        }
        let [inputs, mut claims] = [(); 2].map(|()| Claims::new(&self.inputs));
        files.iter().try_for_each(|(path, _)| claims.claim_own_file(path))?;
        for folder in self.scenes.iter().map(|scene| folder.join(&scene.name)) {
            let names = fs::read_dir(&folder)
                .into_iter()
                .flatten()
                .flatten()
                .filter_map(|entry| entry.file_name().into_string().ok());
            let mut earlier = names.filter(|name| is_saved_picture(name) && !inputs.holds(&folder, name));
            earlier.try_for_each(|name| output::remove(&folder.join(name)))?;
        }
        files.iter().try_for_each(|(path, png)| OutputFile::replacing(path)?.finish_with(png))
    }
}

fn is_saved_picture(name: &str) -> bool {
    let stem = |kind| name.strip_suffix(&format!(".{kind}.png"));
    KINDS.into_iter().filter_map(stem).any(|stem| FrameNames::number_in(&format!("{stem}.png")).is_some())
}

impl SceneResult {
    /// Whether nothing failed.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// Whether an update would clear any of the failures.
    pub fn can_be_accepted(&self) -> bool {
        self.failures.iter().any(|failure| !matches!(failure, Finding::OverBudget(_)))
    }

    fn pictures(&self) -> impl Iterator<Item = &Pictures> {
        self.failures.iter().filter_map(|failure| match failure {
            Finding::Pixels { pictures, .. } => pictures.as_ref(),
            _ => None,
        })
    }
}

impl fmt::Display for SceneResult {
    /// Its failures and notices, a line each.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Every kind of failure gets its turn, however many there are of the first.
        let mut shown = Vec::new();
        for failure in &self.failures {
            let kind = std::mem::discriminant(failure);
            if shown.len() < PRINTED || !shown.contains(&kind) {
                shown.push(kind);
                failure.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
            }
        }
        if self.failures.len() > shown.len() {
            writeln!(f, "  and {} more", self.failures.len() - shown.len())?;
        }
        self.notices.iter().try_for_each(|notice| writeln!(f, "  notice: {notice}"))
    }
}

impl fmt::Display for CheckResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for scene in &self.scenes {
            let SceneResult { name, frames, written, removed, .. } = scene;
            let (verdict, plural) = (if scene.passed() { "ok  " } else { "FAIL" }, if *frames == 1 { "" } else { "s" });
            write!(f, "{verdict} {}: {frames} frame{plural}", name.replace(char::is_control, "?"))?;
            if written + removed > 0 {
                write!(f, "; files written: {written}, removed: {removed}")?;
            }
            write!(f, "\n{scene}")?;
        }
        let passed = self.scenes.iter().filter(|scene| scene.passed()).count();
        write!(f, "{passed} passed, {} failed", self.scenes.len() - passed)?;
        self.accept
            .iter()
            .try_for_each(|command| write!(f, "\nIf this is what you meant, accept it with:\n  {command}"))
    }
}
