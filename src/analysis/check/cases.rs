//! What one check has to do: each target with its set of goldens, and the sets that have lost theirs.
//!
//! A target that no set is paired with is given a new name, and one that no other set has. The sets that are left
//! over, and whose target should have been found, are orphans.

use super::{
    Check,
    index::{self, TargetKind},
    pairing::Pairing,
    search::{Found, Target},
    sets::{GoldenSet, survey},
};
use crate::{Error, InputError, Result, output::resolved, report::FrameNames, text::legible_path};
use rustc_hash::FxHashSet;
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
        let mut sets = survey(&check.golden)?;
        let mut found = Found::search(check, &sets)?;
        let mut pairing = Pairing::new(&found, &sets);
        if pairing.follow_moves(&found, &mut sets) {
            found = Found::search(check, &sets)?;
            pairing = Pairing::new(&found, &sets);
        }

        let mut cases = Self::default();
        let mut names = SetNames::new(&sets);
        for (target, set) in found.targets.iter().zip(&pairing.set_of_target) {
            let has_own_name = names.is_free(target, &target.name);
            if let Some(set) = set.map(|set| &sets[set]) {
                let case = Case::new(check, target.clone(), set.name.clone());
                cases.notices.extend((target.kind == TargetKind::Shots && set.target.is_none()).then(|| {
                    let [path, folder, gone] = [&target.path, &case.golden, &set.recorded].map(legible_path);
                    format!("{path} takes over {folder} from {gone}, which is gone")
                }));
                cases.live.push(case);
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
        // Shots are made afresh for each check, so it means nothing that they are absent.
        if set.owner.kind == TargetKind::Shots {
            return;
        }
        let should_have_been_found = found.covers(&set.recorded);
        let is_orphan = match &set.target {
            // It is only a guess that the scene moved with its neighbours: enough to fail on, but not to delete on.
            None => should_have_been_found || !check.update && set.presumed.as_ref().is_some_and(|at| found.covers(at)),
            Some(project) => set.owner.level.is_some() && found.projects.contains(project),
        };
        let [folder, gone] = [&check.golden.join(&set.name), &set.recorded].map(legible_path);
        match &set.target {
            _ if is_orphan => self.orphans.push(Case::new(check, Target::that_was(set), set.name.clone())),
            None => {
                self.notices.push(format!("{folder} was left alone: {gone} is gone; delete it unless that has moved"))
            }
            Some(moved) if should_have_been_found && *moved != set.recorded => {
                let moved = legible_path(moved);
                self.notices
                    .push(format!("{folder} was left alone: {gone} is gone, but the goldens may be those of {moved}"));
            }
            Some(_) => {}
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
