//! Frames captured from another engine: a folder of pictures, and logs of the rects that brought them to the display.
//!
//! [`Capture::open`] lists the pictures and reads the logs, but decodes nothing. Playing it then makes the same
//! [`Frame`](crate::pipeline::Frame)s as a scene does, a few at a time, so checks, audits, budgets, overlays and the
//! player do not know which of the two they are given. A [`Recorder`] writes a capture from Rust.
//! `docs/captures.md` describes the files.

mod listing;
mod log;
mod pairing;
mod playback;
mod recorder;
mod settings;
mod shot;
#[cfg(feature = "embedded-graphics")]
mod target;

pub(crate) use listing::is_picture;
pub(crate) use log::Rects;
pub(crate) use playback::Playback;
pub use recorder::Recorder;
pub(crate) use shot::Shot;
#[cfg(feature = "embedded-graphics")]
pub use target::RecordingTarget;

use crate::{
    InputError, Result,
    engine::DisplayModel,
    geometry::{Rect, Size},
    input::Files,
    scene::Budget,
};
use log::Log;
use settings::CaptureSettings;
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// What was sent to the display on each frame.
pub(crate) const SENT_FILE: &str = "rects.jsonl";
/// What the program asked to have redrawn.
const ASKED_FILE: &str = "invalidated.jsonl";
pub(crate) const SETTINGS_FILE: &str = "capture.json";

/// A folder of pictures from another engine, in order, with their rects if it has any.
///
/// The public fields start as its `capture.json` gives them, and may be changed before it is played.
pub struct Capture {
    /// What its rects are priced by.
    pub display: DisplayModel,
    /// Frames a second, if it says.
    pub fps: Option<f64>,
    /// Parts of the view that are not compared, such as a clock.
    pub ignore: Vec<Rect>,
    /// Its files other than pictures. No output replaces one.
    pub inputs: Vec<PathBuf>,
    pub(crate) budget: Budget,
    /// The report that its rects are from, if they are from one, and the size of that report's view.
    reported: Option<(PathBuf, Size)>,
    /// There is at least one.
    pub(crate) frames: Vec<CapturedFrame>,
    /// Pictures in the folder that its rects show to be no frames.
    pub(crate) strays: Vec<PathBuf>,
    /// By the numbers that [`Rects`] give them.
    pub(crate) labels: Vec<String>,
}

/// One picture of a capture.
pub(crate) struct CapturedFrame {
    pub path: PathBuf,
    /// What the rects call it; without any, its place in the order from 0.
    pub number: u64,
    /// What was sent to the display, if the capture says.
    pub sent: Option<Rects>,
    /// What was invalidated, in order, if the capture says.
    pub asked: Option<Rects>,
}

impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Capture")
            .field("frames", &self.frames.len())
            .field("display", &self.display)
            .finish_non_exhaustive()
    }
}

impl Capture {
    /// Opens the capture in `folder`, with its own `rects.jsonl`, `invalidated.jsonl` and `capture.json`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(folder.as_ref(), None)
    }

    /// The same, with the rects in another file: JSON Lines, or one of our reports.
    pub fn open_with_rects(folder: impl AsRef<Path>, rects: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(folder.as_ref(), Some(rects.as_ref()))
    }

    fn open_with(folder: &Path, rects: Option<&Path>) -> Result<Self> {
        let pictures = listing::pictures_in(folder)?;
        if pictures.is_empty() {
            return Err(InputError::whole(folder, "holds no PNG, BMP, GIF, JPEG or WebP files"));
        }
        let files = Files::default();
        let own = |name: &str| Some(folder.join(name)).filter(|path| path.symlink_metadata().is_ok());
        let CaptureSettings { display, fps, ignore, budget } = CaptureSettings::read(own(SETTINGS_FILE), &files)?;

        let mut labels = log::Labels::default();
        let mut read = |path: Option<PathBuf>| path.map(|path| Log::read(&path, &files, &mut labels)).transpose();
        let sent = read(rects.map(Path::to_owned).or(own(SENT_FILE)))?;
        let asked = read(own(ASKED_FILE))?;
        let reported = sent.as_ref().and_then(Log::reported_view);
        let (frames, strays) = pairing::pair(pictures, sent, asked)?;
        Ok(Self {
            display,
            fps,
            ignore,
            inputs: files.into_paths(),
            budget: budget.unwrap_or_default(),
            reported,
            frames,
            strays,
            labels: labels.into_names(),
        })
    }

    /// The `ignore` of a folder's `capture.json`, if it has one.
    pub(crate) fn ignored_in(folder: &Path) -> Result<Option<Vec<Rect>>> {
        let path = Some(folder.join(SETTINGS_FILE)).filter(|path| path.exists());
        let has_settings = path.is_some();
        Ok(Some(CaptureSettings::read(path, &Files::default())?.ignore).filter(|_| has_settings))
    }

    /// Whether a folder has a `capture.json` that states a budget.
    pub(crate) fn has_budget_in(folder: &Path) -> Result<bool> {
        let path = Some(folder.join(SETTINGS_FILE)).filter(|path| path.exists());
        Ok(CaptureSettings::read(path, &Files::default())?.budget.is_some())
    }

    /// Holds it to the budget in the `capture.json` of another folder, which becomes one of its inputs.
    pub(crate) fn take_budget_of(&mut self, folder: &Path) -> Result<()> {
        let path = folder.join(SETTINGS_FILE);
        self.budget = CaptureSettings::read(Some(path.clone()), &Files::default())?.budget.unwrap_or_default();
        self.inputs.push(path);
        Ok(())
    }

    /// Fails if its rects are from a report on a view of another `size` than its pictures have.
    pub(crate) fn refuse_other_size(&self, size: Size) -> Result<()> {
        let Some((report, view)) = self.reported.as_ref().filter(|(_, view)| *view != size) else { return Ok(()) };
        let cause = format!("its rects are for a view of {view}, but the pictures are {size}; render without --scale");
        Err(InputError::whole(report, cause))
    }

    /// How many frames it has; at least one.
    pub fn frames(&self) -> u32 {
        self.frames.len() as u32
    }

    /// Whether it says what was sent to the display.
    pub fn has_rects(&self) -> bool {
        self.frames[0].sent.is_some()
    }

    /// The number of its first frame, if the rest count on from there. Otherwise its frames are played as 0, 1, 2.
    pub(crate) fn first_number(&self) -> Option<u32> {
        let first = self.frames[0].number;
        let counts_on = self.frames.iter().zip(first..).all(|(frame, number)| frame.number == number);
        u32::try_from(first).ok().filter(|first| counts_on && first.checked_add(self.frames()).is_some())
    }

    /// The picture that is played as frame `number`, given the number of the `first`.
    pub(crate) fn frame(&self, number: u32, first: u32) -> &CapturedFrame {
        &self.frames[(number - first) as usize]
    }
}

impl CapturedFrame {
    /// The rects that say most about who is behind a frame: those with labels, and else those that were sent.
    pub fn owned(&self) -> Option<&Rects> {
        let both = [&self.sent, &self.asked].into_iter().flatten();
        both.clone().find(|rects| rects.has_labels()).or(both.into_iter().next())
    }
}
