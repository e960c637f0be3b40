//! Gathers failures by their cause. One changed pixel of art fails every frame that shows it, and is one fault.

use super::Finding;
use crate::text::legible;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{cmp::Reverse, fmt, mem::discriminant};

/// How many of a failure's culprits may be its cause. Those further down mostly just lie under or over it.
const LIKELY_CULPRITS: usize = 3;
/// The most stretches of frames that a heading lists.
const LISTED_STRETCHES: usize = 4;

/// Failures of one kind that have one cause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Group<'a> {
    /// A sprite, tile or label, or else what happened.
    pub cause: String,
    /// In the order of their frames. There is at least one.
    pub failures: Vec<&'a Finding>,
}

/// The groups of `failures`: those of pictures first, then those of counts.
pub(super) fn group(failures: &[Finding]) -> Vec<Group<'_>> {
    // Of culprits that are named equally often, the first to be named wins everywhere, or they would take turns.
    let mut mentions = FxHashMap::<&String, (Reverse<usize>, usize)>::default();
    for (order, name) in failures.iter().flat_map(likely_culprits).enumerate() {
        let (Reverse(count), _) = mentions.entry(name).or_insert((Reverse(0), order));
        *count += 1;
    }
    // The ground is named in every failure, but leads none.
    let leaders: FxHashSet<&String> = failures.iter().filter_map(|failure| failure.culprits().first()).collect();

    let mut groups: Vec<Group> = Vec::new();
    let mut places = FxHashMap::default();
    for failure in failures {
        let culprit = likely_culprits(failure).filter(|name| leaders.contains(name)).min_by_key(|name| mentions[name]);
        let cause = cause_of(failure, culprit.map(legible));
        let place = *places.entry((discriminant(failure), cause)).or_insert_with_key(|(_, cause)| {
            groups.push(Group { cause: cause.clone(), failures: Vec::new() });
            groups.len() - 1
        });
        groups[place].failures.push(failure);
    }
    groups.sort_by_key(|group| rank(group.failures[0]));
    groups
}

fn likely_culprits(failure: &Finding) -> impl Iterator<Item = &String> {
    failure.culprits().iter().take(LIKELY_CULPRITS)
}

fn cause_of(failure: &Finding, culprit: Option<String>) -> String {
    let with_culprit = |what: &str| culprit.as_ref().map_or(what.to_owned(), |name| format!("{what} ({name})"));
    match failure {
        Finding::Pixels { .. } => culprit.unwrap_or("pixels differ".into()),
        Finding::Size { expected, actual, .. } => format!("{actual}, not {expected}"),
        Finding::Digest { .. } => "pixels changed, with no picture stored".into(),
        Finding::Missing { .. } => "missing goldens".into(),
        Finding::Unreadable { .. } => "unreadable goldens".into(),
        Finding::LfsPointer { .. } => "Git LFS pointers".into(),
        Finding::Stale { .. } => "stale goldens".into(),
        Finding::New { .. } => "new".into(),
        Finding::Gone { .. } => "missing".into(),
        Finding::CountRose { count, .. } => with_culprit(&format!("{count} rose")),
        Finding::Missed { .. } => with_culprit("missed pixels"),
        Finding::Broken { .. } | Finding::Length { .. } | Finding::Settings { .. } | Finding::OverBudget(_) => {
            failure.to_string()
        }
    }
}

fn rank(failure: &Finding) -> u8 {
    match failure {
        Finding::Broken { .. } | Finding::LfsPointer { .. } => 0,
        Finding::Pixels { .. } | Finding::Size { .. } => 1,
        Finding::Digest { .. } | Finding::Missed { .. } => 2,
        Finding::Settings { .. } | Finding::CountRose { .. } => 4,
        Finding::OverBudget(_) => 5,
        _ => 3,
    }
}

impl Group<'_> {
    /// Which pictures fail, as in "frames 17 to 119" or "3 files".
    pub fn extent(&self) -> String {
        let count = self.failures.len();
        let frames: Option<Vec<u32>> = self.failures.iter().map(|failure| failure.subject()?.frame).collect();
        let Some(frames) = frames else { return format!("{count} file{}", if count == 1 { "" } else { "s" }) };
        let stretch = |frames: &[u32]| match frames {
            [first, .., last] => format!("{first} to {last}"),
            _ => frames[0].to_string(),
        };
        let stretches: Vec<String> = frames.chunk_by(|a, b| b.checked_sub(*a) == Some(1)).map(stretch).collect();
        match stretches.len() {
            _ if count == 1 => format!("frame {}", frames[0]),
            ..=LISTED_STRETCHES => format!("frames {}", stretches.join(", ")),
            _ => format!("{count} frames from {} to {}", frames[0], frames[count - 1]),
        }
    }
}

impl fmt::Display for Group<'_> {
    /// A heading, as in "frames 17 to 119: hero".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.extent(), self.cause)
    }
}
