//! Takes the judgements of one set in order. It holds their counts to the accepted ones and, with an update, changes
//! the folder once all are in, so that a set which fails half way is left as it was.

use super::{
    Finding, SceneResult, Subject,
    cases::Case,
    index::{self, Entry, GoldenIndex, Owner, PictureKey},
    judge::{Judge, Judgement},
};
use crate::{
    InputError, Result,
    input::limits,
    output::{self, Claims, OutputFile, Scratch, resolved},
};
use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

/// How many labels a rise in cost names.
const NAMED_LABELS: usize = 5;
/// A tolerance of more levels than this is not suggested: it would let real faults pass anywhere in the picture.
const MOST_SUGGESTED_LEVELS: u8 = 16;

pub(super) struct Review<'a> {
    pub judge: &'a Judge<'a>,
    case: &'a Case,
    pub result: SceneResult,
    /// With an update: what will be written.
    pub index: GoldenIndex,
    /// Whether the accepted counts were made under the same settings, and so apply.
    pub guards_counts: bool,
    /// Each new golden, and its name in the set.
    staged: Vec<(PathBuf, PathBuf)>,
    /// Frames on which a count is lower than the accepted one, and none higher.
    cheaper: u32,
}

impl<'a> Review<'a> {
    pub fn new(judge: &'a Judge<'a>, case: &'a Case) -> Self {
        // If a subfolder of the golden folder was given, the set is still the whole folder's.
        let own_name = judge.accepted.owner.name.as_ref().filter(|name| name.ends_with(&case.name));
        let owner = Owner {
            name: Some(own_name.unwrap_or(&case.name).clone()),
            kind: case.target.kind,
            way: pathdiff::diff_paths(&case.target.identity, resolved(&case.golden))
                .unwrap_or(case.target.identity.clone()),
            level: case.target.level.clone(),
        };
        let mut result = SceneResult::of(case);
        result.failures.extend(index_failure(judge).filter(|_| !judge.check.update));
        let index = GoldenIndex { owner, ..GoldenIndex::default() };
        Self { judge, case, result, index, guards_counts: false, staged: Vec::new(), cheaper: 0 }
    }

    /// Whether to compare `expected` settings with `actual` ones and the counts that were made under them.
    pub fn hold_settings<T: PartialEq + serde::Serialize>(&mut self, expected: Option<&T>, actual: &T) {
        let check = self.judge.check;
        let expected = expected.filter(|_| !check.update && !check.pixels_only);
        self.guards_counts = expected == Some(actual);
        if let Some(expected) = expected.filter(|_| !self.guards_counts) {
            self.result
                .failures
                .push(Finding::Settings { expected: serde_json::json!(expected), actual: serde_json::json!(actual) });
        }
    }

    pub fn add(&mut self, Judgement { key, subject, entry, mut failure, pictures, staged }: Judgement) {
        self.result.frames += 1;
        if let Some((failure, pictures)) = failure.as_mut().zip(pictures)
            && self.judge.quota.take(failure)
        {
            failure.attach(pictures);
        }
        self.result.failures.extend(failure);
        if let Some(accepted) = self.judge.accepted.entries.get(&key).filter(|_| self.guards_counts) {
            self.hold_counts(&key, &subject, accepted, &entry);
        }
        if self.judge.check.update {
            self.staged.extend(staged.map(|file| (file, key.file(self.judge.length))));
            self.index.entries.insert(key, entry);
        }
    }

    fn hold_counts(&mut self, key: &PictureKey, subject: &Subject, accepted: &Entry, now: &Entry) {
        let (Some(then), Some(counts)) = (accepted.counts, now.counts) else { return };
        // What another engine blits offscreen is not known.
        let blitted =
            matches!(key, PictureKey::Frame(_)).then_some(("blitted", then.pixels.blitted, counts.pixels.blitted));
        let guarded = || blitted.into_iter().chain([("cost", then.cost, counts.cost)]);
        for (count, expected, actual) in guarded().filter(|(_, expected, actual)| actual > expected) {
            let sprites = grown_labels(accepted, now);
            self.result.failures.push(Finding::CountRose {
                subject: subject.clone(),
                count,
                expected,
                actual,
                sprites,
            });
        }
        let is_cheaper = guarded().all(|(_, expected, actual)| actual <= expected)
            && guarded().any(|(_, expected, actual)| actual < expected);
        self.cheaper += u32::from(is_cheaper);
    }

    /// `inputs` are the files that the pictures were made from.
    pub fn finish(mut self, inputs: &[PathBuf]) -> Result<SceneResult> {
        let awaits_lfs = self.result.failures.iter().any(|failure| matches!(failure, Finding::LfsPointer { .. }));
        if !self.judge.check.update {
            self.add_notices();
        } else if !awaits_lfs && !self.result.is_broken() {
            self.commit(inputs)?;
        }
        Ok(self.result)
    }

    fn commit(&mut self, inputs: &[PathBuf]) -> Result<()> {
        let folder = &self.case.golden;
        let path = folder.join(index::FILE_NAME);
        let text = index::text_of(&self.index);
        if text.len() as u64 >= limits::FILE_BYTES {
            return Err(InputError::whole(&self.case.target.path, "has more pictures than an index can list"));
        }
        let mut claims = Claims::new(inputs);
        self.staged.iter().try_for_each(|(_, name)| claims.claim_own_file(&folder.join(name)))?;

        self.staged.iter().try_for_each(|(file, name)| Scratch::publish(file, &folder.join(name)))?;
        // A checkout may have given it other line endings.
        let is_new = !fs::read_to_string(&path).is_ok_and(|old| old.lines().eq(text.lines()));
        if is_new {
            OutputFile::replacing(&path)?.finish_with(text.as_bytes())?;
        }
        self.result.written = self.staged.len() as u32 + u32::from(is_new);

        // Where case is ignored, a picture that was renamed in capitals alone is still the same file.
        let stored: rustc_hash::FxHashSet<PathBuf> = self.index.files().collect();
        let surplus: Vec<PathBuf> = self.judge.accepted.files().filter(|name| !stored.contains(name)).collect();
        let in_use: Vec<PathBuf> =
            if surplus.is_empty() { Vec::new() } else { stored.iter().map(|name| folder.join(name)).collect() };
        self.result.removed = remove_listed(folder, &surplus, &Claims::new(inputs.iter().chain(&in_use)))?;
        Ok(())
    }

    fn add_notices(&mut self) {
        let differences = self.result.failures.iter().filter_map(|failure| match failure {
            Finding::Pixels { difference, .. } => Some((difference.pixels, difference.max_channel_difference)),
            _ => None,
        });
        let worst = differences.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
        let is_beyond_tolerance = |failure: &Finding| matches!(failure, Finding::Digest { .. } | Finding::Size { .. });
        let notices = &mut self.result.notices;
        if let Some((pixels, levels)) = worst.filter(|_| !self.result.failures.iter().any(is_beyond_tolerance)) {
            let by_levels = (levels <= MOST_SUGGESTED_LEVELS).then(|| format!(" or with --tolerate-levels {levels}"));
            let by_levels = by_levels.unwrap_or_default();
            notices.push(format!("the pictures would pass with --tolerate-pixels {pixels}{by_levels}"));
        }
        if self.cheaper > 0 {
            notices.push(format!(
                "counts are lower on {} of the frames; update the goldens to hold on to the gain",
                self.cheaper
            ));
        }
    }
}

fn index_failure(judge: &Judge) -> Option<Finding> {
    let file = judge.folder.join(index::FILE_NAME);
    match &judge.accepted.damage {
        Some(cause) => Some(Finding::Unreadable { subject: Subject::default(), file, cause: cause.clone() }),
        None => (!file.exists()).then(|| Finding::Missing { subject: Subject::default(), file }),
    }
}

fn grown_labels(accepted: &Entry, now: &Entry) -> Vec<String> {
    let growth = |(label, pixels): (&String, &u64)| {
        let growth = pixels.saturating_sub(accepted.labels.get(label).copied().unwrap_or(0));
        (growth > 0).then(|| (Reverse(growth), label.clone()))
    };
    let mut grown: Vec<_> = now.labels.iter().filter_map(growth).collect();
    grown.sort();
    grown.into_iter().take(NAMED_LABELS).map(|(_, label)| label).collect()
}

/// Deletes the files with these `names` below `folder`, but for `inputs`, and the folders that this leaves empty.
/// Returns how many files there were.
fn remove_listed(folder: &Path, names: &[PathBuf], inputs: &Claims) -> Result<u32> {
    let mut removed = 0;
    for name in names {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok_and(|file| !file.is_dir()) && !inputs.holds_file(&path) {
            output::remove(&path)?;
            removed += 1;
            // This fails, as it should, if anything else is in there.
            _ = name.ancestors().skip(1).try_for_each(|subfolder| fs::remove_dir(folder.join(subfolder)));
        }
    }
    Ok(removed)
}

/// Fails a set whose scene is gone or, with an update, deletes the files that its index lists.
pub(super) fn retire(orphan: &Case, update: bool, inputs: &Claims) -> Result<SceneResult> {
    let index = GoldenIndex::read(&orphan.golden)?.unwrap_or_default();
    let listed: Vec<PathBuf> = index.files().chain([index::FILE_NAME.into()]).collect();
    let mut result = SceneResult::of(orphan);
    if update {
        result.removed = remove_listed(&orphan.golden, &listed, inputs)?;
    } else {
        let files = listed.iter().map(|name| orphan.golden.join(name)).filter(|file| file.exists());
        result.failures = files.map(|file| Finding::Stale { file }).collect();
        result.notices.push("the scene of these goldens is gone".into());
    }
    Ok(result)
}
