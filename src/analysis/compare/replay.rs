//! Replays what a capture invalidated under each strategy, and with the changes that its program could make.

use super::{
    Comparison, DEAREST, Setup,
    advice::{self, Saving},
    buffers,
    recorded::RecordedEngine,
    standing::StandingSums,
};
use crate::{
    Error, InputError, Result,
    capture::{Capture, CapturedFrame, Rects},
    engine::{
        Counts, Flusher, Pixels,
        strategy::{self, Rule, Strategy, cheapest_flushes, trimmed},
    },
    geometry::{Rect, Size, total_area},
    pipeline::{Frame, Sink, Worker},
    raster::PixelMask,
    render::{Render, RunOptions},
};
use rustc_hash::FxHashMap;
use std::{cmp::Reverse, collections::BTreeMap, num::NonZeroU32};

/// The most labels of one frame that are tried without their needless rects. Each takes a replay of the frame.
const MAX_LABELS_TRIED: usize = 16;

/// Replays a capture's `invalidated.jsonl`, or else its flushes, under each strategy and each of `buffer_rows`. If
/// that is empty, the buffer is the one that its first frame shows it to have. `options` may not choose frames.
pub fn compare_capture(capture: &Capture, buffer_rows: &[NonZeroU32], options: &RunOptions) -> Result<Comparison> {
    if options.frames.is_some() {
        return Err(Error::Usage("a capture is compared whole, so --frames is only for scenes".into()));
    }
    let first = &capture.frames[0];
    if first.owned().is_none() {
        let folder = first.path.parent().unwrap_or(&first.path);
        return Err(InputError::whole(
            folder,
            "has no rects.jsonl or invalidated.jsonl, so there is nothing to replay",
        ));
    }

    let mut results = Results::default();
    let mut render = Render::of_capture(capture, options)?;
    let view = render.size();
    let engine = RecordedEngine::of(capture, view);
    let buffers = buffers(buffer_rows, engine.buffer_rows);
    let rows = rows(capture, engine, &buffers);
    let twice_as_large = engine.buffer_rows.and_then(|rows| NonZeroU32::new((rows.get() * 2).min(view.height)));
    let other_buffer = buffer_rows.iter().copied().max().or(twice_as_large);
    let replay = RuleReplay { capture, view, first: render.frames().start, engine, rows: rows.clone(), other_buffer };
    let buffer = render.header().engine.buffer;
    let fps = render.header().fps;
    render.add_sink(ReplaySink { replay, results: &mut results });
    if capture.frames.iter().filter_map(CapturedFrame::owned).any(Rects::has_labels) {
        render.count_by_sprite();
    }
    let sprites = render.run()?.sprites.into_iter().take(DEAREST).collect();

    let standing = |(row, sums): (ComparedRow, StandingSums)| sums.into_standing(row.setup(), &capture.display, fps);
    let strategies: Vec<_> = rows.into_iter().zip(results.sums).map(standing).collect();
    let savings = results.savings.into_iter().filter_map(|(change, saves)| change.saving(saves, capture)).collect();
    Ok(Comparison {
        buffer,
        display: capture.display.clone(),
        advice: if capture.has_rects() {
            advice::for_capture(&strategies, &strategies[0], savings)
        } else {
            Vec::new()
        },
        strategies,
        reproduced_by: engine.rule.map(|rule| Setup::new(rule.name(), engine.buffer_rows)),
        sprites,
    })
}

/// Where a row's flushes come from.
#[derive(Clone, Copy)]
enum Method {
    Recorded,
    Rule(&'static dyn Rule),
    Trim,
    Optimal,
}

#[derive(Clone, Copy)]
struct ComparedRow {
    method: Method,
    buffer_rows: Option<NonZeroU32>,
}

impl ComparedRow {
    fn setup(self) -> Setup {
        let name = match self.method {
            Method::Recorded => "recorded",
            Method::Rule(rule) => rule.name(),
            Method::Trim => strategy::Trim.name(),
            Method::Optimal => strategy::Optimal.name(),
        };
        Setup::new(name, self.buffer_rows)
    }
}

fn rows(capture: &Capture, engine: RecordedEngine, buffers: &[Option<NonZeroU32>]) -> Vec<ComparedRow> {
    let recorded =
        capture.has_rects().then_some(ComparedRow { method: Method::Recorded, buffer_rows: engine.buffer_rows });
    let methods = strategy::RULES.map(Method::Rule).into_iter().chain([Method::Trim, Method::Optimal]);
    let replayed =
        methods.flat_map(|method| buffers.iter().map(move |&buffer_rows| ComparedRow { method, buffer_rows }));
    recorded.into_iter().chain(replayed).collect()
}

/// Something that the captured program could do otherwise, under its own rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remedy {
    /// Leave out a label's rects in which nothing changed.
    SkipNeedless {
        label: usize,
    },
    Buffer {
        rows: NonZeroU32,
    },
}

impl Remedy {
    fn saving(self, saves: i64, capture: &Capture) -> Option<Saving> {
        let words = match self {
            Self::SkipNeedless { label: Rects::UNLABELLED } => "skip the rects in which nothing changed".to_owned(),
            Self::SkipNeedless { label } => {
                format!("skip the rects of {:?} in which nothing changed; audit shows where", capture.labels[label])
            }
            Self::Buffer { rows } => advice::use_buffer(rows),
        };
        Some((words, saves.try_into().ok()?))
    }
}

/// What the threads need to replay a frame.
#[derive(Clone)]
struct RuleReplay<'a> {
    capture: &'a Capture,
    view: Size,
    /// The number that the first frame is played as.
    first: u32,
    engine: RecordedEngine,
    rows: Vec<ComparedRow>,
    other_buffer: Option<NonZeroU32>,
}

struct ReplayedFrame {
    /// For each row.
    counts: Vec<Counts>,
    savings: Vec<(Remedy, i64)>,
}

impl RuleReplay<'_> {
    fn flusher(&self, buffer_rows: Option<NonZeroU32>) -> Flusher<'_> {
        Flusher { view: self.view, display: &self.capture.display, buffer_rows }
    }

    fn frame(&self, frame: &Frame) -> Result<ReplayedFrame> {
        let recorded = self.capture.frame(frame.number, self.first);
        if frame.canvas.size() != self.view {
            let cause = format!("is {}, but the first frame is {}", frame.canvas.size(), self.view);
            return Err(InputError::whole(&recorded.path, cause));
        }
        let changed = frame.captured.and_then(|captured| captured.changed);
        let counts = |row: &ComparedRow| {
            let flusher = self.flusher(row.buffer_rows);
            let flushes = match (row.method, changed) {
                (Method::Recorded, _) => return frame.update.counts,
                (_, None) => flusher.flushes(vec![self.view.rect()]),
                (Method::Rule(rule), _) => flusher.replay(rule, invalidated(recorded)),
                (Method::Trim, Some(changed)) => flusher.flushes(trimmed(&self.sent(recorded, &flusher), changed)),
                (Method::Optimal, Some(changed)) => cheapest_flushes(changed, &self.sent(recorded, &flusher), &flusher),
            };
            self.counts(&flushes, frame.update.counts)
        };
        Ok(ReplayedFrame {
            counts: self.rows.iter().map(counts).collect(),
            savings: changed.map(|changed| self.savings(recorded, changed)).unwrap_or_default(),
        })
    }

    /// What the engine's driver would be given with this display and buffer.
    fn sent(&self, recorded: &CapturedFrame, flusher: &Flusher) -> Vec<Rect> {
        match (self.engine.rule, &recorded.sent) {
            (Some(rule), _) => flusher.replay(rule, invalidated(recorded)),
            (None, Some(sent)) => flusher.flushes(sent.rects.clone()),
            (None, None) => flusher.replay(&strategy::Merge, invalidated(recorded)),
        }
    }

    /// What was invalidated and what changed stay as `recorded`.
    fn counts(&self, flushes: &[Rect], recorded: Counts) -> Counts {
        let screen = total_area(flushes);
        let is_whole =
            screen == self.view.area() && flushes.iter().copied().reduce(Rect::hull) == Some(self.view.rect());
        Counts {
            pixels: Pixels { presented: screen, blitted: recorded.pixels.drawn + screen, screen, ..recorded.pixels },
            rects: flushes.len() as u64,
            cost: self.capture.display.cost(flushes),
            refreshes: is_whole.into(),
            ..recorded
        }
    }

    /// Where no rule is known, only whole flushes can be left out, and the size of the buffer cannot be tried.
    fn savings(&self, recorded: &CapturedFrame, changed: &PixelMask) -> Vec<(Remedy, i64)> {
        let (rule, rects): (&dyn Rule, _) = match self.engine.rule {
            Some(rule) => (rule, &recorded.asked),
            None => (&strategy::Ronin, &recorded.sent),
        };
        let Some(rects) = rects else { return Vec::new() };
        let cost = |kept, buffer_rows| self.capture.display.cost(&self.flusher(buffer_rows).replay(rule, kept)) as i64;
        let today = cost(rects.rects.clone(), self.engine.buffer_rows);

        let in_view = |rect: Rect| rect.intersection(self.view.rect());
        let is_needless: Vec<bool> =
            rects.rects.iter().map(|&rect| in_view(rect).and_then(|rect| changed.hull_in(rect)).is_none()).collect();
        let without_needless = |label: usize| {
            let kept =
                rects.labelled().zip(&is_needless).filter(|&((_, own), &is_needless)| own != label || !is_needless);
            let kept = kept.map(|((rect, _), _)| rect).collect();
            (Remedy::SkipNeedless { label }, today - cost(kept, self.engine.buffer_rows))
        };
        let other_buffer = self.other_buffer.filter(|_| self.engine.rule.is_some());
        let with_buffer =
            other_buffer.map(|rows| (Remedy::Buffer { rows }, today - cost(rects.rects.clone(), Some(rows))));
        most_needless_labels(rects, &is_needless).into_iter().map(without_needless).chain(with_buffer).collect()
    }
}

fn invalidated(recorded: &CapturedFrame) -> Vec<Rect> {
    recorded.asked.as_ref().or(recorded.sent.as_ref()).map(|rects| rects.rects.clone()).unwrap_or_default()
}

fn most_needless_labels(rects: &Rects, is_needless: &[bool]) -> Vec<usize> {
    let mut areas = FxHashMap::<usize, u64>::default();
    for ((rect, label), _) in rects.labelled().zip(is_needless).filter(|&(_, &is_needless)| is_needless) {
        let area = areas.entry(label).or_default();
        *area = area.saturating_add(rect.area());
    }
    let mut labels: Vec<usize> = areas.keys().copied().collect();
    labels.sort_unstable_by_key(|label| (Reverse(areas[label]), *label));
    labels.truncate(MAX_LABELS_TRIED);
    labels
}

#[derive(Default)]
struct Results {
    /// For each row.
    sums: Vec<StandingSums>,
    savings: BTreeMap<Remedy, i64>,
}

struct ReplaySink<'a> {
    replay: RuleReplay<'a>,
    results: &'a mut Results,
}

impl<'a> Sink<'a> for ReplaySink<'a> {
    type Part = ReplayedFrame;

    fn worker(&self) -> Worker<'a, ReplayedFrame> {
        let replay = self.replay.clone();
        Box::new(move |frame| replay.frame(frame))
    }

    fn receive(&mut self, frame: u32, replayed: ReplayedFrame) -> Result<()> {
        let RuleReplay { capture, first, .. } = self.replay;
        self.results.sums.resize_with(replayed.counts.len(), StandingSums::default);
        for (sums, counts) in self.results.sums.iter_mut().zip(replayed.counts) {
            sums.add(capture.frame(frame, first).number, frame == first, counts);
        }
        for (change, saves) in replayed.savings {
            *self.results.savings.entry(change).or_default() += saves;
        }
        Ok(())
    }
}
