//! A folder of frames, from one run to the next.
//!
//! We delete only frames that we know to be ours. A finished folder's report lists them all: its own, and under
//! `earlier` any that a shard left standing. While a run is going there is no report, so a ledger lists them instead,
//! and it outlives a run that is cut short.

use crate::{
    Error, Result,
    output::{self, Claims, GOLDEN_INDEX, OutputFile},
    report::{self, FrameNames},
    text::legible_path,
};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

const LEDGER: &str = ".ronin-unfinished";
/// The subfolder for overlays.
pub const OVERLAY_FOLDER: &str = "overlay";

/// The frames of ours that an unfinished folder may hold.
#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    /// How many frames the scene has, which settles their names.
    length: u32,
    /// Those that the run set out to write.
    range: Range<u32>,
    /// Those that it left standing.
    earlier: Vec<String>,
}

impl Ledger {
    /// An empty one if there is none.
    fn read(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(LEDGER)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn covers(&self, name: &str) -> bool {
        FrameNames::new(self.length).frame_called(name).is_some_and(|frame| self.range.contains(&frame))
    }
}

/// A locked folder that a run is writing frames into.
pub(super) struct UnfinishedFolder {
    path: PathBuf,
    ledger: Ledger,
}

impl UnfinishedFolder {
    /// Deletes what a run that was killed left half written. Call it before opening any output.
    pub fn sweep(path: &Path) {
        if path.join(LEDGER).exists() {
            output::remove_abandoned(path);
            output::remove_abandoned(&path.join(OVERLAY_FOLDER));
        }
    }

    /// Deletes the earlier report, and what would be stale once `range` of a scene of `length` frames is written.
    pub fn begin(path: &Path, length: u32, range: Range<u32>, claims: &Claims) -> Result<Self> {
        let mut ledger = Ledger { length, range, earlier: Vec::new() };
        let overlay_path = path.join(OVERLAY_FOLDER);
        let mut frames = unclaimed_frames(path, claims);
        let mut overlays = unclaimed_frames(&overlay_path, claims);
        // Reading a crowd's report takes longer than rendering it again, so it is read only if it can matter.
        if !frames.is_empty() || !overlays.is_empty() {
            let is_ours = ours_in(path);
            frames.retain(|name| is_ours(name));
            overlays.retain(|name| is_ours(name) && output::is_signed(&overlay_path.join(name)));
        }

        let is_in_scene = |name: &str| FrameNames::new(length).frame_called(name).is_some_and(|frame| frame < length);
        overlays.retain(|name| ledger.covers(name) || !is_in_scene(name));
        overlays.iter().try_for_each(|name| output::remove(&overlay_path.join(name)))?;
        for name in frames {
            if is_in_scene(&name) {
                ledger.earlier.push(name);
            } else {
                output::remove(&path.join(name))?;
            }
        }
        if !overlays.is_empty() && claims.unclaimed_in(&overlay_path)(&FrameNames::new(length).of(ledger.range.start)) {
            // This fails, as it should, if anything else is in there.
            _ = fs::remove_dir(&overlay_path);
        }

        ledger.earlier.sort_unstable();
        let text = serde_json::to_vec(&ledger).expect("a ledger is plain data");
        OutputFile::replacing(&path.join(LEDGER))?.finish_with(&text)?;
        output::remove(&path.join(report::FILE_NAME))?;
        Ok(Self { path: path.to_owned(), ledger })
    }

    /// The frames of an earlier run that this one leaves standing.
    pub fn earlier(&self) -> &[String] {
        &self.ledger.earlier
    }

    /// Call it once the report is in place.
    pub fn finish(self) -> Result<()> {
        output::remove(&self.path.join(LEDGER))
    }
}

/// Goldens have the names of frames, so a run would replace them.
pub(super) fn refuse_goldens(folder: &Path) -> Result<()> {
    if !folder.join(GOLDEN_INDEX).exists() {
        return Ok(());
    }
    let cause = format!("holds a {GOLDEN_INDEX}, and only check --update writes goldens; write somewhere else");
    Err(Error::Usage(format!("{} {cause}", legible_path(folder))))
}

/// Deletes the overlays in `folder` that a run with these frames in all would never write.
pub(super) fn remove_surplus_overlays(folder: &Path, all_frames: &Range<u32>, claims: &Claims) -> Result<()> {
    let names = FrameNames::new(all_frames.end);
    let is_surplus = |name: &String| names.frame_called(name).is_none_or(|frame| !all_frames.contains(&frame));
    let surplus = unclaimed_frames(folder, claims).into_iter().filter(is_surplus).map(|name| folder.join(name));
    surplus.filter(|file| output::is_signed(file)).try_for_each(|file| output::remove(&file))
}

/// The names come from the folder and must be a frame's, so no report or ledger can lead us to any other file.
fn unclaimed_frames(folder: &Path, claims: &Claims) -> Vec<String> {
    let is_unclaimed = claims.unclaimed_in(folder);
    FrameNames::present_in(folder).filter(|name| is_unclaimed(name)).collect()
}

/// A test for the names of the frames that earlier runs wrote into `folder`.
fn ours_in(folder: &Path) -> impl Fn(&str) -> bool {
    let mut ledger = Ledger::read(folder);
    let mut listed: FxHashSet<String> = report::listed_files(&folder.join(report::FILE_NAME)).into_iter().collect();
    listed.extend(std::mem::take(&mut ledger.earlier));
    move |name| listed.contains(name) || ledger.covers(name)
}
