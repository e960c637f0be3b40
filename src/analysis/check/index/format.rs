//! An index as it is written: a header key to a line, and then a picture to a line, so that it diffs and merges well.

use super::{Entry, GoldenIndex, Owner, PictureKey, Run, TargetKind};
use crate::{
    Result,
    analysis::check::digest::Digest,
    engine::{Counts, DisplayModel, Pixels},
    input::{At, Whole},
    report::EngineRecord,
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
};

pub(super) const VERSION: i64 = 2;

type StoredCount = Whole<0, { i64::MAX }>;
type StoredFrameNumber = Whole<0, { u32::MAX as i64 }>;

/// Every key may be missing, so that one line of a broken file can be read as one of these too.
#[derive(Deserialize)]
#[serde(expecting = "an index of goldens, which is an object")]
pub(super) struct IndexFile {
    pub version: Option<Whole<1, VERSION>>,
    pub name: Option<PathText>,
    pub scene: Option<PathText>,
    pub shots: Option<PathText>,
    pub level: Option<String>,
    /// The frames of a scene whose pictures are stored.
    pub frames: Option<Vec<StoredFrameNumber>>,
    pub engine: Option<EngineRecord>,
    #[serde(default)]
    pub runs: Vec<RunLine>,
    #[serde(alias = "pictures")]
    pub counts: Option<Vec<EntryLine>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RunLine {
    folder: PathText,
    display: DisplayModel,
    passed: Option<Digest>,
}

#[derive(Deserialize)]
pub(super) struct EntryLine {
    frame: Option<StoredFrameNumber>,
    picture: Option<PathText>,
    digest: Option<Digest>,
    file: Option<Digest>,
    blitted: Option<StoredCount>,
    cost: Option<StoredCount>,
    #[serde(default)]
    who: BTreeMap<String, StoredCount>,
}

/// A relative path with `/` between its parts, or its bytes if it is not UTF-8.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum PathText {
    Text(String),
    Bytes(Vec<u8>),
}

impl From<&Path> for PathText {
    fn from(path: &Path) -> Self {
        let parts: Vec<&[u8]> = path.iter().map(|part| part.as_encoded_bytes()).collect();
        String::from_utf8(parts.join(&b'/')).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }
}

impl From<PathText> for PathBuf {
    fn from(text: PathText) -> Self {
        match text {
            PathText::Text(text) => text.into(),
            #[cfg(unix)]
            PathText::Bytes(bytes) => <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into(),
            #[cfg(not(unix))]
            PathText::Bytes(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }
}

impl IndexFile {
    pub fn owner(&self) -> Option<Owner> {
        let scene = self.scene.clone().map(|way| (TargetKind::Scene, way));
        let (kind, way) = scene.or(self.shots.clone().map(|way| (TargetKind::Shots, way)))?;
        Some(Owner { name: self.name.clone().map(PathBuf::from), kind, way: way.into(), level: self.level.clone() })
    }

    pub fn into_index(self, top: At) -> Result<GoldenIndex> {
        let missing = |key: &str| top.error(format_args!("missing key {key:?}"));
        let has_digests = self.version.ok_or_else(|| missing("version"))?.0 > 1;
        let owner = self.owner().ok_or_else(|| missing("scene"))?;
        let is_scene = owner.kind == TargetKind::Scene;
        top.ensure(owner.name.is_some() == has_digests, "\"name\" goes with version 2")?;
        top.ensure(
            !is_scene || self.engine.is_some() && self.frames.is_some(),
            "missing key \"engine\" or \"frames\"",
        )?;

        let list = if is_scene { "counts" } else { "pictures" };
        let at_list = top.key(list);
        let mut entries = BTreeMap::new();
        for (place, line) in self.counts.ok_or_else(|| missing(list))?.into_iter().enumerate() {
            let at = at_list.index(place);
            let (key, entry) = line.into_entry().ok_or_else(|| at.error("this names no picture in the folder"))?;
            let is_in_place =
                if is_scene { key == PictureKey::Frame(place as u32) } else { matches!(key, PictureKey::Picture(_)) };
            at.ensure(is_in_place && !entries.contains_key(&key), "this entry is repeated or out of place")?;
            at.ensure(entry.digest.is_some() || !has_digests, "missing key \"digest\"")?;
            at.ensure(entry.counts.is_some() || !is_scene, "missing key \"cost\"")?;
            entries.insert(key, entry);
        }
        at_list.ensure(!entries.is_empty(), "the list is empty")?;
        for frame in self.frames.into_iter().flatten() {
            let entry = entries.get_mut(&PictureKey::Frame(frame.u32()));
            entry.ok_or_else(|| top.key("frames").error(format_args!("frame {} has no counts", frame.0)))?.is_stored =
                true;
        }
        let run = |RunLine { folder, display, passed }| (folder.into(), Run { display, passed });
        Ok(GoldenIndex {
            owner,
            engine: self.engine,
            runs: self.runs.into_iter().map(run).collect(),
            entries,
            damage: None,
        })
    }
}

impl EntryLine {
    /// `None` unless it names a file within the set, since an update may delete that file.
    pub fn into_entry(self) -> Option<(PictureKey, Entry)> {
        let stays_inside = |path: &PathBuf| path.components().all(|part| matches!(part, Component::Normal(_)));
        let key = match self.picture {
            Some(picture) => PictureKey::Picture(Some(picture.into()).filter(stays_inside)?),
            None => PictureKey::Frame(self.frame?.u32()),
        };
        let pixels = Pixels { blitted: self.blitted.unwrap_or_default().0 as u64, ..Pixels::default() };
        let entry = Entry {
            digest: self.digest,
            is_stored: self.file.is_some(),
            file: self.file,
            counts: self.cost.map(|cost| Counts { pixels, cost: cost.0 as u64, ..Counts::default() }),
            labels: self.who.into_iter().map(|(label, pixels)| (label, pixels.0 as u64)).collect(),
        };
        Some((key, entry))
    }
}

/// The counts that are not guarded are there too, so that a review shows what a change costs.
#[derive(Default, Serialize)]
struct WrittenEntry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<PathText>,
    digest: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Digest>,
    #[serde(flatten)]
    pixels: Option<Pixels>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    who: Option<&'a BTreeMap<String, u64>>,
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("an index is plain data")
}

fn entry_line((key, entry): (&PictureKey, &Entry)) -> String {
    let line = WrittenEntry {
        digest: entry.digest,
        file: entry.file,
        cost: entry.counts.map(|counts| counts.cost),
        who: Some(&entry.labels).filter(|labels| !labels.is_empty()),
        ..WrittenEntry::default()
    };
    json(match key {
        PictureKey::Frame(frame) => {
            WrittenEntry { frame: Some(*frame), pixels: entry.counts.map(|counts| counts.pixels), ..line }
        }
        PictureKey::Picture(path) => WrittenEntry { picture: Some(path.as_path().into()), ..line },
    })
}

/// The file for `index`, in the newest version.
pub(in crate::analysis::check) fn text_of(GoldenIndex { owner, engine, runs, entries, .. }: &GoldenIndex) -> String {
    let list = |lines: Vec<String>| format!("[\n{}\n]", lines.join(",\n"));
    let way = json(PathText::from(&*owner.way));
    let mut keys = vec![("version", json(VERSION)), ("name", json(owner.name.as_deref().map(PathText::from)))];
    let lines = list(entries.iter().map(entry_line).collect());
    if owner.kind == TargetKind::Scene {
        let stored = entries.values().zip(0_u32..).filter(|(entry, _)| entry.is_stored).map(|(_, frame)| frame);
        keys.push(("scene", way));
        keys.extend(owner.level.as_ref().map(|level| ("level", json(level))));
        keys.extend([("frames", json(stored.collect::<Vec<_>>())), ("engine", json(engine)), ("counts", lines)]);
    } else {
        let run_line = |(folder, run): (&PathBuf, &Run)| {
            json(RunLine { folder: folder.as_path().into(), display: run.display.clone(), passed: run.passed })
        };
        keys.push(("shots", way));
        keys.extend((!runs.is_empty()).then(|| ("runs", list(runs.iter().map(run_line).collect()))));
        keys.push(("pictures", lines));
    }
    let keys: Vec<String> = keys.into_iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
    format!("{{{}}}\n", keys.join(",\n"))
}
