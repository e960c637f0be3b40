//! Judges another engine from the frames that it showed and the rects that it claimed to have changed.

mod claims;
mod frames;

use crate::{
    InputError, Result,
    engine::{DisplayModel, strategy::cheapest_cover},
    geometry::{Rect, Size},
    input::try_map,
    pipeline::Stop,
    raster::PixelMask,
};
use frames::{FrameFile, Shot};
use serde::Serialize;
use std::path::Path;

/// Frames that one task audits. It decodes one more, for the first to be compared with.
const BATCH: usize = 24;

/// The findings, from the second frame on.
#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    /// Of every frame.
    pub size: Size,
    /// What rects were priced by.
    pub display: DisplayModel,
    /// In order.
    pub frames: Vec<AuditedFrame>,
    /// The sums over `frames`.
    pub totals: AuditCounts,
}

/// One frame against the one before it.
#[derive(Clone, Debug, Serialize)]
pub struct AuditedFrame {
    /// What the rects file calls it; without one, its place in the order, from 0.
    pub frame: u64,
    /// Its name in the folder.
    pub file: String,
    /// Its counts.
    #[serde(flatten)]
    pub counts: AuditCounts,
    /// The smallest rect around the missed pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missed_box: Option<Rect>,
    /// The rects that the `optimal` strategy would choose for the changed pixels.
    pub plan: Vec<Rect>,
}

/// The counts of one frame, or of many added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct AuditCounts {
    /// Pixels that differ from the frame before: the floor.
    pub changed: u64,
    /// The cost of the plan.
    pub optimal_cost: u64,
    /// Unless no rects were given.
    #[serde(flatten)]
    pub claimed: Option<ClaimedCounts>,
}

/// What the engine's own rects come to, once they are cut to the view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ClaimedCounts {
    /// Pixels that changed but lie in no rect. On a real screen they would be left stale.
    pub missed: u64,
    /// The rects' summed area, less the changed pixels that they cover.
    pub wasted: u64,
    /// The rects' summed area.
    pub screen: u64,
    /// What the display charges for them.
    pub cost: u64,
}

impl AuditCounts {
    fn plus(self, other: Self) -> Self {
        let claimed = self.claimed.zip(other.claimed).map(|(a, b)| ClaimedCounts {
            missed: a.missed + b.missed,
            wasted: a.wasted + b.wasted,
            screen: a.screen + b.screen,
            cost: a.cost + b.cost,
        });
        Self { changed: self.changed + other.changed, optimal_cost: self.optimal_cost + other.optimal_cost, claimed }
    }
}

/// Audits the PNGs in `folder`, in natural order, against a report or a JSON Lines file of rects.
pub fn audit(folder: &Path, rects: Option<&Path>, display: &DisplayModel, stop: &Stop) -> Result<Audit> {
    let mut files = frames::list(folder)?;
    if let Some(path) = rects {
        claims::assign(path, &mut files)?;
    }
    let size = Shot::load(&files[0].path)?.size();
    let batch = |start: usize| {
        let mut before = Shot::load(&files[start].path)?;
        let next = |file: &FrameFile| {
            stop.check()?;
            let now = Shot::load(&file.path)?;
            if now.size() != before.size() {
                return Err(InputError::whole(
                    &file.path,
                    format!("is {}, but the frame before it is {}", now.size(), before.size()),
                ));
            }
            let changed = now.differences_from(&before);
            before = now;
            Ok(judge(file, changed, display))
        };
        files[start + 1..].iter().take(BATCH).map(next).collect::<Result<Vec<_>>>()
    };
    let starts: Vec<usize> = (0..files.len() - 1).step_by(BATCH).collect();
    let frames: Vec<AuditedFrame> = try_map(&starts, |_, &start| batch(start))?.into_iter().flatten().collect();
    let nothing = AuditCounts { claimed: rects.map(|_| ClaimedCounts::default()), ..AuditCounts::default() };
    let totals = frames.iter().map(|frame| frame.counts).fold(nothing, AuditCounts::plus);
    Ok(Audit { size, display: display.clone(), frames, totals })
}

fn judge(file: &FrameFile, mut uncovered: PixelMask, display: &DisplayModel) -> AuditedFrame {
    let view = uncovered.size().rect();
    let (changed, plan) = (uncovered.count_in(view), cheapest_cover(&uncovered, view.size(), display));
    let claimed = file.claimed.as_ref().map(|claimed| {
        let mut rects: Vec<Rect> = claimed.iter().filter_map(|rect| rect.intersection(view)).collect();
        rects.iter().for_each(|&rect| uncovered.remove(rect));
        let (missed, screen) = (uncovered.count_in(view), rects.iter().map(|rect| rect.area()).sum::<u64>());
        display.fit(&mut rects, view.size());
        ClaimedCounts { missed, wasted: screen - (changed - missed), screen, cost: display.cost(&rects) }
    });
    let missed_box = claimed.and_then(|_| uncovered.hull_in(view));
    let counts = AuditCounts { changed, optimal_cost: display.cost(&plan), claimed };
    AuditedFrame { frame: file.number, file: file.name.clone(), counts, missed_box, plan }
}
