//! Golden tests: render scenes in memory, and hold their pixels and counts to the ones that were accepted.
//!
//! ```no_run
//! #[test]
//! fn scenes_match_their_goldens() {
//!     ronin_render::analysis::check::assert_goldens("scenes", "golden");
//! }
//! # fn main() {}
//! ```

mod cases;
mod finding;
mod index;
mod inspector;
mod outcome;
mod scene_check;

pub use finding::{Finding, Pictures};
pub use outcome::{CheckResult, SceneResult};

use crate::{Error, Result, output::Claims, pipeline::Deadline, render::RunOptions, scene::Scene};
use cases::Case;
use std::{
    ops::Range,
    path::{Path, PathBuf},
};

/// How far a frame may be from its golden. The default is not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tolerance {
    /// A pixel counts as equal if no channel is off by more than this many levels out of 255.
    pub channel_levels: u8,
    /// A frame passes with up to this many differing pixels.
    pub pixels: u64,
}

/// A check of some scenes against a folder of goldens.
#[derive(Clone, Debug, Default)]
pub struct Check {
    /// Scene files, and folders to search for them.
    pub scenes: Vec<PathBuf>,
    /// Where the goldens are kept.
    pub golden: PathBuf,
    /// How far a frame may be from its golden.
    pub tolerance: Tolerance,
    /// Accept what is rendered: write the goldens that differ, and delete those that are stale.
    pub update: bool,
    /// With `update`: the frames to keep pictures of from now on. Counts are kept for every frame.
    pub keep: Option<Vec<Range<u32>>>,
    /// Whether failures carry [`Pictures`].
    pub pictures: bool,
    /// Files that you will write afterwards, to be refused first if they are among the inputs.
    pub outputs: Vec<PathBuf>,
    /// Threads and the stop switch. A check always runs every frame.
    pub run: RunOptions,
}

impl Check {
    /// An exact check, which writes nothing, of a scene or a folder of them.
    pub fn new(scenes: impl Into<PathBuf>, golden: impl Into<PathBuf>) -> Self {
        Self { scenes: vec![scenes.into()], golden: golden.into(), ..Self::default() }
    }

    /// Runs it. Bad input is an error; a frame or count that differs is part of the result.
    pub fn run(&self) -> Result<CheckResult> {
        self.run_adjusted(|_| Ok(()))
    }

    /// Runs it, letting `adjust` change each scene's settings first.
    pub fn run_adjusted(&self, adjust: impl Fn(&mut Scene) -> Result<()>) -> Result<CheckResult> {
        let cases = cases::find(&self.scenes, &self.golden)?;
        let load = |case: &Case| {
            let mut scene = Scene::load(&case.scene)?;
            adjust(&mut scene)?;
            if matches!(scene.deadline, Some(Deadline::Time(_))) {
                let cause = "a deadline in milliseconds drops other frames on each run; check with one in pixels";
                return Err(Error::Usage(format!("{}: {cause}", case.scene.display())));
            }
            Ok(scene)
        };
        let mut inputs = Vec::new();
        if self.update {
            // Every scene is proved good before the first golden is touched, without holding all their art at once.
            for case in &cases {
                let scene = load(case)?;
                let index = index::read(&case.golden)?;
                index.iter().try_for_each(|index| case.check_owner(index))?;
                scene_check::kept_frames(self, case, &scene, &index)?;
                inputs.extend(scene.inputs);
            }
            self.claim(&cases, &inputs)?;
        }

        let mut result = CheckResult::default();
        for case in &cases {
            let scene = load(case)?;
            result.scenes.push(scene_check::run(self, case, &scene)?);
            inputs.extend(scene.inputs);
        }
        let claims = self.claim(&cases, &inputs)?;
        if self.scenes.iter().any(|path| path.is_dir()) {
            for orphan in cases::orphans(&self.golden, &cases)? {
                result.scenes.push(scene_check::retire(self, &orphan, &claims)?);
            }
        }
        result.inputs = inputs;
        Ok(result)
    }

    fn claim(&self, cases: &[Case], inputs: &[PathBuf]) -> Result<Claims> {
        let mut claims = Claims::new(inputs);
        for case in cases {
            if self.update {
                claims.claim_names(&case.golden, index::is_golden_name)?;
            } else {
                claims.protect_names(&case.golden, index::is_golden_name);
            }
        }
        self.outputs.iter().try_for_each(|path| claims.claim_file(path))?;
        Ok(claims)
    }
}

/// Panics with every failure unless the scenes match their goldens exactly. For use in a `#[test]`.
#[track_caller]
pub fn assert_goldens(scenes: impl AsRef<Path>, golden: impl AsRef<Path>) {
    match Check::new(scenes.as_ref(), golden.as_ref()).run() {
        Ok(result) => {
            assert!(result.passed(), "{result}\nTo accept the new frames, run `ronin-render check` with --update.")
        }
        Err(error) => panic!("{error}"),
    }
}
