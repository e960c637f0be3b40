//! A captured run as a source of pictures to check. Its rects give it counts, and can miss pixels or break a budget.

use super::{
    Check, Finding, Subject,
    culprits::Culprits,
    digest::{Digest, Digester},
    index::Run,
    judge::{Candidate, Judgement, Slot},
    keep::Keep,
    review::Review,
    shots::{golden_of, slot_of},
};
use crate::{
    InputError, Result,
    capture::{Capture, CapturedFrame, Rects, Shot},
    geometry::Rect,
    input::{read_bytes, read_still, try_map},
    pipeline::{Frame, Sink, Worker},
    raster::PixelMask,
    render::Render,
};
use std::{collections::BTreeMap, path::Path};

/// How many labels a failure names.
const NAMED_LABELS: usize = 6;
/// How many frames before and after a missed pixel are searched for the label of what stands there.
const NEARBY_FRAMES: usize = 8;
/// How many times larger than the missed pixels' box a rect of the first frame may be, and still be taken for theirs.
const LOOSEST_FIT: u64 = 4;
/// The most labels whose pixels an index records for a frame. A crowd's would outweigh its pictures.
const RECORDED_LABELS: usize = 32;

/// Plays `capture`, which is in the folder `name` below `root`, into `review`.
pub(super) fn play(capture: &Capture, root: &Path, name: &Path, review: &mut Review) -> Result<()> {
    let check = review.judge.check;
    let accepted = review.judge.accepted;
    let known = accepted.runs.get(name);
    refuse_unfit(capture, check)?;
    review.hold_settings(known.map(|run| &run.display), &capture.display);
    let files = digest_of_files(capture)?;
    if !check.update && known.is_some_and(|run| run.passed == Some(files)) && has_its_goldens(capture, root, review)? {
        review.result.frames += capture.frames();
        return Ok(());
    }

    let failures_before = review.result.failures.len();
    let keys = capture.frames.iter().map(|frame| slot_of(root, &frame.path, None, &[]).key);
    let keep = Keep::of_run(check, keys, accepted);
    let mut render = Render::of_capture(capture, &check.run)?;
    let run = Played {
        capture,
        root,
        first: render.frames().start,
        is_numbered: capture.first_number().is_some() && name == "",
    };
    let mut is_exact = true;
    render.add_sink(RunSink { run, keep: &keep, review, is_exact: &mut is_exact });
    let overruns = render.run()?.overruns;
    review.result.failures.extend(overruns.into_iter().map(Finding::OverBudget));

    // A later check may be less tolerant than this one, and has to look at the pictures again.
    let passed = (is_exact && review.result.failures.len() == failures_before).then_some(files);
    review.index.runs.insert(name.to_owned(), Run { display: capture.display.clone(), passed });
    Ok(())
}

fn refuse_unfit(capture: &Capture, check: &Check) -> Result<()> {
    let Some(ranges) = check.keep.as_deref().filter(|ranges| check.update && !ranges.is_empty()) else { return Ok(()) };
    let frames = &capture.frames;
    if frames.iter().any(|frame| Keep::is_among(ranges, frame.number)) {
        return Ok(());
    }
    let (first, last) = (&frames[0], &frames[frames.len() - 1]);
    let cause = format!(
        "none of the frames to keep is among its {}, which are numbered from {} to {}; choose others with --keep",
        frames.len(),
        first.number,
        last.number
    );
    Err(InputError::whole(first.path.parent().unwrap_or(&first.path), cause))
}

/// Of all that the result of playing it depends on.
fn digest_of_files(capture: &Capture) -> Result<Digest> {
    let mut logs: Vec<_> = capture.inputs.iter().collect();
    logs.sort();
    let paths: Vec<_> = capture.frames.iter().map(|frame| &frame.path).chain(logs).collect();
    let digests = try_map(&paths, |place, path| {
        let bytes = if place < capture.frames.len() { read_still(path) } else { read_bytes(path) }?;
        let name = Digest::of(path.file_name().unwrap_or_default().as_encoded_bytes());
        Ok([name.to_bytes(), Digest::of(&bytes).to_bytes()])
    })?;
    let settings = serde_json::to_vec(&(&capture.display, &capture.ignore)).expect("settings are plain data");
    Ok(Digest::of(&[digests.as_flattened().as_flattened(), &settings].concat()))
}

/// Whether each of its stored pictures is still the file that was accepted.
fn has_its_goldens(capture: &Capture, root: &Path, review: &Review) -> Result<bool> {
    let judge = review.judge;
    let intact = try_map(&capture.frames, |_, frame| {
        let key = slot_of(root, &frame.path, None, &[]).key;
        let file = || read_bytes(&judge.folder.join(judge.accepted.file_of(&key))).ok().map(|bytes| Digest::of(&bytes));
        Ok(judge.accepted.entries.get(&key).is_some_and(|entry| !entry.is_stored || file() == entry.file))
    })?;
    Ok(!intact.contains(&false))
}

#[derive(Clone, Copy)]
struct Played<'a> {
    capture: &'a Capture,
    root: &'a Path,
    first: u32,
    /// Whether a frame's number is enough to find its picture.
    is_numbered: bool,
}

impl Played<'_> {
    fn missed(&self, frame: &Frame, subject: &Subject) -> Option<Finding> {
        let mask = frame.captured?.missed?;
        let bounds = mask.hull_in(mask.size().rect())?;
        let frames = &self.capture.frames;
        let place = (frame.number - self.first) as usize;
        let nearby = frames.iter().take(place + NEARBY_FRAMES + 1).skip(place.saturating_sub(NEARBY_FRAMES).max(1));
        let nearby = nearby.filter_map(CapturedFrame::owned).flat_map(Rects::labelled);
        // The first frame draws even what is never drawn again, but also widgets that have yet to be laid out.
        let at_first = frames[0].owned().into_iter().flat_map(Rects::labelled);
        let fitting = at_first.filter(|(rect, _)| rect.area() <= LOOSEST_FIT * bounds.area());
        let sprites = self.labels_on(mask, bounds, nearby.chain(fitting));
        Some(Finding::Missed { subject: subject.clone(), pixels: mask.count_in(bounds), bounds, sprites })
    }

    fn labels_on(&self, mask: &PixelMask, bounds: Rect, rects: impl Iterator<Item = (Rect, usize)>) -> Vec<String> {
        let mut culprits = Culprits::new(mask, bounds);
        for (rect, label) in rects.filter(|&(_, label)| label != Rects::UNLABELLED) {
            culprits.offer(rect, || self.capture.labels[label].clone());
        }
        culprits.foremost(NAMED_LABELS)
    }

    fn pixels_by_label(&self, frame: &Frame) -> BTreeMap<String, u64> {
        let view = frame.canvas.size().rect();
        let owned = self.capture.frame(frame.number, self.first).owned();
        let mut sums = BTreeMap::<usize, u64>::new();
        for (rect, label) in
            owned.into_iter().flat_map(Rects::labelled).filter(|&(_, label)| label != Rects::UNLABELLED)
        {
            *sums.entry(label).or_default() += rect.intersection(view).map_or(0, Rect::area);
        }
        let mut largest: Vec<_> =
            sums.into_iter().map(|(label, pixels)| (pixels, &self.capture.labels[label])).collect();
        largest.sort_by(|a, b| b.cmp(a));
        largest.into_iter().take(RECORDED_LABELS).map(|(pixels, label)| (label.clone(), pixels)).collect()
    }
}

struct RunSink<'r, 'a> {
    run: Played<'r>,
    keep: &'r Keep<'r>,
    review: &'r mut Review<'a>,
    /// With an update: whether every picture has just the pixels that are recorded for it, with no tolerance.
    is_exact: &'r mut bool,
}

impl<'r> Sink<'r> for RunSink<'r, '_> {
    type Part = (Judgement, Digest, Option<Finding>);

    fn worker(&self) -> Worker<'r, Self::Part> {
        let run = self.run;
        let keep = self.keep;
        let judge = self.review.judge;
        let ignore = &run.capture.ignore[..];
        let mut digester = Digester::new(ignore);
        Box::new(move |frame| {
            let CapturedFrame { path, number, .. } = run.capture.frame(frame.number, run.first);
            let slot = slot_of(run.root, path, run.is_numbered.then_some(frame.number), ignore);
            let slot = Slot { is_kept: keep.includes(&slot.key, *number), ..slot };
            let alpha = frame.captured.and_then(|captured| captured.alpha);
            let digest = digester.digest(frame.canvas, alpha, frame.unseen);
            let mut judgement = judge.examine(&slot, &mut Decoded { run, frame, path, alpha, digest })?;
            judgement.entry.counts = Some(frame.update.counts);
            judgement.entry.labels = run.pixels_by_label(frame);
            Ok((judgement, digest, run.missed(frame, &slot.subject)))
        })
    }

    fn receive(&mut self, _frame: u32, (judgement, digest, missed): Self::Part) -> Result<()> {
        *self.is_exact &= judgement.entry.digest == Some(digest);
        self.review.add(judgement);
        self.review.result.failures.extend(missed);
        Ok(())
    }
}

struct Decoded<'a> {
    run: Played<'a>,
    frame: &'a Frame<'a>,
    path: &'a Path,
    alpha: Option<&'a [u8]>,
    digest: Digest,
}

impl Candidate for Decoded<'_> {
    fn digest(&mut self) -> Result<Digest> {
        Ok(self.digest)
    }

    fn shot(&mut self) -> Result<Shot> {
        Ok(Shot::copy_of(self.frame.canvas, self.alpha))
    }

    fn file(&mut self) -> Result<Vec<u8>> {
        golden_of(self.path, || self.shot())
    }

    fn culprits(&self, mask: &PixelMask, bounds: Rect) -> Result<Vec<String>> {
        let owned = self.run.capture.frame(self.frame.number, self.run.first).owned();
        Ok(self.run.labels_on(mask, bounds, owned.into_iter().flat_map(Rects::labelled)))
    }
}
