//! Which existing set of goldens each target has.
//!
//! The golden folder decides, not the command line. A target gets the set whose index names it. Failing that, as after
//! a move, it takes over a set whose target is gone: the one whose path was most like its own.

use super::{
    index::{GoldenIndex, TargetKind},
    search::{Found, Target},
    sets::GoldenSet,
};
use crate::output::resolved;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

pub(super) struct Pairing {
    pub set_of_target: Vec<Option<usize>>,
    /// For each set.
    pub is_taken: Vec<bool>,
}

impl Pairing {
    pub fn new(found: &Found, sets: &[GoldenSet]) -> Self {
        let targets = &found.targets;
        let by_name: FxHashMap<&Path, usize> = sets.iter().map(|set| &*set.name).zip(0..).collect();
        let named = |name: &Path| by_name.get(name).copied();
        let mut by_target = FxHashMap::default();
        // Version 1 could leave a scene with two sets. The one with the longer name is the whole suite's.
        let mut shortest_first: Vec<usize> = (0..sets.len()).filter(|&set| !sets[set].is_nested).collect();
        shortest_first.sort_by_key(|&set| {
            (sets[set].target.as_ref() == Some(&sets[set].recorded), sets[set].name.iter().count())
        });
        for set in shortest_first {
            by_target.extend(sets[set].target.as_ref().map(|target| ((target, &sets[set].owner.level), set)));
        }

        let mut pairing = Self { set_of_target: vec![None; targets.len()], is_taken: vec![false; sets.len()] };
        pairing.offer(targets, |target| named(&target.name).filter(|&set| sets[set].is_named_for(target)));
        pairing.offer(targets, |target| by_target.get(&(&target.identity, &target.level)).copied());

        let vacant = sets.iter().enumerate().filter(|&(place, set)| pairing.is_vacant(place, set));
        let deepest = vacant.map(|(_, set)| set.recorded.iter().count()).max().unwrap_or(0);
        (2..deepest).rev().for_each(|length| pairing.offer_by_end(targets, sets, length, |_| true));
        pairing.offer(targets, |target| named(&target.name).filter(|&set| sets[set].may_pass_to(target)));
        pairing.offer(targets, |target| {
            let mut fitting = target.other_names().rev().filter_map(|name| named(&name));
            fitting.find(|&set| !sets[set].is_nested && sets[set].may_pass_to(target))
        });
        // A file's name alone says little, so it only saves a set that would otherwise be an orphan.
        pairing
            .offer_by_end(targets, sets, 1, |set| set.owner.kind == TargetKind::Scene && found.covers(&set.recorded));
        pairing
    }

    /// Gives each target that has no set yet the one that `find` finds for it, if nobody has that.
    fn offer(&mut self, targets: &[Target], find: impl Fn(&Target) -> Option<usize>) {
        for (target, chosen) in targets.iter().zip(&mut self.set_of_target).filter(|(_, chosen)| chosen.is_none()) {
            *chosen = find(target).filter(|&set| !std::mem::replace(&mut self.is_taken[set], true));
        }
    }

    /// Offers each target the set, if there is just one, whose target's path ended in the same `length` names.
    fn offer_by_end(
        &mut self,
        targets: &[Target],
        sets: &[GoldenSet],
        length: usize,
        admit: impl Fn(&GoldenSet) -> bool,
    ) {
        let mut by_end: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (place, set) in sets.iter().enumerate().filter(|&(place, set)| self.is_vacant(place, set) && admit(set)) {
            by_end.entry((end_of(&set.recorded, length), set.owner.level.clone())).or_default().push(place);
        }
        if !by_end.is_empty() {
            self.offer(targets, |target| {
                match by_end.get(&(end_of(&target.identity, length), target.level.clone()))?[..] {
                    [only] => sets[only].may_pass_to(target).then_some(only),
                    _ => None,
                }
            });
        }
    }

    fn is_vacant(&self, place: usize, set: &GoldenSet) -> bool {
        !self.is_taken[place] && !set.is_nested && set.target.is_none()
    }

    /// Looks for the targets that are still gone where their neighbours went, and tells whether any is there. A search
    /// does not find a scene that is hidden or oddly named.
    pub fn follow_moves(&self, found: &Found, sets: &mut [GoldenSet]) -> bool {
        let pairs = found.targets.iter().zip(&self.set_of_target).filter_map(|(target, set)| Some((target, (*set)?)));
        let moves: FxHashMap<PathBuf, PathBuf> =
            pairs.filter_map(|(target, set)| moved_folder(&sets[set].recorded, &target.identity)).collect();
        let mut is_any_found = false;
        for (_, set) in sets.iter_mut().enumerate().filter(|(place, set)| self.is_vacant(*place, set)) {
            let after_move = |folder| Some(moves.get(folder)?.join(set.recorded.strip_prefix(folder).ok()?));
            set.presumed = set.recorded.ancestors().find_map(after_move);
            set.target = set.presumed.clone().filter(|path| set.owner.kind.is_at(path));
            is_any_found |= set.target.is_some();
        }
        is_any_found
    }
}

/// The last `length` names of `path`, backwards.
fn end_of(path: &Path, length: usize) -> Vec<&std::ffi::OsStr> {
    path.iter().rev().take(length).collect()
}

/// The old and the new path of the folder whose move took a file from `old` to `new`.
fn moved_folder(old: &Path, new: &Path) -> Option<(PathBuf, PathBuf)> {
    let mut folders = old.ancestors().zip(new.ancestors());
    let (from, to) = folders.find(|(from, to)| from.file_name() != to.file_name())?;
    (from != old).then(|| (from.to_owned(), to.to_owned()))
}

impl GoldenSet {
    /// Whether it is that of `target`, given that it has the name that `target` would choose.
    fn is_named_for(&self, target: &Target) -> bool {
        let Some(own) = self.target.as_ref().filter(|_| self.owner.level == target.level) else { return false };
        match self.owner.name {
            Some(_) => !self.is_nested && *own == target.identity,
            // Version 1 followed a link to the scene.
            None => *own == target.identity || *own == resolved(&target.path),
        }
    }

    fn may_pass_to(&self, target: &Target) -> bool {
        let is_alike = || match target.kind {
            TargetKind::Scene => target.is_wanted || self.recorded.extension() == target.identity.extension(),
            TargetKind::Shots => self.shares_a_picture_with(&target.path),
        };
        self.target.is_none() && (self.owner.kind, &self.owner.level) == (target.kind, &target.level) && is_alike()
    }

    /// An index that cannot be read is left to fail when it is checked.
    fn shares_a_picture_with(&self, shots: &Path) -> bool {
        let index = GoldenIndex::read(&self.folder).ok().flatten();
        index.is_none_or(|index| index.pictures().any(|name| shots.join(name).exists()))
    }
}
