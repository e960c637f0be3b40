//! `golden.json`: whose goldens a folder holds, and what was accepted for each picture.
//!
//! It is the only record of which files in a golden folder are ours. `format` is the file as it is written, and
//! `salvage` reads what it can of one that a merge has left broken.

mod format;
mod salvage;

pub(super) use format::text_of;
pub(super) use salvage::read_owner;

use super::digest::Digest;
use crate::{
    InputError, Result,
    engine::{Counts, DisplayModel},
    input::Files,
    report::{EngineRecord, FrameNames},
};
use format::{IndexFile, VERSION};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

pub(super) const FILE_NAME: &str = crate::output::GOLDEN_INDEX;

/// What a set of goldens was made from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum TargetKind {
    /// A scene or a map.
    #[default]
    Scene,
    /// A folder of pictures.
    Shots,
}

/// Whose goldens these are.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Owner {
    /// The path of the set below its golden folder, which tells it from the sets of a golden folder nested in this
    /// one. Version 1 has none.
    pub name: Option<PathBuf>,
    pub kind: TargetKind,
    /// From the set's folder to its target.
    pub way: PathBuf,
    /// Which level, of a project that has several.
    pub level: Option<String>,
}

/// Names a picture within its set.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PictureKey {
    Frame(u32),
    /// Its path below the folder of shots.
    Picture(PathBuf),
}

/// What was accepted for one picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Entry {
    /// Of its pixels. Version 1 has none.
    pub digest: Option<Digest>,
    pub is_stored: bool,
    /// Of a file that is known to have those pixels, so that a golden with these bytes need not be decoded.
    pub file: Option<Digest>,
    pub counts: Option<Counts>,
    /// For a capture: the pixels of the rects with each label.
    pub labels: BTreeMap<String, u64>,
}

/// What was accepted for a folder of shots that has rects.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Run {
    pub display: DisplayModel,
    /// Of all its files, if they needed no tolerance, missed no pixel and kept to their budget. The same files need not
    /// be played again.
    pub passed: Option<Digest>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct GoldenIndex {
    pub owner: Owner,
    /// For a scene.
    pub engine: Option<EngineRecord>,
    /// For shots: by their folders.
    pub runs: BTreeMap<PathBuf, Run>,
    pub entries: BTreeMap<PictureKey, Entry>,
    /// Why it could not be read whole. Its entries then say only which pictures are stored.
    pub damage: Option<String>,
}

impl GoldenIndex {
    /// The index in `folder`, if there is one. It is an error if it is from a later release or is somebody else's
    /// file, so that it is not replaced.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(None);
        }
        let file = Files::default().json(&path)?;
        let error = match file.parse().and_then(|parsed: IndexFile| parsed.into_index(file.top())) {
            Ok(index) => return Ok(Some(index)),
            Err(error) => error,
        };
        match salvage::version_in(&file) {
            Some(version) if version > VERSION => {
                let cause =
                    format!("this ronin-render reads goldens up to version {VERSION}; upgrade it to read these");
                Err(file.top().key("version").error(cause))
            }
            _ => match salvage::index(&file, folder) {
                Some(index) => Ok(Some(Self { damage: Some(error.to_string()), ..index })),
                None => {
                    Err(InputError::whole(&path, "is not an index of goldens; move it, or choose another --golden"))
                }
            },
        }
    }

    /// How many frames its scene had.
    pub fn length(&self) -> u32 {
        match self.entries.last_key_value() {
            Some((PictureKey::Frame(last), _)) => last.saturating_add(1),
            _ => 0,
        }
    }

    /// Whether it was there, and was read whole.
    pub fn is_sound(&self) -> bool {
        !self.entries.is_empty() && self.damage.is_none()
    }

    /// The names that its shots had.
    pub fn pictures(&self) -> impl Iterator<Item = &PathBuf> {
        self.entries.keys().filter_map(|key| match key {
            PictureKey::Picture(name) => Some(name),
            PictureKey::Frame(_) => None,
        })
    }

    /// Whether it was written before indexes held digests.
    pub fn is_version_1(&self) -> bool {
        self.owner.name.is_none() && self.is_sound()
    }

    /// Where the picture of `key` is stored, below the set's folder.
    pub fn file_of(&self, key: &PictureKey) -> PathBuf {
        key.file(self.length())
    }

    /// Every picture that it lists as stored, below the set's folder.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.entries.iter().filter(|(_, entry)| entry.is_stored).map(|(key, _)| self.file_of(key))
    }
}

impl PictureKey {
    /// The name of its golden. Those of frames depend on the `length` of their scene.
    pub fn file(&self, length: u32) -> PathBuf {
        match self {
            Self::Frame(frame) => FrameNames::new(length).of(*frame).into(),
            Self::Picture(path) if Self::is_stored_as_png(path) => {
                let mut name = path.clone().into_os_string();
                name.push(".png");
                name.into()
            }
            Self::Picture(path) => path.clone(),
        }
    }

    /// Whether the golden of a shot is a PNG of it, since the file itself is not compressed.
    pub fn is_stored_as_png(shot: &Path) -> bool {
        shot.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bmp"))
    }
}
