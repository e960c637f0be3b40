//! The sets of goldens that a golden folder holds, and whose each one is.

use super::{
    index::{self, Owner, TargetKind},
    search::{files_below, identity},
};
use crate::Result;
use std::path::{Component, Path, PathBuf};

/// A folder with an index of ours.
pub(super) struct GoldenSet {
    /// Its path below the golden folder.
    pub name: PathBuf,
    pub folder: PathBuf,
    pub owner: Owner,
    /// Where its index says that its target is.
    pub recorded: PathBuf,
    /// Where its target is now, unless it is gone.
    pub target: Option<PathBuf>,
    /// Where a target that is gone would be, had it moved as its neighbours did.
    pub presumed: Option<PathBuf>,
    /// Whether it belongs to another golden folder that lies within this one.
    pub is_nested: bool,
}

/// Every set below `golden`.
pub(super) fn survey(golden: &Path) -> Result<Vec<GoldenSet>> {
    if !golden.is_dir() {
        return Ok(Vec::new());
    }
    let mut sets = Vec::new();
    for path in files_below(golden, |_| true) {
        let path = path?;
        let Some(folder) = path.parent().filter(|_| path.ends_with(index::FILE_NAME)) else { continue };
        if let Some(owner) = index::read_owner(folder) {
            sets.push(GoldenSet::new(folder, folder.strip_prefix(golden).unwrap_or(folder), owner));
        }
    }
    Ok(sets)
}

impl TargetKind {
    pub fn is_at(self, path: &Path) -> bool {
        match self {
            Self::Scene => path.symlink_metadata().is_ok() && !path.is_dir(),
            Self::Shots => path.is_dir(),
        }
    }
}

impl GoldenSet {
    fn new(folder: &Path, name: &Path, owner: Owner) -> Self {
        let folder = crate::output::resolved(folder);
        let recorded = identity(&folder.join(&owner.way));
        // If the golden folder has been moved, the way up to the project is wrong, but the way down from it holds.
        let way_down: PathBuf = owner.way.components().skip_while(|part| *part == Component::ParentDir).collect();
        // One checkout may lie within another, whose scenes are not these.
        let beyond_checkout = folder.ancestors().position(|project| project.join(".git").exists()).map(|top| top + 1);
        let projects = folder.ancestors().take(beyond_checkout.unwrap_or(usize::MAX));
        let after_a_move = projects.map(|project| identity(&project.join(&way_down)));
        let target = [recorded.clone()].into_iter().chain(after_a_move).find(|path| owner.kind.is_at(path));

        let is_nested = match &owner.name {
            Some(own_name) => name != own_name && name.ends_with(own_name),
            // Version 1 named every set after the end of its scene's path.
            None => !recorded.with_extension("").ends_with(name) && !way_down.with_extension("").ends_with(name),
        };
        Self { name: name.to_owned(), folder, owner, recorded, target, presumed: None, is_nested }
    }

    /// The folder that was checked when it was given its name, if that can be told.
    pub fn base(&self) -> Option<PathBuf> {
        let target = self.target.as_ref().filter(|_| !self.is_nested && self.owner.kind == TargetKind::Scene)?;
        let name = if self.owner.level.is_some() { self.name.parent()? } else { &self.name };
        let stem = target.with_extension("");
        stem.ancestors().nth(name.iter().count()).filter(|_| stem.ends_with(name)).map(Path::to_owned)
    }
}
