//! Pairs each target with its set of goldens.
//!
//! The golden folder decides, not the command line. A target gets the set whose index names it. Failing that it takes
//! over a set of its own name whose target is gone, as after a move. Only then is it given a new name, and one that no
//! other set has. The sets that are left over, and whose target should have been found, are orphans.

use super::{
    Check,
    index::{self, TargetKind},
    search::{Found, Target, folder_of_level},
    sets::{GoldenSet, survey},
};
use crate::{Error, InputError, Result, output::resolved, report::FrameNames, text::legible_path};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// A target and the folder of its goldens.
pub(super) struct Case {
    pub target: Target,
    /// That folder's path below the golden folder.
    pub name: PathBuf,
    pub golden: PathBuf,
}

impl Case {
    fn new(check: &Check, target: Target, name: PathBuf) -> Self {
        Self { target, golden: check.golden.join(&name), name }
    }
}

/// All that one check has to do.
#[derive(Default)]
pub(super) struct Cases {
    pub live: Vec<Case>,
    /// Sets whose target is gone from a path that was checked.
    pub orphans: Vec<Case>,
    /// JSON files and maps that have no goldens and were not taken for scenes.
    pub passed_over: Vec<PathBuf>,
    pub notices: Vec<String>,
}

impl Cases {
    pub fn find(check: &Check) -> Result<Self> {
        if check.scenes.is_empty() && check.shots.is_empty() {
            return Err(Error::Usage("no scene or folder of shots was given".into()));
        }
        let sets = survey(&check.golden)?;
        let found = Found::search(check, &sets)?;
        let pairing = Pairing::new(&found.targets, &sets);

        let mut cases = Self::default();
        let mut names = SetNames::new(&sets);
        for (target, set) in found.targets.iter().zip(&pairing.set_of_target) {
            let has_own_name = names.is_free(target, &target.name);
            if let Some(set) = set {
                cases.live.push(Case::new(check, target.clone(), sets[*set].name.clone()));
            } else if target.is_wanted || has_own_name && has_goldens(&check.golden.join(&target.name)) {
                let case = Case::new(check, target.clone(), names.take_one_for(target));
                cases.notices.extend((!has_own_name).then(|| {
                    let [taken, path, folder] = [&target.name, &target.path, &case.golden].map(legible_path);
                    format!("the name {taken} is taken, so the goldens of {path} belong in {folder}")
                }));
                cases.live.push(case);
            } else if cases.passed_over.last() != Some(&target.path) {
                cases.passed_over.push(target.path.clone());
            }
        }
        let unpaired = sets.iter().zip(&pairing.is_taken).filter(|&(set, &is_taken)| !is_taken && !set.is_nested);
        unpaired.for_each(|(set, _)| cases.consider_unpaired(set, &found, check));
        cases.refuse_empty_folders(check)?;
        Ok(cases)
    }

    fn consider_unpaired(&mut self, set: &GoldenSet, found: &Found, check: &Check) {
        let should_have_been_found = set.owner.kind == TargetKind::Scene && found.covers(&set.recorded);
        let is_orphan = match &set.target {
            None => should_have_been_found,
            Some(project) => set.owner.level.is_some() && found.projects.contains(project),
        };
        if is_orphan {
            self.orphans.push(Case::new(check, Target::that_was(set), set.name.clone()));
        } else if let Some(moved) =
            set.target.as_ref().filter(|&target| should_have_been_found && *target != set.recorded)
        {
            let [folder, gone, moved] = [&check.golden.join(&set.name), &set.recorded, moved].map(legible_path);
            self.notices
                .push(format!("{folder} was left alone: {gone} is gone, but the goldens may be those of {moved}"));
        }
    }

    /// A folder with nothing to check is more likely a slip than a pass.
    fn refuse_empty_folders(&self, check: &Check) -> Result<()> {
        let is_empty = |folder: &&PathBuf| {
            let real = resolved(folder);
            let is_inside = |target: &Target| target.path.starts_with(folder) || target.identity.starts_with(&real);
            folder.is_dir() && !self.live.iter().chain(&self.orphans).any(|case| is_inside(&case.target))
        };
        match check.scenes.iter().find(is_empty) {
            Some(folder) if check.maps => Err(InputError::whole(folder, "holds no scene or map")),
            Some(folder) => {
                Err(InputError::whole(folder, "holds no scene; --maps takes in maps, and --shots pictures"))
            }
            None => Ok(()),
        }
    }
}

/// Whether a folder holds goldens that no index accounts for, because it is lost or broken.
fn has_goldens(folder: &Path) -> bool {
    folder.join(index::FILE_NAME).exists() || FrameNames::present_in(folder).next().is_some()
}

impl Target {
    fn that_was(set: &GoldenSet) -> Self {
        Self { level: set.owner.level.clone(), ..Self::new(set.owner.kind, &set.recorded, &set.name) }
    }

    /// Each end of its path that could name its goldens, shortest first, with and without its extension.
    fn other_names(&self) -> impl DoubleEndedIterator<Item = PathBuf> {
        let folders: Vec<&Path> = self.identity.ancestors().skip(1).collect();
        let ends = folders.into_iter().filter_map(|folder| self.identity.strip_prefix(folder).ok());
        let names = ends.flat_map(|end| [end.with_extension(""), end.to_owned()]);
        names.map(|name| self.level.as_deref().map_or(name.clone(), |level| name.join(folder_of_level(level))))
    }
}

/// Which existing set each target has.
struct Pairing {
    set_of_target: Vec<Option<usize>>,
    /// For each set.
    is_taken: Vec<bool>,
}

impl Pairing {
    fn new(targets: &[Target], sets: &[GoldenSet]) -> Self {
        let by_name: FxHashMap<&Path, usize> = sets.iter().map(|set| &*set.name).zip(0..).collect();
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
        let named = |name: &Path| by_name.get(name).copied();
        pairing.offer(targets, |target| named(&target.name).filter(|&set| sets[set].is_named_for(target)));
        pairing.offer(targets, |target| by_target.get(&(&target.identity, &target.level)).copied());
        pairing.offer(targets, |target| named(&target.name).filter(|&set| sets[set].may_pass_to(target)));
        pairing.offer(targets, |target| {
            let mut fitting = target.other_names().rev().filter_map(|name| named(&name));
            fitting.find(|&set| !sets[set].is_nested && sets[set].may_pass_to(target))
        });
        pairing
    }

    /// Gives each target that has no set yet the one that `find` finds for it, if nobody has that.
    fn offer(&mut self, targets: &[Target], find: impl Fn(&Target) -> Option<usize>) {
        for (target, chosen) in targets.iter().zip(&mut self.set_of_target).filter(|(_, chosen)| chosen.is_none()) {
            *chosen = find(target).filter(|&set| !std::mem::replace(&mut self.is_taken[set], true));
        }
    }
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
        let is_same_type = target.is_wanted || self.recorded.extension() == target.identity.extension();
        self.target.is_none() && (self.owner.kind, &self.owner.level) == (target.kind, &target.level) && is_same_type
    }
}

/// The names of sets, in lower case: some file systems take no notice of case, and goldens travel between machines.
#[derive(Default)]
struct SetNames {
    taken: FxHashSet<PathBuf>,
    /// Those of shots, whose subfolders are their own.
    of_shots: FxHashSet<PathBuf>,
}

fn folded(name: &Path) -> PathBuf {
    name.to_string_lossy().to_lowercase().into()
}

impl SetNames {
    fn new(sets: &[GoldenSet]) -> Self {
        let mut names = Self::default();
        sets.iter().for_each(|set| names.take(&set.name, set.owner.kind));
        names
    }

    fn take(&mut self, name: &Path, kind: TargetKind) {
        self.taken.insert(folded(name));
        self.of_shots.extend((kind == TargetKind::Shots).then(|| folded(name)));
    }

    fn is_free(&self, target: &Target, name: &Path) -> bool {
        let name = folded(name);
        let would_enclose = target.kind == TargetKind::Shots && self.taken.iter().any(|taken| taken.starts_with(&name));
        !self.taken.contains(&name) && !would_enclose && !name.ancestors().any(|folder| self.of_shots.contains(folder))
    }

    fn take_one_for(&mut self, target: &Target) -> PathBuf {
        let depth = target.name.iter().count();
        // Its own folder's name says more about it than a number does.
        let longer = target.other_names().filter(|name| (depth..=depth + 1).contains(&name.iter().count()));
        let numbered = (2_u64..).map(|number| Path::new(&number.to_string()).join(&target.name));
        let mut names = [target.name.clone()].into_iter().chain(longer).chain(numbered);
        let name = names.find(|name| self.is_free(target, name)).expect("there are more numbers than sets");
        self.take(&name, target.kind);
        name
    }
}
