//! The sink that holds each frame of one scene to its golden.

use super::{
    Check, Finding, Pictures,
    index::{Index, IndexText},
};
use crate::{
    Result,
    analysis::difference::{highlight, locate},
    codec::{PngEffort, PngEncoder, Tuning},
    engine::Counts,
    geometry::{Rect, Size},
    input::Files,
    output::FolderWriter,
    pipeline::{Frame, Sink, Worker},
    raster::{PixelMask, Surface},
    report::FrameNames,
    scene::Scene,
};
use rustc_hash::FxHashSet;
use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};

/// Failing frames of one scene whose pictures are kept. More would only fill memory with the same fault.
const MAX_PICTURED: usize = 50;
/// How many sprites a failure names, and how many backdrop tiles.
const NAMED: [usize; 2] = [6, 3];

/// What the workers need to know.
pub(super) struct Brief<'a> {
    pub check: &'a Check,
    pub scene: &'a Scene,
    pub folder: &'a Path,
    /// The frames that have pictures, rising.
    pub kept: &'a [u32],
    /// How many failures have come in with pictures.
    pub pictured: AtomicUsize,
}

pub(super) struct Inspector<'a> {
    pub brief: &'a Brief<'a>,
    /// The counts to hold frames to, if there are any that apply.
    pub accepted: Option<&'a Index>,
    /// Only when updating.
    pub new_index: Option<IndexText>,
    /// With an update, each has been put right.
    pub failures: Vec<Finding>,
    /// Frames on which a count is lower than the accepted one, and none higher.
    pub cheaper: u32,
}

impl<'a, 'brief: 'a> Sink<'a> for Inspector<'brief> {
    type Part = (Counts, Option<Finding>);

    fn worker(&self) -> Worker<'a, Self::Part> {
        let (brief, names) = (self.brief, FrameNames::new(self.brief.scene.frames()));
        let mut goldens = FolderWriter::new(brief.folder);
        Box::new(move |frame| {
            let name = names.of(frame.number);
            let is_kept = brief.kept.binary_search(&frame.number).is_ok();
            let failure = if is_kept { brief.inspect(frame, brief.folder.join(&name))? } else { None };
            if brief.check.update && failure.is_some() {
                goldens.save(&name, PngEncoder::new(PngEffort::Small, Tuning::default()).encode(frame.canvas, &[]))?;
            }
            Ok((frame.update.counts, failure))
        })
    }

    fn receive(&mut self, frame: u32, (counts, mut failure): Self::Part) -> Result<()> {
        if let Some(Finding::Pixels { pictures, .. }) = &mut failure {
            pictures.take_if(|_| self.brief.pictured.fetch_add(1, Ordering::Relaxed) >= MAX_PICTURED);
        }
        self.failures.extend(failure);
        self.new_index.iter_mut().for_each(|index| index.add(counts));
        if let Some(guarded) = self.accepted.and_then(|index| index.against(frame, &counts)) {
            let risen = guarded.into_iter().filter(|(_, expected, actual)| actual > expected);
            let before = self.failures.len();
            self.failures.extend(risen.map(|(count, expected, actual)| Finding::CountRose {
                frame,
                count,
                expected,
                actual,
            }));
            self.cheaper += u32::from(
                self.failures.len() == before && guarded.iter().any(|(_, expected, actual)| actual < expected),
            );
        }
        Ok(())
    }
}

impl Brief<'_> {
    fn inspect(&self, frame: &Frame, file: PathBuf) -> Result<Option<Finding>> {
        let (number, canvas, tolerance) = (frame.number, frame.canvas, self.check.tolerance);
        let golden = match Files::lone_image(&file) {
            Ok(golden) => golden,
            Err(_) if !file.exists() => return Ok(Some(Finding::Missing { frame: Some(number), file })),
            Err(error) => {
                return Ok(Some(Finding::Unreadable { frame: Some(number), file, cause: error.to_string() }));
            }
        };
        let expected = Size::new(golden.width(), golden.height());
        if expected != canvas.size() {
            return Ok(Some(Finding::Size { frame: number, expected, actual: canvas.size() }));
        }
        let found = locate(&golden, canvas, tolerance.channel_levels);
        let Some((difference, mask)) = found.filter(|(difference, _)| difference.pixels > tolerance.pixels) else {
            return Ok(None);
        };

        let wants_pictures = self.check.pictures && self.pictured.load(Ordering::Relaxed) < MAX_PICTURED;
        let encode = |surface: &Surface| {
            PngEncoder::new(PngEffort::Fast, Tuning::of(surface, self.scene.tile_width())).encode(surface, &[]).to_vec()
        };
        let pictures = wants_pictures.then(|| Pictures {
            stem: file.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            expected: fs::read(&file).unwrap_or_default(),
            actual: encode(canvas),
            difference: encode(&highlight(canvas, &mask).into()),
        });
        let sprites = self.culprits(frame, &mask, difference.bounds)?;
        Ok(Some(Finding::Pixels { frame: number, difference, sprites, pictures }))
    }

    fn culprits(&self, frame: &Frame, mask: &PixelMask, bounds: Rect) -> Result<Vec<String>> {
        let share =
            |rect: Rect| rect.intersection(bounds).map(|common| mask.count_in(common)).filter(|&pixels| pixels > 0);
        let stamps = frame.update.stamps.iter();
        let sprites = stamps.filter_map(|stamp| Some((share(stamp.bounds())?, frame.name(stamp)))).collect();
        let mut tiles = Vec::new();
        self.scene
            .backdrop_tiles(frame.number, |name, rect| tiles.extend(share(rect).map(|pixels| (pixels, name()))))?;
        let foremost = |(mut found, most): (Vec<(u64, String)>, usize)| {
            // Of equals, the one on top comes first.
            found.reverse();
            found.sort_by_key(|&(pixels, _)| Reverse(pixels));
            // The repeats of a tile share its name.
            let mut seen = FxHashSet::default();
            found.into_iter().map(|(_, name)| name).filter(move |name| seen.insert(name.clone())).take(most)
        };
        Ok([sprites, tiles].into_iter().zip(NAMED).flat_map(foremost).collect())
    }
}
