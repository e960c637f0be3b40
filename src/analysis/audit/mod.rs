//! Judges another engine from the frames that it showed and the rects that it sent.

mod shape;
mod waste;

pub use shape::{OddRects, Shape};
pub use waste::Waste;
pub(crate) use waste::{FrameWaste, WasteSums};

use super::Timing;
use crate::{
    InputError, Result,
    capture::Capture,
    engine::{DisplayModel, Flusher, strategy::cheapest_flushes},
    geometry::{Rect, Size},
    pipeline::{Frame, Sink, Worker},
    render::{Overrun, Render, RunOptions},
};
use serde::Serialize;

/// The findings, from the second frame on.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// Of every frame.
    pub size: Size,
    /// What rects were priced by.
    pub display: DisplayModel,
    /// In order.
    pub frames: Vec<AuditedFrame>,
    /// The sums over `frames`.
    pub totals: AuditCounts,
    /// Of the rects that were sent, if the display has a bus speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    /// Of the plan, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimal_timing: Option<Timing>,
    /// How many rects were sent.
    pub rects: u64,
    /// How many of those held no pixel that changed.
    pub idle_rects: u64,
    /// By label and place, the worst first.
    pub waste: Vec<Waste>,
    /// The rects that look mistaken.
    #[serde(flatten)]
    pub shape: Shape,
    /// The limits of the capture's budget that it went over.
    pub over_budget: Vec<Overrun>,
}

/// One frame against the one before it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditedFrame {
    /// What the rects call it; without any, its place in the order, from 0.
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
#[non_exhaustive]
pub struct AuditCounts {
    /// Pixels that differ from the frame before: the floor.
    pub changed: u64,
    /// The cost of the plan.
    pub optimal_cost: u64,
    /// Unless the capture has no rects.
    #[serde(flatten)]
    pub sent: Option<SentCounts>,
}

/// What the engine's own rects come to, once they are cut to the view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SentCounts {
    /// Pixels that changed but lie in no rect, and are not ignored. On a real screen they would be left stale.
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
        let sent = self.sent.zip(other.sent).map(|(a, b)| SentCounts {
            missed: a.missed + b.missed,
            wasted: a.wasted + b.wasted,
            screen: a.screen + b.screen,
            cost: a.cost + b.cost,
        });
        Self { changed: self.changed + other.changed, optimal_cost: self.optimal_cost + other.optimal_cost, sent }
    }
}

impl Audit {
    /// Whether no pixel was missed and the budget held.
    pub fn passed(&self) -> bool {
        self.totals.sent.is_none_or(|sent| sent.missed == 0) && self.over_budget.is_empty()
    }
}

/// Audits a capture. `add_outputs` may have the same run write a page or overlays.
pub fn audit(
    capture: &Capture,
    options: &RunOptions,
    add_outputs: impl FnOnce(&mut Render) -> Result<()>,
) -> Result<Audit> {
    let mut found = AuditTotals::default();
    let mut render = Render::of_capture(capture, options)?;
    let size = render.size();
    let fps = render.header().fps;
    // It comes first, so that no other sink sees a frame of another size.
    render.add_sink(Auditor { capture, size, first: render.frames().start, found: &mut found });
    add_outputs(&mut render)?;
    let over_budget = render.run()?.overruns;

    let AuditTotals { frames, rects, idle_rects, waste } = found;
    let nothing = AuditCounts { sent: capture.has_rects().then(SentCounts::default), ..AuditCounts::default() };
    let sent_costs = frames.iter().filter_map(|frame| Some((frame.frame, frame.counts.sent?.cost)));
    let optimal_costs = frames.iter().map(|frame| (frame.frame, frame.counts.optimal_cost));
    Ok(Audit {
        timing: Timing::of(sent_costs, &capture.display, fps),
        optimal_timing: Timing::of(optimal_costs, &capture.display, fps),
        size,
        display: capture.display.clone(),
        totals: frames.iter().map(|frame| frame.counts).fold(nothing, AuditCounts::plus),
        frames,
        rects,
        idle_rects,
        waste: waste.by_place(&capture.labels, size),
        shape: Shape::of(capture, size),
        over_budget,
    })
}

#[derive(Default)]
struct AuditTotals {
    frames: Vec<AuditedFrame>,
    rects: u64,
    idle_rects: u64,
    waste: WasteSums,
}

struct Auditor<'a> {
    capture: &'a Capture,
    size: Size,
    first: u32,
    found: &'a mut AuditTotals,
}

impl<'a> Sink<'a> for Auditor<'a> {
    /// Nothing for the first frame.
    type Part = Option<(AuditedFrame, FrameWaste)>;

    fn worker(&self) -> Worker<'a, Self::Part> {
        let Self { capture, size, first, .. } = *self;
        Box::new(move |frame| {
            let recorded = capture.frame(frame.number, first);
            if frame.canvas.size() != size {
                let cause = format!("is {}, but the first frame is {size}", frame.canvas.size());
                return Err(InputError::whole(&recorded.path, cause));
            }
            let Some(changed) = frame.captured.and_then(|captured| captured.changed) else { return Ok(None) };
            let flusher = Flusher { view: size, display: &capture.display, buffer_rows: None };
            let plan = cheapest_flushes(changed, &frame.update.present, &flusher);
            let counts = AuditCounts {
                changed: frame.update.counts.pixels.changed,
                optimal_cost: capture.display.cost(&plan),
                sent: sent_counts(frame),
            };
            let audited = AuditedFrame {
                frame: recorded.number,
                file: recorded.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                counts,
                missed_box: frame.captured.and_then(|captured| captured.missed?.hull_in(size.rect())),
                plan,
            };
            Ok(Some((audited, FrameWaste::of(frame.update, changed))))
        })
    }

    fn receive(&mut self, _frame: u32, part: Self::Part) -> Result<()> {
        if let Some((frame, waste)) = part {
            self.found.frames.push(frame);
            self.found.rects += waste.sent_rects;
            self.found.idle_rects += waste.idle_rects;
            self.found.waste.add(waste);
        }
        Ok(())
    }
}

pub(crate) fn sent_counts(frame: &Frame) -> Option<SentCounts> {
    let captured = frame.captured?;
    let counts = frame.update.counts;
    Some(SentCounts {
        missed: captured.missed?.count_in(frame.canvas.size().rect()),
        wasted: counts.pixels.screen - (counts.pixels.changed - captured.uncovered),
        screen: counts.pixels.screen,
        cost: counts.cost,
    })
}
