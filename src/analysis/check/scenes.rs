//! A scene as a source of pictures to check.

use super::{
    Finding, Subject,
    culprits::Culprits,
    digest::{Digest, Digester},
    index::PictureKey,
    judge::{Candidate, Judgement, Slot},
    keep::Keep,
    review::Review,
};
use crate::{
    InputError, Result,
    capture::Shot,
    codec::golden_png,
    geometry::Rect,
    input::limits,
    pipeline::{Deadline, Frame, Sink, Worker},
    raster::PixelMask,
    render::{Render, RunOptions},
    report::EngineRecord,
    scene::Scene,
};
use std::path::Path;

/// How many sprites a failure names, and how many backdrop tiles.
const NAMED_SPRITES: usize = 6;
const NAMED_TILES: usize = 3;

/// Renders every frame of `scene`, which came from `path`, into `review`.
pub(super) fn play(scene: &Scene, path: &Path, review: &mut Review) -> Result<()> {
    let check = review.judge.check;
    let accepted = review.judge.accepted;
    refuse_unfit(scene, path, review)?;
    let engine = EngineRecord::from(scene);
    review.hold_settings(accepted.engine.as_ref(), &engine);
    review.index.engine = Some(engine);

    review.result.notices.extend_from_slice(scene.notes());
    let keep = Keep::new(check, scene.keep.as_deref(), accepted);
    if !check.update && accepted.is_sound() {
        note_changes(scene, &keep, review);
    }
    let mut render = Render::new(scene, &RunOptions { frames: None, ..check.run.clone() })?;
    render.add_sink(SceneSink { scene, keep: &keep, review });
    let overruns = render.run()?.overruns;
    review.result.failures.extend(overruns.into_iter().map(Finding::OverBudget));
    Ok(())
}

fn refuse_unfit(scene: &Scene, path: &Path, review: &Review) -> Result<()> {
    let check = review.judge.check;
    let frames = scene.frames();
    let keeps_nothing = |ranges: &Vec<std::ops::Range<u32>>| {
        !ranges.is_empty() && ranges.iter().all(|range| range.start >= range.end.min(frames))
    };
    let cause = if matches!(scene.deadline, Some(Deadline::Time(_))) {
        "a deadline in milliseconds drops other frames on each run; check with one in pixels".to_owned()
    } else if check.update && frames > limits::GUARDED_FRAMES {
        format!("{frames} frames are over the limit of {} that an index can list", limits::GUARDED_FRAMES)
    } else if check.update && check.keep.as_ref().is_some_and(keeps_nothing) {
        format!("none of the frames to keep is among its {frames}; choose others with --keep")
    } else if check.update && check.keep.is_none() && scene.keep.as_ref().is_some_and(keeps_nothing) {
        format!("none of the frames in \"keep\" is among its {frames}; choose others, or [] to store no pictures")
    } else {
        return Ok(());
    };
    Err(InputError::whole(path, cause))
}

fn note_changes(scene: &Scene, keep: &Keep, review: &mut Review) {
    let accepted = review.judge.accepted;
    let result = &mut review.result;
    if accepted.length() != scene.frames() {
        result.failures.push(Finding::Length { expected: accepted.length(), actual: scene.frames() });
    }
    let mut entries = accepted.entries.iter().zip(0..);
    if accepted.is_version_1() && accepted.entries.values().any(|entry| !entry.is_stored) {
        result.notices.push("these goldens guard only the pictures that they store; update them to guard all".into());
    } else if entries.any(|((key, entry), frame)| entry.is_stored != keep.includes(key, frame)) {
        result.notices.push("the scene's \"keep\" is not what the goldens store; update them to follow it".into());
    }
}

struct SceneSink<'r, 'a> {
    scene: &'r Scene,
    keep: &'r Keep<'r>,
    review: &'r mut Review<'a>,
}

impl<'r> Sink<'r> for SceneSink<'r, '_> {
    type Part = Judgement;

    fn worker(&self) -> Worker<'r, Judgement> {
        let scene = self.scene;
        let keep = self.keep;
        let judge = self.review.judge;
        let mut digester = Digester::new(&[]);
        Box::new(move |frame| {
            let key = PictureKey::Frame(frame.number);
            let subject = Subject { frame: Some(frame.number), picture: None };
            let slot = Slot { is_kept: keep.includes(&key, frame.number.into()), key, subject, ignore: &[] };
            let digest = digester.digest(frame.canvas, None, frame.unseen);
            let mut judgement = judge.examine(&slot, &mut Rendered { scene, frame, digest })?;
            judgement.entry.counts = Some(frame.update.counts);
            Ok(judgement)
        })
    }

    fn receive(&mut self, _frame: u32, judgement: Judgement) -> Result<()> {
        self.review.add(judgement);
        Ok(())
    }
}

struct Rendered<'a> {
    scene: &'a Scene,
    frame: &'a Frame<'a>,
    digest: Digest,
}

impl Candidate for Rendered<'_> {
    fn digest(&mut self) -> Result<Digest> {
        Ok(self.digest)
    }

    fn shot(&mut self) -> Result<Shot> {
        Ok(Shot::copy_of(self.frame.canvas, None))
    }

    fn file(&mut self) -> Result<Vec<u8>> {
        Ok(golden_png(self.frame.canvas))
    }

    fn culprits(&self, mask: &PixelMask, bounds: Rect) -> Result<Vec<String>> {
        let mut sprites = Culprits::new(mask, bounds);
        self.frame.update.stamps.iter().for_each(|stamp| sprites.offer(stamp.bounds(), || self.frame.name(stamp)));
        let mut tiles = Culprits::new(mask, bounds);
        self.scene.backdrop_tiles(self.frame.number, |name, rect| tiles.offer(rect, name))?;
        Ok([sprites.foremost(NAMED_SPRITES), tiles.foremost(NAMED_TILES)].concat())
    }
}
