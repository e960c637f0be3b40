//! The tags and slices that Aseprite writes beside a sheet's frames. No fault in them refuses the sheet.

use super::{
    export::{TagPlaces, locate_tags},
    format::{parse_tag, point},
};
use crate::{
    import::{
        atlas::PlayOrder,
        timeline::{PivotKeys, StepAllowance, Timeline, TimelineTag},
    },
    input::Cause,
};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::ops::Range;

/// The tags of a pack whose frames have `names`, and start at `first` in the atlas.
pub(super) fn read(
    written: &[Value],
    names: &[Option<String>],
    first: u32,
    allowance: &mut StepAllowance,
) -> Vec<(String, Result<PlayOrder, Cause>)> {
    let mut tags = Vec::new();
    let mut broken = Vec::new();
    for value in written {
        match parse_tag(value) {
            Ok(tag) => tags.push(tag),
            Err(cause) => broken.extend(value["name"].as_str().map(|name| (name.to_owned(), Err(cause)))),
        }
    }
    let TagPlaces { order, tags: all_places } = locate_tags(names, &tags);

    // One tag lies within another only if the export moved the frames of both alike.
    let shift = |tag: &TimelineTag, places: &Range<u32>| i64::from(places.start) - i64::from(tag.first());
    let mut alike: FxHashMap<i64, Vec<&TimelineTag>> = FxHashMap::default();
    for (tag, places) in tags.iter().zip(&all_places) {
        places.iter().for_each(|places| alike.entry(shift(tag, places)).or_default().push(tag));
    }
    let timelines: FxHashMap<_, _> = alike.into_iter().map(|(shift, tags)| (shift, Timeline::new(tags))).collect();

    let mut play = |tag: &TimelineTag, places: Result<Range<u32>, Cause>| {
        let shift = shift(tag, &places?);
        let mut playback = timelines[&shift].play(tag, allowance)?;
        playback.frames.iter_mut().for_each(|frame| *frame = first + order[(i64::from(*frame) + shift) as usize]);
        Ok(playback)
    };
    tags.iter().zip(all_places).map(|(tag, places)| (tag.name.clone(), play(tag, places))).chain(broken).collect()
}

/// Those of the first slice that has any.
pub(super) fn slice_pivots(slices: &Value) -> Option<PivotKeys> {
    let key = |key: &Value| {
        let [corner, pivot] = [point(&key["bounds"])?, point(&key["pivot"])?];
        Some((key["frame"].as_u64()? as u32, [corner[0] + pivot[0], corner[1] + pivot[1]]))
    };
    let keys = |slice: &Value| slice["keys"].as_array().into_iter().flatten().filter_map(key).collect::<Vec<_>>();
    slices.as_array()?.iter().map(keys).find(|keys| !keys.is_empty()).map(PivotKeys)
}
