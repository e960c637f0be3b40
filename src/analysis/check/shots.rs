//! A folder of another engine's pictures as a source of pictures to check.
//!
//! Each folder in it that has rects is a captured run, and is played. Every other picture is judged on its own.

use super::{
    Finding, Overrides, Subject,
    digest::Digest,
    index::PictureKey,
    judge::{Candidate, Judgement, Slot},
    pictures::{is_saved_picture, png_of},
    review::Review,
    runs,
    search::files_below,
};
use crate::{
    Error, InputError, Result,
    capture::{Capture, SENT_FILE, SETTINGS_FILE, Shot, is_picture},
    codec::golden_png,
    geometry::Rect,
    input::{read_bytes, read_still, try_map},
    output::{self, resolved},
    render::OVERLAY_FOLDER,
    system::memory,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

/// Pictures that are judged side by side before their judgements are taken in order.
const ROUND: usize = 64;

/// A picture that belongs to no run.
struct Loose {
    path: PathBuf,
    ignore: Arc<[Rect]>,
}

/// Judges every picture below `root` into `review`.
pub(super) fn play(root: &Path, overrides: &dyn Overrides, review: &mut Review) -> Result<()> {
    let folders = list(root, review)?;
    let has_lost_pictures = note_changes(root, &folders, review);
    let root_ignore = Capture::ignored_in(root)?.unwrap_or_default();
    let budgets = find_budgets(root, &folders)?;
    let mut loose = Vec::new();
    for (folder, mut pictures) in folders {
        let ignore = Capture::ignored_in(&folder)?.unwrap_or(root_ignore.clone());
        if folder.join(SENT_FILE).exists() {
            match Capture::open(&folder) {
                Ok(mut capture) => {
                    overrides.display(&mut capture.display)?;
                    capture.ignore.clone_from(&ignore);
                    if let Some(owner) = budgets.get(&folder).filter(|&owner| *owner != folder) {
                        capture.take_budget_of(owner)?;
                    }
                    runs::play(&capture, root, below(root, &folder), review)?;
                    pictures.retain(|picture| capture.strays.contains(picture));
                }
                // The lost pictures are the failure, and the rest can still be compared.
                Err(error) if has_lost_pictures => {
                    review.result.notices.push(format!("the rects were not checked: {error}"))
                }
                Err(error) => return Err(error),
            }
        }
        let ignore: Arc<[Rect]> = ignore.into();
        loose.extend(pictures.into_iter().map(|path| Loose { path, ignore: ignore.clone() }));
    }
    let judge = review.judge;
    for round in loose.chunks(ROUND) {
        let examine = |_, Loose { path, ignore }: &Loose| {
            judge.check.run.stop.check()?;
            let slot = slot_of(root, path, None, ignore);
            let broken = |error: Error| Judgement {
                failure: Some(Finding::Broken { cause: error.to_string() }),
                ..Judgement::new(&slot)
            };
            match memory::catch(|| judge.examine(&slot, &mut PictureFile::read(path, ignore)?)) {
                Err(error @ Error::Input(_)) => Ok(broken(error)),
                outcome => outcome,
            }
        };
        try_map(round, examine)?.into_iter().for_each(|judgement| review.add(judgement));
    }
    Ok(())
}

/// For each run that has a budget, the nearest folder up to `root` that states one. A budget that no run takes would
/// guard nothing, and is an error.
fn find_budgets(root: &Path, folders: &BTreeMap<PathBuf, Vec<PathBuf>>) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let mut owners = BTreeSet::new();
    let above = folders.keys().flat_map(|folder| folder.ancestors()).filter(|folder| folder.starts_with(root));
    for folder in above.collect::<BTreeSet<_>>() {
        if Capture::has_budget_in(folder)? {
            owners.insert(folder);
        }
    }
    let runs = folders.keys().filter(|folder| folder.join(SENT_FILE).exists());
    let budgets: BTreeMap<PathBuf, PathBuf> = runs
        .filter_map(|run| Some((run.clone(), run.ancestors().find(|folder| owners.contains(folder))?.to_owned())))
        .collect();
    if let Some(idle) = owners.iter().find(|&&owner| budgets.values().all(|taken| taken != owner)) {
        let cause = format!(
            "its budget applies to no run; that takes a folder, here or below, with a {SENT_FILE} and no nearer budget"
        );
        return Err(InputError::whole(&idle.join(SETTINGS_FILE), cause));
    }
    Ok(budgets)
}

fn below<'a>(root: &Path, path: &'a Path) -> &'a Path {
    path.strip_prefix(root).unwrap_or(path)
}

/// The slot of the picture at `path`, which is stored unless the caller says otherwise.
pub(super) fn slot_of<'a>(root: &Path, path: &Path, frame: Option<u32>, ignore: &'a [Rect]) -> Slot<'a> {
    let name = below(root, path);
    let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
    let subject = Subject { frame, picture: Some(parts.join("/")) };
    Slot { key: PictureKey::Picture(name.to_owned()), subject, is_kept: true, ignore }
}

/// The pictures of each folder, without the goldens and what we have made of them.
fn list(root: &Path, review: &Review) -> Result<BTreeMap<PathBuf, Vec<PathBuf>>> {
    if !root.is_dir() {
        return Err(InputError::whole(root, "is not a folder of pictures"));
    }
    let goldens = [resolved(&review.judge.check.golden), resolved(review.judge.folder)];
    if resolved(root).starts_with(&goldens[1]) {
        return Err(InputError::whole(root, "is where its own goldens would be; choose another --golden"));
    }
    let is_ours = |path: &Path| {
        is_saved_picture(path)
            || path.parent().is_some_and(|folder| folder.ends_with(OVERLAY_FOLDER)) && output::is_signed(path)
    };
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for path in files_below(root, |entry| !goldens.contains(&resolved(entry.path()))) {
        let path = path?;
        if is_picture(&path) && !is_ours(&path) {
            folders.entry(path.parent().unwrap_or(root).to_owned()).or_default().push(path);
        }
    }
    if folders.is_empty() {
        return Err(InputError::whole(root, "holds no PNG, BMP, GIF, JPEG or WebP files"));
    }
    Ok(folders)
}

/// Fails the pictures and logs that have come or gone. Returns whether any picture has gone.
fn note_changes(root: &Path, folders: &BTreeMap<PathBuf, Vec<PathBuf>>, review: &mut Review) -> bool {
    let check = review.judge.check;
    let accepted = review.judge.accepted;
    if check.update || !accepted.is_sound() {
        return false;
    }
    let mut now: BTreeSet<PathBuf> = folders.values().flatten().cloned().collect();
    let mut then: BTreeSet<PathBuf> = accepted.pictures().map(|name| root.join(name)).collect();
    let has_lost_pictures = !then.is_subset(&now);
    if !check.pixels_only {
        now.extend(folders.keys().map(|folder| folder.join(SENT_FILE)).filter(|log| log.exists()));
        then.extend(accepted.runs.keys().map(|folder| root.join(folder).join(SENT_FILE)));
    }
    let failures = &mut review.result.failures;
    failures.extend(now.difference(&then).map(|file| Finding::New { file: file.clone() }));
    failures.extend(then.difference(&now).map(|file| Finding::Gone { file: file.clone() }));
    has_lost_pictures
}

/// The golden to store for the picture at `path`: the file itself, unless it is not compressed.
pub(super) fn golden_of(path: &Path, shot: impl FnOnce() -> Result<Shot>) -> Result<Vec<u8>> {
    if !PictureKey::is_stored_as_png(path) {
        return read_bytes(path);
    }
    shot().map(|shot| if shot.alpha.is_some() { png_of(&shot) } else { golden_png(&shot.color) })
}

/// A file that is decoded only if its bytes are not its golden's.
struct PictureFile<'a> {
    path: &'a Path,
    ignore: &'a [Rect],
    file_digest: Digest,
    decoded: Option<Shot>,
}

impl<'a> PictureFile<'a> {
    fn read(path: &'a Path, ignore: &'a [Rect]) -> Result<Self> {
        Ok(Self { path, ignore, file_digest: Digest::of(&read_still(path)?), decoded: None })
    }
}

impl Candidate for PictureFile<'_> {
    fn file_digest(&self) -> Option<Digest> {
        Some(self.file_digest)
    }

    fn digest(&mut self) -> Result<Digest> {
        let shot = self.shot()?;
        Ok(Digest::of_shot(self.decoded.insert(shot), self.ignore))
    }

    fn shot(&mut self) -> Result<Shot> {
        self.decoded.take().map_or_else(|| Shot::load(self.path), Ok)
    }

    fn file(&mut self) -> Result<Vec<u8>> {
        golden_of(self.path, || self.shot())
    }
}
