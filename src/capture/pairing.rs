//! Finds the picture that each line of a log is about.
//!
//! A report names its files. Otherwise a line's number is the last number in a picture's name, if that gives every line
//! a picture, and else the picture's place in the order from 0.

use super::{
    CapturedFrame,
    listing::number_in,
    log::{Log, Rects},
};
use crate::{InputError, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{ffi::OsStr, path::PathBuf};

/// The frames in order, and the pictures that are none.
pub(super) fn pair(
    pictures: Vec<PathBuf>,
    sent: Option<Log>,
    asked: Option<Log>,
) -> Result<(Vec<CapturedFrame>, Vec<PathBuf>)> {
    let numbers = match sent.as_ref().or(asked.as_ref()) {
        Some(log) => number_pictures(&pictures, log)?,
        None => (0..pictures.len() as u64).map(Some).collect(),
    };
    let mut frames = Vec::new();
    let mut strays = Vec::new();
    for (path, number) in pictures.into_iter().zip(numbers) {
        let blank = |log: &Option<Log>| log.as_ref().map(|_| Rects::default());
        match number {
            Some(number) => frames.push(CapturedFrame { path, number, sent: blank(&sent), asked: blank(&asked) }),
            None => strays.push(path),
        }
    }
    frames.sort_by_key(|frame| frame.number);

    let place_of = |frames: &[CapturedFrame], number| frames.binary_search_by_key(&number, |frame| frame.number).ok();
    for line in asked.into_iter().flat_map(|log| log.lines) {
        // A program may invalidate more after its last frame.
        place_of(&frames, line.frame).into_iter().for_each(|place| frames[place].asked = Some(line.rects.clone()));
    }
    for line in sent.into_iter().flat_map(|log| log.lines) {
        let Some(place) = place_of(&frames, line.frame) else { continue };
        frames[place].sent = Some(line.rects);
        frames[place].asked = line.drawn.or(frames[place].asked.take());
    }
    Ok((frames, strays))
}

/// The number that `log` has for each picture, unless it is no frame.
fn number_pictures(pictures: &[PathBuf], log: &Log) -> Result<Vec<Option<u64>>> {
    if log.lines.iter().any(|line| line.file.is_some()) {
        return by_listed_name(pictures, log);
    }
    let in_names: Vec<Option<u64>> = pictures.iter().map(|picture| number_in(picture)).collect();
    let distinct: FxHashSet<u64> = in_names.iter().flatten().copied().collect();
    let names_tell = !distinct.is_empty() && distinct.len() == in_names.iter().flatten().count();
    let unnamed = log.lines.iter().find(|line| !distinct.contains(&line.frame));
    let unplaced = log.lines.iter().find(|line| line.frame >= pictures.len() as u64);
    // The names would do but for a repeated number, so going by place would most likely shift every line.
    if unnamed.is_none() && distinct.len() > 1 && !log.lines.is_empty() {
        refuse_repeats(pictures, &in_names)?;
    }
    match (unnamed, unplaced) {
        (None, _) if names_tell => Ok(in_names),
        (_, None) => Ok((0..pictures.len() as u64).map(Some).collect()),
        (unnamed, Some(unplaced)) => {
            let cause = format!("is none of the folder's {} pictures, by name or by place from 0", pictures.len());
            Err(log.error(unnamed.filter(|_| names_tell).unwrap_or(unplaced), &cause))
        }
    }
}

fn refuse_repeats(pictures: &[PathBuf], numbers: &[Option<u64>]) -> Result<()> {
    let mut seen = FxHashMap::default();
    for (picture, number) in pictures.iter().zip(numbers).filter_map(|(picture, &number)| Some((picture, number?))) {
        if let Some(other) = seen.insert(number, picture) {
            let other = other.file_name().unwrap_or_default().display();
            let cause = format!("this and {other} could both be frame {number} of the rects; move or rename one");
            return Err(InputError::whole(picture, cause));
        }
    }
    Ok(())
}

fn by_listed_name(pictures: &[PathBuf], log: &Log) -> Result<Vec<Option<u64>>> {
    let places: FxHashMap<&OsStr, usize> = pictures.iter().filter_map(|picture| picture.file_name()).zip(0..).collect();
    let mut numbers = vec![None; pictures.len()];
    for line in &log.lines {
        let name = line.file.as_deref().unwrap_or_default();
        let place = places
            .get(OsStr::new(name))
            .ok_or_else(|| log.error(line, &format!("is {name:?}, which is not in the folder")))?;
        numbers[*place] = Some(line.frame);
    }
    Ok(numbers)
}
