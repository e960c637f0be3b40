//! `--watch`: rendering again whenever an input is saved.
//!
//! It polls. A scene has few files, and unlike a system's notifications, polling works the same in a container, on a
//! network drive, and for an editor that saves by renaming.

use super::{Verdict, render::Args, terminal};
use crate::{
    Error, Result,
    pipeline::{Sink, Stop, Worker},
    render::RunOptions,
    view::WatchedPlayer,
};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant, SystemTime},
};

const POLL: Duration = Duration::from_millis(40);
/// A scene that does not load cannot say which files it lacks, so it is tried again after this long.
const RETRY: Duration = Duration::from_millis(300);
/// Or after this many times as long as the last try took, if that is longer.
const RETRY_FACTOR: u32 = 4;

/// Goes on until it is interrupted, unless the command itself is at fault.
pub fn run(args: &Args, options: &RunOptions) -> Result<Verdict> {
    let mut player = args.html.as_deref().map(WatchedPlayer::new).transpose()?;
    let mut inputs = Inputs::new(args.scene());
    let mut last_error = None;
    let mut is_first = true;
    loop {
        let start = Instant::now();
        let loaded = inputs.read_by(|| args.load().map(|scene| (scene.inputs.clone(), scene)));
        let retry = loaded.is_err().then(|| RETRY.max(start.elapsed() * RETRY_FACTOR));
        let outcome = loaded.and_then(|scene| {
            let mut render = args.prepare(&scene, options, player.as_mut())?;
            render.add_sink(StopOnSave { inputs: &inputs, last_look: Instant::now() });
            args.finish(render, &scene, start)
        });
        options.stop.check()?;

        match outcome {
            Err(Error::Interrupted) => {}
            Err(error) if is_first && (retry.is_none() || !args.scene().exists()) => return Err(error),
            outcome => {
                let error = outcome.err();
                let message = error.as_ref().map(|error| format!("error: {error}"));
                if message.is_none() || message != last_error {
                    message.iter().for_each(terminal::note);
                    player.iter_mut().try_for_each(|player| player.announce(error.as_ref()))?;
                    if !args.quiet {
                        terminal::note("Watching for changes. Ctrl-C stops.");
                    }
                }
                last_error = message;
            }
        }
        is_first = false;
        inputs.wait_for_save(retry, &options.stop)?;
    }
}

/// A file's time and length; `None` if it is missing.
type Version = Option<(SystemTime, u64)>;

fn version(path: &Path) -> Version {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The files that the scene was last read from, as they were then.
struct Inputs(BTreeMap<PathBuf, Version>);

impl Inputs {
    fn new(scene: &Path) -> Self {
        Self([(scene.to_owned(), None)].into())
    }

    /// The same files as they are now.
    fn now(&self) -> Self {
        Self(self.0.keys().map(|path| (path.clone(), version(path))).collect())
    }

    fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, known)| version(path) != *known)
    }

    /// Calls `read`, which says what it read. A file that is saved meanwhile counts as changed afterwards.
    fn read_by<T>(&mut self, read: impl FnOnce() -> Result<(Vec<PathBuf>, T)>) -> Result<T> {
        let start = SystemTime::now();
        *self = self.now();
        let (paths, value) = read()?;
        let version_read = |path: PathBuf| {
            let known = self.0.get(&path).copied();
            let version = known.unwrap_or_else(|| version(&path).filter(|&(saved, _)| saved < start));
            (path, version)
        };
        self.0 = paths.into_iter().map(version_read).collect();
        Ok(value)
    }

    /// Waits for a change, or at most for `patience`, and then until the files hold still.
    fn wait_for_save(&self, patience: Option<Duration>, stop: &Stop) -> Result<()> {
        let start = Instant::now();
        while !self.have_changed() && patience.is_none_or(|patience| start.elapsed() < patience) {
            thread::sleep(POLL);
            stop.check()?;
        }
        loop {
            let before = self.now();
            thread::sleep(POLL);
            stop.check()?;
            if !before.have_changed() {
                return Ok(());
            }
        }
    }
}

/// Cuts a run short when its scene is out of date.
struct StopOnSave<'a> {
    inputs: &'a Inputs,
    last_look: Instant,
}

impl<'a> Sink<'a> for StopOnSave<'_> {
    type Part = ();

    fn worker(&self) -> Worker<'a, ()> {
        Box::new(|_| Ok(()))
    }

    fn receive(&mut self, _frame: u32, (): ()) -> Result<()> {
        if self.last_look.elapsed() < POLL {
            return Ok(());
        }
        let have_changed = self.inputs.have_changed();
        self.last_look = Instant::now();
        if have_changed { Err(Error::Interrupted) } else { Ok(()) }
    }
}
