//! Finds what there is to check below the paths that were given.

use super::{
    Check,
    index::{self, TargetKind},
    sets::GoldenSet,
};
use crate::{
    Result,
    input::{Files, Locate},
    output::resolved,
    report::{self, FrameNames},
    scene::{Kind, MapFile},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const JSON_EXTENSIONS: [&str; 2] = ["json", "jsonc"];
const MAP_EXTENSIONS: [&str; 3] = ["tmx", "tmj", "ldtk"];

/// A scene, map or folder of shots that may be checked.
#[derive(Clone)]
pub(super) struct Target {
    pub kind: TargetKind,
    /// As it was typed or found.
    pub path: PathBuf,
    /// The same however it was reached.
    pub identity: PathBuf,
    /// Which level, of a project that has several.
    pub level: Option<String>,
    /// What its goldens would be called if it had none and the name were free.
    pub name: PathBuf,
    pub is_map: bool,
    /// Whether it is checked even if it has no goldens.
    pub is_wanted: bool,
}

impl Target {
    pub fn new(kind: TargetKind, path: &Path, name: &Path) -> Self {
        Self {
            kind,
            path: path.to_owned(),
            identity: identity(path),
            level: None,
            name: name.to_owned(),
            is_map: false,
            is_wanted: false,
        }
    }

    /// Each end of its path that could name its goldens, shortest first, with and without its extension.
    pub fn other_names(&self) -> impl DoubleEndedIterator<Item = PathBuf> {
        let folders: Vec<&Path> = self.identity.ancestors().skip(1).collect();
        let ends = folders.into_iter().filter_map(|folder| self.identity.strip_prefix(folder).ok());
        let names = ends.flat_map(|end| [end.with_extension(""), end.to_owned()]);
        names.map(|name| self.level.as_deref().map_or(name.clone(), |level| name.join(folder_of_level(level))))
    }
}

/// What a search found.
#[derive(Default)]
pub(super) struct Found {
    pub targets: Vec<Target>,
    /// The folders that were searched, with links resolved.
    pub folders: FxHashSet<PathBuf>,
    /// The projects whose levels could be listed.
    pub projects: FxHashSet<PathBuf>,
    /// The place of each identity in `targets`, until projects are split into levels.
    places: FxHashMap<(TargetKind, PathBuf), usize>,
}

/// The one name of a target. A link is a target of its own: a scene's art is found beside the link, and a link to shots
/// may lead to the latest of many runs.
pub(super) fn identity(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolved(&Path::new(".").join(parent)).join(name),
        _ => resolved(path),
    }
}

/// The files below `folder`, by name, in the subfolders that `enter` allows. Hidden ones are left out.
pub(super) fn files_below(
    folder: &Path,
    mut enter: impl FnMut(&DirEntry) -> bool,
) -> impl Iterator<Item = Result<PathBuf>> {
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(move |entry| {
        entry.depth() == 0 || !is_hidden(entry) && (!entry.file_type().is_dir() || enter(entry))
    });
    walk.filter_map(move |entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) if error.loop_ancestor().is_some() => None,
        // A link to nothing fails only if someone goes on to read it.
        Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
            Some(link) => Some(Ok(link.to_owned())),
            None => Some(Err(error).context("cannot be searched").at(folder)),
        },
    })
}

impl Found {
    pub fn search(check: &Check, sets: &[GoldenSet]) -> Result<Self> {
        let bases: FxHashSet<PathBuf> = sets.iter().filter_map(GoldenSet::base).collect();
        let mut found = Self::default();
        for path in check.scenes.iter().filter(|path| path.is_dir()) {
            found.search_folder(path, check, sets, &bases)?;
        }
        for path in check.scenes.iter().filter(|path| !path.is_dir()) {
            let prefix = prefix_of(&resolved(&path.with_file_name(".")), &bases);
            found.require_scene(path, &prefix.join(path.file_name().unwrap_or_default()));
        }
        for path in &check.shots {
            let real = resolved(path);
            let name = path.file_name().or(real.file_name()).unwrap_or("shots".as_ref());
            found.add(Target::new(TargetKind::Shots, path, name.as_ref())).is_wanted = true;
        }
        found.split_projects();
        Ok(found)
    }

    fn search_folder(
        &mut self,
        folder: &Path,
        check: &Check,
        sets: &[GoldenSet],
        bases: &FxHashSet<PathBuf>,
    ) -> Result<()> {
        let root = resolved(folder);
        let golden = resolved(&check.golden);
        let enter = |entry: &DirEntry| {
            let real = resolved(entry.path());
            real != golden && {
                self.folders.insert(real);
                true
            }
        };
        let files: Vec<PathBuf> = files_below(folder, enter).collect::<Result<_>>()?;
        let prefix = prefix_of(&root, bases);
        let name_of = |path: &Path| prefix.join(path.strip_prefix(folder).unwrap_or(path));
        for (path, guess) in files.iter().filter_map(|path| Some((path, Guess::of(path)?))) {
            let target = self.add(Target::new(TargetKind::Scene, path, &name_of(path).with_extension("")));
            target.is_map = guess == Guess::Map;
            target.is_wanted |= guess == Guess::Scene || target.is_map && check.maps && !is_backup(&name_of(path));
        }
        // A file that has goldens is checked whatever it is called, and even if it is hidden.
        let guarded = sets.iter().filter(|set| !set.is_nested && set.owner.kind == TargetKind::Scene);
        for below in guarded.filter_map(|set| set.target.as_ref()?.strip_prefix(&root).ok()) {
            self.require_scene(&folder.join(below), &prefix.join(below));
        }
        self.folders.insert(root);
        Ok(())
    }

    /// Adds `target` unless it is known, and gives the one that is listed.
    fn add(&mut self, target: Target) -> &mut Target {
        let place = *self.places.entry((target.kind, target.identity.clone())).or_insert_with(|| {
            self.targets.push(target);
            self.targets.len() - 1
        });
        &mut self.targets[place]
    }

    fn require_scene(&mut self, path: &Path, below_base: &Path) {
        let known = self.targets.len();
        let target = Target::new(TargetKind::Scene, path, &below_base.with_extension(""));
        self.add(target).is_wanted = true;
        self.targets[known..].iter_mut().for_each(|new| new.is_map = Guess::of(path) == Some(Guess::Map));
    }

    /// Puts the levels of each project in its place. One that cannot be read stays whole, to fail when it is loaded.
    fn split_projects(&mut self) {
        for target in std::mem::take(&mut self.targets) {
            let may_have_levels = target.is_map && target.path.extension().is_none_or(|extension| extension != "tmx");
            let project = may_have_levels.then(|| MapFile::open(&target.path).ok()).flatten();
            let levels = project.as_ref().map(MapFile::levels).unwrap_or_default();
            if levels.is_empty() {
                self.targets.push(target);
                continue;
            }
            self.projects.insert(target.identity.clone());
            self.targets.extend(levels.into_iter().map(|level| {
                let name = target.name.join(folder_of_level(level));
                Target { level: Some(level.to_owned()), name, ..target.clone() }
            }));
        }
    }

    /// Whether a file at `path` would have been found.
    pub fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.folders.contains(folder))
    }
}

/// The way down to `folder` from the nearest folder after which goldens are already named, so that a new scene gets
/// the same name whether it is given alone, by its subfolder or by the root.
fn prefix_of(folder: &Path, bases: &FxHashSet<PathBuf>) -> PathBuf {
    let base = folder.ancestors().find(|ancestor| bases.contains(*ancestor));
    base.and_then(|base| folder.strip_prefix(base).ok()).map(Path::to_owned).unwrap_or_default()
}

/// One plain name, whatever the level is called.
fn folder_of_level(level: &str) -> String {
    level.replace(|character: char| !character.is_alphanumeric() && character != '-', "_")
}

/// What a file seems to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Guess {
    Scene,
    Map,
    Other,
}

impl Guess {
    /// `None` if it is not even of a type that could be checked.
    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        if MAP_EXTENSIONS.contains(&&*extension) {
            return Some(Self::Map);
        }
        if !JSON_EXTENSIONS.contains(&&*extension) || is_our_output(path) {
            return None;
        }
        // One that cannot be read may be a scene, and checking it says what is wrong. A pipe can be read only once.
        let file = Some(path).filter(|path| path.is_file()).and_then(|path| Files::default().json(path).ok());
        Some(match file.as_ref().map(Kind::of) {
            None | Some(Kind::Scene | Kind::NewerScene) => Self::Scene,
            Some(Kind::Map) => Self::Map,
            Some(_) => Self::Other,
        })
    }
}

/// LDtk keeps copies of a project in folders from which its tilesets cannot be found.
fn is_backup(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ldtk") && path.iter().any(|folder| folder == "backups")
}

/// These are not opened: a report can be past the limit for a file, and a broken index is its own scene's failure.
fn is_our_output(path: &Path) -> bool {
    let folder = path.with_file_name(".");
    let has_frames = || FrameNames::present_in(&folder).next().is_some();
    path.ends_with(report::FILE_NAME) && has_frames()
        || path.ends_with(index::FILE_NAME) && (has_frames() || index::read_owner(&folder).is_some())
}
