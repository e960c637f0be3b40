//! Finds the scenes to check, and the goldens whose scene is gone.

use super::index::{self, Index};
use crate::{
    Error, InputError, Result,
    input::Files,
    output::resolved,
    report::{self, FrameNames},
    scene::Kind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    fs,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

/// A scene and the folder of its goldens.
pub(super) struct Case {
    /// That folder's path below the golden folder, with `/` between its parts.
    pub name: String,
    pub scene: PathBuf,
    pub golden: PathBuf,
}

impl Case {
    fn new(scene: PathBuf, golden_root: &Path, below: &Path) -> Self {
        Self { name: slashed(below), scene, golden: golden_root.join(below) }
    }

    fn clash_with(&self, other: &Path) -> Error {
        let [first, second, folder] = [other, &self.scene, &self.golden].map(Path::display);
        Error::Usage(format!("{first} and {second} would both keep their goldens in {folder}; rename one"))
    }

    /// Fails if its folder holds the goldens of another scene that is still there.
    pub fn check_owner(&self, index: &Index) -> Result<()> {
        let owner = resolved(&self.golden.join(&index.scene));
        let is_another = owner.is_file() && fs::read(&owner).ok() != fs::read(&self.scene).ok();
        if is_another { Err(self.clash_with(&owner)) } else { Ok(()) }
    }
}

/// The same on every system.
pub(super) fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub(super) fn find(paths: &[PathBuf], golden: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for path in paths {
        let scenes = if path.is_dir() { scenes_in(path)? } else { vec![path.clone()] };
        if scenes.is_empty() {
            return Err(InputError::whole(path, "holds no scene"));
        }
        for scene in scenes {
            let below = scene.strip_prefix(path).ok().filter(|_| path.is_dir());
            let below = below.unwrap_or(Path::new(scene.file_name().unwrap_or_default())).with_extension("");
            cases.push(Case::new(scene, golden, &below));
        }
    }
    if cases.is_empty() {
        return Err(Error::Usage("no scene was given".into()));
    }
    let mut seen = FxHashSet::default();
    cases.retain(|case| seen.insert((case.name.clone(), resolved(&case.scene))));
    // Some file systems take no notice of case, and goldens travel between machines.
    let mut owners = FxHashMap::default();
    for case in &cases {
        if let Some(other) = owners.insert(case.name.to_lowercase(), &case.scene) {
            return Err(case.clash_with(other));
        }
    }
    Ok(cases)
}

/// The files below `folder`, by name, leaving out hidden ones.
fn files_in(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let visible =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'));
    visible.filter_map(move |entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => Some(Err(InputError::whole(folder, format!("cannot be searched: {error}")))),
    })
}

fn scenes_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut scenes = Vec::new();
    for path in files_in(folder) {
        let path = path?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if (extension == "json" || extension == "jsonc")
            && !is_our_output(&path)
            && matches!(Kind::of(&Files::default().json(&path)?), Kind::Scene | Kind::NewerScene)
        {
            scenes.push(path);
        }
    }
    Ok(scenes)
}

/// These are not opened: a report can be past the limit for a file, and a broken index is its own scene's failure.
fn is_our_output(path: &Path) -> bool {
    (path.ends_with(index::FILE_NAME) || path.ends_with(report::FILE_NAME))
        && FrameNames::present_in(&path.with_file_name(".")).next().is_some()
}

/// The folders of goldens that belong to no scene. One that a check of some other folder would use is that
/// check's business.
pub(super) fn orphans(golden: &Path, cases: &[Case]) -> Result<Vec<Case>> {
    let [folders, scenes]: [FxHashSet<PathBuf>; 2] = [
        cases.iter().map(|case| resolved(&case.golden)).collect(),
        cases.iter().map(|case| resolved(&case.scene)).collect(),
    ];
    let mut orphans = Vec::new();
    for path in files_in(golden).filter(|_| golden.is_dir()) {
        let path = path?;
        let Some(folder) = path.parent().filter(|_| path.ends_with(index::FILE_NAME)) else { continue };
        if !folders.contains(&resolved(folder))
            && let Ok(index) = index::read(folder)?
        {
            let scene = resolved(&folder.join(index.scene));
            let below = folder.strip_prefix(golden).unwrap_or(folder);
            let is_stray_copy = scenes.contains(&scene) && !scene.with_extension("").ends_with(below);
            if !scene.exists() || is_stray_copy {
                orphans.push(Case::new(scene, golden, below));
            }
        }
    }
    Ok(orphans)
}
