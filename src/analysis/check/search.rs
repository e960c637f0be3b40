//! Finds what there is to check below the paths that were given.

use super::{
    Check,
    index::{self, SourceKind},
    sets::GoldenSet,
};
use crate::{
    Result,
    input::{Files, Locate},
    output::resolved,
    report::{self, FrameNames},
    scene::Kind,
};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const JSON_EXTENSIONS: [&str; 2] = ["json", "jsonc"];
const MAP_EXTENSIONS: [&str; 3] = ["tmx", "tmj", "ldtk"];

/// A scene, map or folder of shots that may be checked.
#[derive(Clone)]
pub(super) struct Source {
    pub kind: SourceKind,
    /// As it was typed or found.
    pub path: PathBuf,
    /// The same however it was reached.
    pub identity: PathBuf,
    /// Which level, of a project that has several.
    pub level: Option<String>,
    /// What its goldens would be called if it had none and the name were free.
    pub name: PathBuf,
    /// Whether it is checked even if it has no goldens.
    pub is_wanted: bool,
}

/// What a search found.
#[derive(Default)]
pub(super) struct Found {
    pub sources: Vec<Source>,
    /// The folders that were searched, with links resolved.
    pub folders: FxHashSet<PathBuf>,
    seen: FxHashSet<PathBuf>,
}

/// The one name of a file. A link to a scene is a scene of its own, since its art is found beside the link.
pub(super) fn identity(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if !path.is_dir() => resolved(&Path::new(".").join(parent)).join(name),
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
            let identity = identity(path);
            found
                .sources
                .iter_mut()
                .filter(|known| known.identity == identity)
                .for_each(|known| known.is_wanted = true);
            let prefix = prefix_of(identity.parent().unwrap_or(&identity), &bases);
            found.add_scene(path, &prefix.join(path.file_name().unwrap_or_default()), true);
        }
        for path in &check.shots {
            let identity = identity(path);
            if !found.seen.insert(identity.clone()) {
                continue;
            }
            let name = path.file_name().or(identity.file_name()).unwrap_or("shots".as_ref()).into();
            found.sources.push(Source {
                kind: SourceKind::Shots,
                path: path.clone(),
                identity,
                level: None,
                name,
                is_wanted: true,
            });
        }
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
        for path in &files {
            if let Some(is_wanted) = guess(path, check.maps) {
                self.add_scene(path, &name_of(path), is_wanted);
            }
        }
        // A file that has goldens is checked whatever it is called, and even if it is hidden.
        let guarded = sets.iter().filter(|set| !set.is_nested && set.header.kind == SourceKind::Scene);
        for below in guarded.filter_map(|set| set.source.as_ref()?.strip_prefix(&root).ok()) {
            self.add_scene(&folder.join(below), &prefix.join(below), true);
        }
        self.folders.insert(root);
        Ok(())
    }

    fn add_scene(&mut self, path: &Path, below_base: &Path, is_wanted: bool) {
        let identity = identity(path);
        if self.seen.insert(identity.clone()) {
            let name = below_base.with_extension("");
            self.sources.push(Source {
                kind: SourceKind::Scene,
                path: path.to_owned(),
                identity,
                level: None,
                name,
                is_wanted,
            });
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

/// Whether a file that has no goldens should be checked; `None` if it is not even of a type that could be.
fn guess(path: &Path, takes_maps: bool) -> Option<bool> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    if MAP_EXTENSIONS.contains(&&*extension) {
        return Some(takes_maps);
    }
    if !JSON_EXTENSIONS.contains(&&*extension) || is_our_output(path) {
        return None;
    }
    // One that cannot be read may be a scene, and checking it says what is wrong.
    Some(Files::default().json(path).map_or(true, |file| match Kind::of(&file) {
        Kind::Scene | Kind::NewerScene => true,
        Kind::Map => takes_maps,
        _ => false,
    }))
}

/// These are not opened: a report can be past the limit for a file, and a broken index is its own scene's failure.
fn is_our_output(path: &Path) -> bool {
    let folder = path.with_file_name(".");
    let has_frames = || FrameNames::present_in(&folder).next().is_some();
    path.ends_with(report::FILE_NAME) && has_frames()
        || path.ends_with(index::FILE_NAME) && (has_frames() || index::read_header(&folder).is_some())
}
