//! Reads an index a line at a time. That finds its owner without reading the rest, and gets both sides of a merge
//! conflict out of a file that is no longer JSON.

use super::{
    Entry, FILE_NAME, GoldenIndex, Owner, PictureKey,
    format::{EntryLine, IndexFile},
};
use crate::{
    input::{Files, JsonFile, Whole},
    report::FrameNames,
};
use serde::Deserialize;
use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

/// The header is in this many lines at the top of a file as we write it: version, name, target and level.
const HEADER_LINES: usize = 4;
const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];

/// The owner of the index in `folder`, if it is ours.
pub(in crate::analysis::check) fn read_owner(folder: &Path) -> Option<Owner> {
    let path = folder.join(FILE_NAME);
    let lines = BufReader::new(File::open(&path).ok()?).lines().take(HEADER_LINES).map_while(Result::ok);
    let top: String = lines.take_while(|line| !line.ends_with('[')).collect();
    let top = top.strip_suffix(',').filter(|top| top.starts_with("{\"version\""));
    let as_we_wrote_it = top.and_then(|top| serde_json::from_str::<IndexFile>(&format!("{top}}}")).ok());
    as_we_wrote_it.and_then(|top| top.owner()).or_else(|| owner_in(&Files::default().json(&path).ok()?))
}

/// The version that a file states, whatever else is wrong with it.
pub(super) fn version_in(file: &JsonFile) -> Option<i64> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Whole<0, { i64::MAX }>,
    }

    let whole = file.parse::<Versioned>().ok();
    whole.or_else(|| members(file).next()).map(|Versioned { version }| version.0)
}

fn owner_in(file: &JsonFile) -> Option<Owner> {
    version_in(file)?;
    if let Ok(whole) = file.parse::<IndexFile>() {
        return whole.owner();
    }
    // Where the two sides of a conflict differ, the first is taken.
    let pieces = members::<IndexFile>(file).reduce(|first, later| IndexFile {
        name: first.name.or(later.name),
        scene: first.scene.or(later.scene),
        shots: first.shots.or(later.shots),
        level: first.level.or(later.level),
        ..first
    });
    pieces?.owner()
}

/// The lines that are one key of an object and its value, each read as an object of its own.
fn members<T: for<'de> Deserialize<'de>>(file: &JsonFile) -> impl Iterator<Item = T> {
    lines(file).filter_map(|line| serde_json::from_str(&format!("{{{}}}", line.trim_start_matches('{'))).ok())
}

fn lines(file: &JsonFile) -> impl Iterator<Item = &str> {
    file.source.text.lines().map(|line| line.trim().trim_end_matches(','))
}

/// Every picture that any line of a broken index lists, unless there is no sign that the file is ours.
pub(super) fn index(file: &JsonFile, folder: &Path) -> Option<GoldenIndex> {
    let owner = owner_in(file);
    let has_conflict = lines(file).any(|line| CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)));
    if owner.is_none() && !has_conflict && !file.source.text.trim().is_empty() {
        return None;
    }
    let mut index = GoldenIndex { owner: owner.unwrap_or_default(), ..GoldenIndex::default() };
    let mut note = |key, is_stored| index.entries.entry(key).or_default().is_stored |= is_stored;

    let entries = lines(file).filter_map(|line| serde_json::from_str::<EntryLine>(line).ok()?.into_entry());
    entries.for_each(|(key, entry)| note(key, entry.is_stored));
    let lists: Vec<_> = members::<IndexFile>(file).filter_map(|member| member.frames).collect();
    lists.iter().flatten().for_each(|frame| note(PictureKey::Frame(frame.u32()), true));
    if index.entries.is_empty() {
        // Nothing is left of the lists, but the pictures still show which frames were chosen.
        let present = FrameNames::present_in(folder).filter_map(|name| FrameNames::number_in(&name));
        index
            .entries
            .extend(present.map(|frame| (PictureKey::Frame(frame), Entry { is_stored: true, ..Entry::default() })));
    }
    Some(index)
}
