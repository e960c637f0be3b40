//! Which frames of a sheet that Aseprite exported a tag means.
//!
//! Aseprite writes every tag in the frame numbers of its own source file, whatever it exported. Those are places in
//! the sheet only if that holds one file whole. The default names of frames, `title (layer) #tag N.aseprite`, show
//! when it does not. A tag is then given the right frames, or a cause that names the option to change.

use crate::{import::timeline::TimelineTag, input::Cause};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeMap, ops::Range};

const SPLIT_LAYERS: &str = "the sheet holds each layer apart; export it without Split Layers (--split-layers)";
const IGNORE_EMPTY: &str = "some of its frames are not in the sheet; export it without Ignore Empty (--ignore-empty)";
const PART_EXPORTED: &str = "the sheet holds only some of the file's frames; export All frames (no --tag or \
     --frame-range), without Ignore Empty (--ignore-empty)";
const SEVERAL_FILES: &str = "the sheet holds several files, and does not say which the tag is from; export them one \
     by one, or with Split Tags (--split-tags), or with --tagname-format {title}-{tag}";

/// The parts of a frame's default name, apart from its number.
#[derive(Clone, Copy, PartialEq)]
struct NameParts<'a> {
    title: &'a str,
    layer: Option<&'a str>,
    tag: Option<&'a str>,
}

/// Frames in a row that have one origin, and no number twice.
struct FrameRun<'a> {
    origin: NameParts<'a>,
    /// The place of the first in the sheet.
    start: u32,
    /// Rising.
    numbers: Vec<u32>,
}

pub(super) struct TagPlaces {
    /// The places of the sheet's frames in the order in which they were exported. A tool that sorts the keys of JSON
    /// puts frame 10 before frame 2.
    pub order: Vec<u32>,
    /// For each tag, the part of `order` that holds its frames.
    pub tags: Vec<Result<Range<u32>, Cause>>,
}

/// `names` are those of the sheet's frames.
pub(super) fn locate_tags(names: &[Option<String>], tags: &[TimelineTag]) -> TagPlaces {
    let as_listed: Vec<u32> = (0..names.len() as u32).collect();
    let (runs, order) = runs(names, tags).unwrap_or_else(|| (Vec::new(), as_listed.clone()));
    TagPlaces { tags: locate_in_runs(&runs, names.len(), order == as_listed, tags), order }
}

/// There are no `runs` if the names of the `count` frames say nothing.
fn locate_in_runs(
    runs: &[FrameRun],
    count: usize,
    is_as_exported: bool,
    tags: &[TimelineTag],
) -> Vec<Result<Range<u32>, Cause>> {
    let all_fit = tags.iter().all(|tag| (tag.last() as usize) < count);
    let by_place = |tag: &TimelineTag| match all_fit {
        true => Ok(tag.first()..tag.last() + 1),
        false => Err(Cause::new(PART_EXPORTED)),
    };
    if runs.is_empty() || all_fit && is_numbered_by_place(runs) {
        return tags.iter().map(by_place).collect();
    }
    let by_title = group(runs, |run| run.origin.title);
    // A format such as `{tag} {tagframe}` puts the tag where the title goes.
    let by_tag = group(runs, |run| run.origin.tag.unwrap_or(run.origin.title));
    let named = |tag: &TimelineTag| by_tag.get(tag.name.as_str()).map(|runs| whole_run(runs, tag));

    if runs.iter().any(|run| run.origin.tag.is_some()) {
        let is_in_place = |tag| named(tag).is_none_or(|found| found == by_place(tag));
        let keeps_places = by_title.len() == 1 && tags.iter().all(is_in_place);
        let unnamed = |tag| if keeps_places { by_place(tag) } else { Err(Cause::new(PART_EXPORTED)) };
        return tags.iter().map(|tag| named(tag).unwrap_or_else(|| unnamed(tag))).collect();
    }
    if all_fit && counts_within_tags(runs, tags) {
        return tags.iter().map(by_place).collect();
    }
    let mut titles: Vec<&str> = runs.iter().map(|run| run.origin.title).collect();
    titles.dedup();
    // With no gap in the names to show what was left out, a tag that does not fit may mean any range of frames.
    let is_unexplained = !all_fit && titles.len() == 1 && is_numbered_by_place(runs);
    let locate = |(tag, title): (&TimelineTag, Option<&str>)| match (named(tag), title) {
        _ if is_unexplained => Err(Cause::new(PART_EXPORTED)),
        (Some(Ok(frames)), _) if titles.len() > 1 => Ok(frames),
        (_, Some(title)) => part_of_run(&by_title[title], tag),
        (_, None) => Err(Cause::new(SEVERAL_FILES)),
    };
    tags.iter().zip(titles_of(tags, &titles, is_as_exported)).map(locate).collect()
}

/// The runs, and the order that sorts each, unless a name is not of the default form.
fn runs<'a>(names: &'a [Option<String>], tags: &[TimelineTag]) -> Option<(Vec<FrameRun<'a>>, Vec<u32>)> {
    let tag_names: FxHashSet<&str> = tags.iter().map(|tag| tag.name.as_str()).collect();
    let mut places_by_number: Vec<(NameParts, BTreeMap<u32, u32>)> = Vec::new();
    for (name, place) in names.iter().zip(0..) {
        let (origin, number) = parse_name(name.as_deref()?, &tag_names)?;
        match places_by_number.last_mut() {
            Some((last, places)) if *last == origin && !places.contains_key(&number) => {
                _ = places.insert(number, place)
            }
            _ => places_by_number.push((origin, BTreeMap::from([(number, place)]))),
        }
    }
    let mut runs = Vec::new();
    let mut order = Vec::new();
    for (origin, places) in places_by_number {
        runs.push(FrameRun { origin, start: order.len() as u32, numbers: places.keys().copied().collect() });
        order.extend(places.values());
    }
    Some((runs, order))
}

fn parse_name<'a>(name: &'a str, tags: &FxHashSet<&str>) -> Option<(NameParts<'a>, u32)> {
    let rest = name.strip_suffix(".aseprite").or_else(|| name.strip_suffix(".ase"))?;
    let split_tag = |text: &'a str| {
        let mut splits = text.match_indices(" #").map(|(at, mark)| (&text[..at], &text[at + mark.len()..]));
        splits.find(|(_, tag)| tags.contains(tag))
    };
    // What has only one frame has no number, though its tag's name may end in one.
    let numbered = rest.rsplit_once(' ').and_then(|(rest, number)| Some((rest, number.parse().ok()?)));
    let (rest, number) = numbered.filter(|_| split_tag(rest).is_none()).unwrap_or((rest, 0));
    let (rest, tag) = split_tag(rest).map_or((rest, None), |(rest, tag)| (rest, Some(tag)));
    let layered = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    let (title, layer) = layered.map_or((rest, None), |(title, layer)| (title, Some(layer)));
    Some((NameParts { title, layer, tag }, number))
}

/// Whether the frames are numbered on through the sheet, from 0 or from 1.
fn is_numbered_by_place(runs: &[FrameRun]) -> bool {
    let numbers = runs.iter().flat_map(|run| &run.numbers).zip(0..);
    [0, 1].into_iter().any(|first| numbers.clone().all(|(&number, place)| number == first + place))
}

/// Whether what look like files or layers are the tags of one file, from a format such as `{title} {tag} {tagframe}`:
/// each starts where a tag starts or ends, and the tags count further than any of them does.
fn counts_within_tags(runs: &[FrameRun], tags: &[TimelineTag]) -> bool {
    let edges: FxHashSet<u32> = tags.iter().flat_map(|tag| [tag.first(), tag.last() + 1]).collect();
    let highest_number = runs.iter().filter_map(|run| run.numbers.last().copied()).max();
    runs.len() > 1
        && runs[1..].iter().all(|run| edges.contains(&run.start))
        && tags.iter().map(TimelineTag::last).max() > highest_number
}

fn group<'r, 'a>(
    runs: &'r [FrameRun<'a>],
    key: impl Fn(&FrameRun<'a>) -> &'a str,
) -> FxHashMap<&'a str, Vec<&'r FrameRun<'a>>> {
    let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
    runs.iter().for_each(|run| groups.entry(key(run)).or_default().push(run));
    groups
}

/// The first of `runs`, unless the next is another layer of the same file.
fn only_layer<'r>(runs: &[&'r FrameRun]) -> Result<&'r FrameRun<'r>, Cause> {
    let has_twin = |other: &&FrameRun| other.origin.title == runs[0].origin.title && other.origin.layer.is_some();
    Cause::unless(!runs.get(1).is_some_and(has_twin), SPLIT_LAYERS).map(|()| runs[0])
}

/// The frames of a tag that was exported on its own.
fn whole_run(runs: &[&FrameRun], tag: &TimelineTag) -> Result<Range<u32>, Cause> {
    let run = only_layer(runs)?;
    let count = run.numbers.len() as u32;
    Cause::unless(count - 1 == tag.last() - tag.first(), IGNORE_EMPTY).map(|()| run.start..run.start + count)
}

/// The frames of a tag among those of its file.
fn part_of_run(runs: &[&FrameRun], tag: &TimelineTag) -> Result<Range<u32>, Cause> {
    let run = only_layer(runs)?;
    let place = |number| run.numbers.binary_search(&number).map(|index| run.start + index as u32);
    match [tag.first(), tag.last()].map(place) {
        [Ok(first), Ok(last)] if last - first == tag.last() - tag.first() => Ok(first..last + 1),
        _ => Err(Cause::new(IGNORE_EMPTY)),
    }
}

/// The title of the file that each tag is from, where that is certain.
fn titles_of<'a>(tags: &[TimelineTag], titles: &[&'a str], is_as_exported: bool) -> Vec<Option<&'a str>> {
    // Tags come file by file, each file's by first frame and then longest first. A step back starts the next file.
    let steps_back = |last: &TimelineTag, next: &TimelineTag| (next.first(), last.last()) < (last.first(), next.last());
    let files: Vec<_> = tags.chunk_by(|last, next| !steps_back(last, next)).collect();
    if let [title] = *titles {
        return vec![Some(title); tags.len()];
    }
    let known: FxHashSet<&str> = titles.iter().copied().collect();
    let in_name = |tag: &TimelineTag| {
        let mut starts = tag.name.rmatch_indices(|letter: char| !letter.is_alphanumeric());
        starts.find_map(|(end, _)| known.get(&tag.name[..end]).copied())
    };
    if tags.iter().all(|tag| in_name(tag).is_some()) {
        tags.iter().map(in_name).collect()
    } else if is_as_exported && files.len() == titles.len() {
        files.iter().zip(titles).flat_map(|(tags, &title)| tags.iter().map(move |_| Some(title))).collect()
    } else {
        vec![None; tags.len()]
    }
}
