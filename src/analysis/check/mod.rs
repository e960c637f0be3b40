//! Golden tests: hold the pixels and counts of scenes and captures to the ones that were accepted.
//!
//! ```no_run
//! #[test]
//! fn scenes_match_their_goldens() {
//!     ronin_render::assert_goldens("scenes", "golden");
//! }
//! # fn main() {}
//! ```
//!
//! A check first reads the golden folder, searches the paths that it was given, and pairs the two into cases. The
//! target of each case then offers its pictures to a judge, which compares them with their goldens on every core. A
//! review takes the judgements in order, holds their counts, and with an update writes the folder. Only `scenes` and
//! `shots` know where pictures come from.

mod assert;
mod cases;
mod culprits;
mod difference;
mod digest;
mod finding;
mod groups;
mod index;
mod judge;
mod keep;
mod loader;
mod outcome;
mod pairing;
mod pictures;
mod quota;
mod review;
mod runs;
mod scenes;
mod search;
mod sets;
mod shots;
mod spots;

pub use assert::{assert_goldens, assert_picture, assert_shots};
pub use difference::Difference;
pub use finding::{Finding, Subject};
pub use groups::Group;
pub use outcome::{CheckResult, SceneResult};
pub use pictures::Pictures;
pub(crate) use quota::MAX_PICTURED;
pub(crate) use spots::{members, spots};

use crate::{
    Error, Result,
    engine::DisplayModel,
    output::{self, Claims, FolderLock, OutputFile, Scratch},
    render::RunOptions,
    scene::Scene,
};
use cases::{Case, Cases};
use index::{GoldenIndex, TargetKind};
use judge::Judge;
use loader::Loader;
use review::Review;
use std::{env, ops::Range, path::PathBuf, sync::Arc, time::Instant};

/// How far a picture may be from a stored golden. The default is not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tolerance {
    /// A pixel counts as equal if no channel is off by more than this many levels out of 255.
    pub channel_levels: u8,
    /// A picture passes with up to this many differing pixels.
    pub pixels: u64,
}

/// A check of some scenes and shots against a folder of goldens.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Check {
    /// Scene files, and folders to search for them.
    pub scenes: Vec<PathBuf>,
    /// Folders of pictures from another engine.
    pub shots: Vec<PathBuf>,
    /// Where the goldens are kept.
    pub golden: PathBuf,
    /// Whether maps that have no goldens yet are checked, when they are found in a folder.
    pub maps: bool,
    /// How far a picture may be from a stored golden.
    pub tolerance: Tolerance,
    /// Whether counts may rise. Budgets still hold.
    pub pixels_only: bool,
    /// Accept what is there: write the goldens that differ, and delete those that are stale.
    pub update: bool,
    /// With `update`: the frames to store pictures of from now on. Every frame is guarded all the same.
    pub keep: Option<Vec<Range<u32>>>,
    /// Whether failures carry [`Pictures`].
    pub pictures: bool,
    /// Files that you will write afterwards. They are refused if they hold anybody's work, and otherwise deleted
    /// first, so that those of an earlier check cannot pass for this one's.
    pub outputs: Vec<PathBuf>,
    /// Whether you will print a result that must have standard output to itself.
    pub claims_standard_output: bool,
    /// Threads and the stop switch. A check always runs every frame.
    pub run: RunOptions,
    /// Whether to wait for another check that is using the golden folder, rather than fail.
    waits_its_turn: bool,
}

/// Changes to the settings of what a [`Check`] loads, such as a command line's.
pub trait Overrides {
    /// Changes a scene.
    fn scene(&self, _scene: &mut Scene) -> Result<()> {
        Ok(())
    }

    /// Changes the display of a capture.
    fn display(&self, _display: &mut DisplayModel) -> Result<()> {
        Ok(())
    }
}

impl Overrides for () {}

impl Check {
    /// An exact check, which writes nothing, of a scene or a folder of them.
    pub fn new(scenes: impl Into<PathBuf>, golden: impl Into<PathBuf>) -> Self {
        Self { scenes: vec![scenes.into()], golden: golden.into(), ..Self::default() }
    }

    /// The same for a folder of pictures.
    pub fn of_shots(shots: impl Into<PathBuf>, golden: impl Into<PathBuf>) -> Self {
        Self { shots: vec![shots.into()], golden: golden.into(), ..Self::default() }
    }

    /// Runs it. A scene that differs or is broken is part of the result; an error means that no check was made.
    pub fn run(&self) -> Result<CheckResult> {
        self.run_with(&())
    }

    /// Runs it with other settings than its scenes and captures state.
    pub fn run_with(&self, overrides: &dyn Overrides) -> Result<CheckResult> {
        self.claim_outputs(&[])?;
        self.outputs.iter().try_for_each(|path| OutputFile::remove_earlier(path))?;
        // A slip in a flag is no fault of any scene.
        overrides.display(&mut DisplayModel::default())?;
        let _lock = self.lock()?;
        let Cases { live, orphans, passed_over, notices } = Cases::find(self)?;
        let indexes: Vec<PathBuf> = live.iter().map(|case| case.golden.join(index::FILE_NAME)).collect();
        self.claim_outputs(&indexes)?;

        let spool = Arc::new(Scratch::within(&env::temp_dir()));
        let mut runner = CaseRunner { check: self, overrides, spool, loader: Loader::default(), inputs: Vec::new() };
        let mut scenes: Vec<_> =
            live.iter().map(|case| on_its_own(case, || runner.run(case))).collect::<Result<_>>()?;
        let claims = self.claim_outputs(&runner.inputs)?;
        for orphan in &orphans {
            scenes.push(on_its_own(orphan, || review::retire(orphan, self.update, &claims))?);
        }
        Ok(CheckResult { scenes, accept: None, passed_over, notices, inputs: runner.inputs })
    }

    fn claim_outputs(&self, inputs: &[PathBuf]) -> Result<Claims> {
        let mut claims = Claims::new(inputs.iter().chain(&self.scenes));
        if self.claims_standard_output {
            claims.claim_standard_output()?;
        }
        self.outputs.iter().try_for_each(|path| claims.claim_file(path))?;
        Ok(claims)
    }

    fn lock(&self) -> Result<Option<FolderLock>> {
        match (self.update, self.waits_its_turn) {
            (true, true) => FolderLock::when_free(&self.golden).map(Some),
            (true, false) => FolderLock::for_writing(&self.golden).map(Some),
            (false, true) => Ok(None),
            (false, false) => FolderLock::for_reading(&self.golden).map(Some),
        }
    }
}

/// What the cases of one check share.
struct CaseRunner<'a> {
    check: &'a Check,
    overrides: &'a dyn Overrides,
    spool: Arc<Scratch>,
    loader: Loader,
    /// The files of the scenes so far.
    inputs: Vec<PathBuf>,
}

impl CaseRunner<'_> {
    fn run(&mut self, case: &Case) -> Result<SceneResult> {
        let accepted = GoldenIndex::read(&case.golden)?.unwrap_or_default();
        if self.check.update {
            output::remove_abandoned(&case.golden);
        }
        let load = || self.loader.load(&case.target, &accepted, self.check.update);
        let mut scene = (case.target.kind == TargetKind::Scene).then(load).transpose()?;
        scene.iter_mut().try_for_each(|scene| self.overrides.scene(scene))?;
        let inputs = scene.as_ref().map_or(&[][..], |scene| &scene.inputs);
        self.inputs.extend_from_slice(inputs);

        let judge = Judge {
            check: self.check,
            folder: &case.golden,
            accepted: &accepted,
            length: scene.as_ref().map_or(0, Scene::frames),
            staging: Scratch::within(&case.golden),
            spool: &self.spool,
            quota: quota::Quota::default(),
        };
        let mut review = Review::new(&judge, case);
        match &scene {
            Some(scene) => scenes::play(scene, &case.target.path, &mut review)?,
            None => shots::play(&case.target.path, self.overrides, &mut review)?,
        }
        review.finish(inputs)
    }
}

/// Times `check`, and turns bad input into the failure of this case alone.
fn on_its_own(case: &Case, check: impl FnOnce() -> Result<SceneResult>) -> Result<SceneResult> {
    let start = Instant::now();
    let result = match check() {
        Err(error @ (Error::Input(_) | Error::Usage(_))) => {
            SceneResult { failures: vec![Finding::Broken { cause: error.to_string() }], ..SceneResult::of(case) }
        }
        outcome => outcome?,
    };
    Ok(SceneResult { time: start.elapsed(), ..result })
}
