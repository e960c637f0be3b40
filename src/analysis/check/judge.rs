//! Holds one picture to its golden. It does not know where the picture came from, and any thread may use it.

use super::{
    Check, Finding, Pictures, Subject,
    difference::{across_sizes, locate},
    digest::Digest,
    index::{Entry, GoldenIndex, PictureKey},
    quota::Quota,
};
use crate::{
    InputError, Result,
    capture::Shot,
    geometry::Rect,
    input::{is_lfs_pointer, read_bytes},
    output::Scratch,
    raster::PixelMask,
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// A picture to be judged. Each of these may take work, and is asked for only if it is needed.
pub(super) trait Candidate {
    /// Of the file that it came from, if it came from one.
    fn file_digest(&self) -> Option<Digest> {
        None
    }

    /// Of its pixels.
    fn digest(&mut self) -> Result<Digest>;

    fn shot(&mut self) -> Result<Shot>;

    /// The file to store as its golden.
    fn file(&mut self) -> Result<Vec<u8>>;

    /// The names of what stands on the pixels of `mask`, which lie within `bounds`.
    fn culprits(&self, _mask: &PixelMask, _bounds: Rect) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

/// What is known of a picture without looking at it.
pub(super) struct Slot<'a> {
    pub key: PictureKey,
    pub subject: Subject,
    /// Whether an update stores its picture.
    pub is_kept: bool,
    /// The parts of it that are not compared.
    pub ignore: &'a [Rect],
}

/// What became of one picture.
pub(super) struct Judgement {
    pub key: PictureKey,
    pub subject: Subject,
    /// What an update records, but for the counts.
    pub entry: Entry,
    pub failure: Option<Finding>,
    pub pictures: Option<Pictures>,
    /// With an update: its new golden, which waits until the whole set has been judged.
    pub staged: Option<PathBuf>,
}

impl Judgement {
    /// A pass.
    pub fn new(slot: &Slot) -> Self {
        Self {
            key: slot.key.clone(),
            subject: slot.subject.clone(),
            entry: Entry::default(),
            failure: None,
            pictures: None,
            staged: None,
        }
    }
}

pub(super) struct Judge<'a> {
    pub check: &'a Check,
    /// The set's.
    pub folder: &'a Path,
    /// Empty if there is none.
    pub accepted: &'a GoldenIndex,
    /// How many frames the scene has now; zero for shots.
    pub length: u32,
    /// Where new goldens wait.
    pub staging: Scratch,
    /// Where the pictures of failures wait.
    pub spool: &'a Arc<Scratch>,
    pub quota: Quota,
}

/// A stored picture, or why there is none to compare with.
type Golden = Result<Vec<u8>, Box<Finding>>;

impl Judge<'_> {
    pub fn examine(&self, slot: &Slot, candidate: &mut dyn Candidate) -> Result<Judgement> {
        let mut judgement = Judgement::new(slot);
        if self.check.update {
            self.accept(slot, candidate, &mut judgement)?;
        } else {
            self.compare(slot, candidate, &mut judgement)?;
        }
        Ok(judgement)
    }

    fn compare(&self, slot: &Slot, candidate: &mut dyn Candidate, judgement: &mut Judgement) -> Result<()> {
        let subject = slot.subject.clone();
        let accepted = self.accepted.entries.get(&slot.key);
        // A picture that a sound index lacks has already failed, as a new one or as part of a longer scene.
        let is_expected = slot.is_kept && !self.accepted.is_sound();
        if !accepted.map_or(is_expected, |accepted| accepted.is_stored) {
            let digest = accepted.and_then(|accepted| accepted.digest);
            let has_changed = digest.is_some() && digest != Some(candidate.digest()?);
            judgement.failure = has_changed.then_some(Finding::Digest { subject });
            return Ok(());
        }
        let name = if accepted.is_some() { self.accepted.file_of(&slot.key) } else { slot.key.file(self.length) };
        let path = self.folder.join(&name);
        let golden = read_golden(&path, slot);
        if let Ok(bytes) = &golden {
            let file = Some(Digest::of(bytes));
            let vouched_for = accepted.filter(|accepted| accepted.file == file).and_then(|accepted| accepted.digest);
            if candidate.file_digest() == file || vouched_for.is_some() && vouched_for == Some(candidate.digest()?) {
                return Ok(());
            }
        }
        let expected = match golden.and_then(|_| decode_golden(&path, slot)) {
            Ok(expected) => expected,
            Err(failure) => {
                judgement.failure = Some(*failure);
                return Ok(());
            }
        };
        let actual = candidate.shot()?;
        let Some((mut failure, mask)) = self.difference(slot, &expected, &actual) else { return Ok(()) };
        if let Finding::Pixels { difference, sprites, .. } = &mut failure {
            *sprites = candidate.culprits(&mask, difference.bounds)?;
        }
        if self.check.pictures && self.quota.has_room_for(&failure) {
            judgement.pictures = Some(Pictures::new(&name, &expected, &actual, &mask, self.spool)?);
        }
        judgement.failure = Some(failure);
        Ok(())
    }

    /// How `actual` fails, and on which pixels, if it does.
    fn difference(&self, slot: &Slot, expected: &Shot, actual: &Shot) -> Option<(Finding, PixelMask)> {
        let subject = slot.subject.clone();
        if expected.size() != actual.size() {
            let failure = Finding::Size { subject, expected: expected.size(), actual: actual.size(), pictures: None };
            return Some((failure, across_sizes(expected, actual)));
        }
        let tolerance = self.check.tolerance;
        let (difference, mask) = locate(expected, actual, tolerance.channel_levels, slot.ignore)?;
        let failure = Finding::Pixels { subject, difference, sprites: Vec::new(), pictures: None };
        (difference.pixels > tolerance.pixels).then_some((failure, mask))
    }

    fn accept(&self, slot: &Slot, candidate: &mut dyn Candidate, judgement: &mut Judgement) -> Result<()> {
        let digest = Some(candidate.digest()?);
        judgement.entry = Entry { digest, is_stored: slot.is_kept, ..Entry::default() };
        if !slot.is_kept {
            return Ok(());
        }
        let name = slot.key.file(self.length);
        let path = self.folder.join(&name);
        let listed = self.accepted.entries.get(&slot.key);
        let listed = listed.filter(|listed| listed.is_stored && self.accepted.file_of(&slot.key) == name);

        match read_golden(&path, slot).map_err(|failure| *failure) {
            Ok(bytes) => {
                let file = Some(Digest::of(&bytes));
                if listed.is_some_and(|listed| (listed.file, listed.digest) == (file, digest)) {
                    judgement.entry.file = file;
                    return Ok(());
                }
                // A golden that passes stays as it is, whoever saved it.
                if let Ok(golden) = decode_golden(&path, slot)
                    && self.difference(slot, &golden, &candidate.shot()?).is_none()
                {
                    judgement.entry.digest = Some(Digest::of_shot(&golden, slot.ignore));
                    let known = listed.filter(|listed| listed.digest == judgement.entry.digest);
                    judgement.entry.file = known.and_then(|listed| listed.file).or(file);
                    return Ok(());
                }
            }
            Err(pointer @ Finding::LfsPointer { .. }) => {
                judgement.failure = Some(pointer);
                return Ok(());
            }
            Err(_) => {}
        }
        if listed.is_none() && path.symlink_metadata().is_ok() {
            let cause = "is in the way of a golden, and no index lists it; restore the folder's golden.json, or \
                move its pictures away, or choose another --golden";
            return Err(InputError::whole(&path, cause));
        }
        let bytes = candidate.file()?;
        judgement.entry.file = Some(Digest::of(&bytes));
        judgement.staged = Some(self.staging.save(&bytes)?);
        Ok(())
    }
}

fn read_golden(path: &Path, slot: &Slot) -> Golden {
    read_bytes(path).map_err(|error| {
        let file = path.to_owned();
        Box::new(match () {
            _ if !path.exists() => Finding::Missing { subject: slot.subject.clone(), file },
            _ if is_lfs_pointer(path) => Finding::LfsPointer { file },
            _ => Finding::Unreadable { subject: slot.subject.clone(), file, cause: error.to_string() },
        })
    })
}

fn decode_golden(path: &Path, slot: &Slot) -> Result<Shot, Box<Finding>> {
    Shot::load(path).map_err(|error| {
        Box::new(Finding::Unreadable { subject: slot.subject.clone(), file: path.to_owned(), cause: error.to_string() })
    })
}
