//! Plays a capture into sinks.
//!
//! Each thread takes a batch of consecutive pictures, and decodes the one before them too, to see what changed. When a
//! round of batches is done, the sinks receive their parts in order. So a thread holds two pictures at a time.

use super::{Capture, CapturedFrame, Rects, Shot};
use crate::{
    Result,
    engine::{Counts, Draw, Pixels, Update},
    geometry::{Rect, RectIndex, Size, total_area},
    input::try_map,
    lock,
    pipeline::{AnyPart, AnySink, Captured, Frame, Metrics, Sink, Stop, Worker},
    raster::{PixelMask, Surface},
    system::memory,
};
use std::{num::NonZeroUsize, ops::Range, sync::Mutex, time::Instant};

/// The most frames in a batch. The one picture that it decodes twice then costs about 3%.
const BATCH_FRAMES: u64 = 32;
/// What the sinks' parts of one batch may take.
const BATCH_BYTES: u64 = 64 << 20;
/// What the pictures of all threads together may take, unless one needs more.
const PICTURE_MEMORY: u64 = 1 << 29;
/// Two pictures with alpha, one being decoded, and a sink's copy.
const BYTES_PER_PIXEL: u64 = 16;
/// The height of the rects that are given around the changed pixels.
const BAND_ROWS: usize = 16;

pub(crate) struct Playback<'a> {
    capture: &'a Capture,
    /// Its first picture, which tells the size and what the rest will be like.
    first: Shot,
    sinks: Vec<Box<dyn AnySink<'a> + 'a>>,
    pub frames: Range<u32>,
    pub threads: Option<NonZeroUsize>,
    pub stop: Stop,
}

impl<'a> Playback<'a> {
    pub fn new(capture: &'a Capture) -> Result<Self> {
        let start = capture.first_number().unwrap_or(0);
        Ok(Self {
            capture,
            first: memory::catch(|| Shot::load(&capture.frames[0].path))?,
            sinks: Vec::new(),
            frames: start..start + capture.frames(),
            threads: None,
            stop: Stop::default(),
        })
    }

    pub fn first_picture(&self) -> &Surface {
        &self.first.color
    }

    pub fn sink(&mut self, sink: impl Sink<'a> + 'a) {
        self.sinks.push(Box::new(sink));
    }

    pub fn run(mut self) -> Result<Metrics> {
        let start = Instant::now();
        let view = self.first.size();
        let wanted = self.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let lanes = wanted.min((PICTURE_MEMORY / (view.area() * BYTES_PER_PIXEL)) as usize).clamp(1, self.frames.len());
        let new_workers = |_| Mutex::new(self.sinks.iter().map(|sink| sink.any_worker()).collect::<Vec<_>>());
        let workers: Vec<_> = (0..lanes).map(new_workers).collect();

        let player = Player { capture: self.capture, first_number: self.frames.start, stop: &self.stop };
        let mut next = self.frames.start;
        while next < self.frames.end {
            let part_bytes: u64 = self.sinks.iter().map(|sink| sink.any_part_bytes(view)).sum();
            let longest = (BATCH_BYTES / part_bytes.max(1)).clamp(1, BATCH_FRAMES) as u32;
            let length = (self.frames.end - next).div_ceil(lanes as u32).min(longest);
            let starts = (next..self.frames.end).step_by(length as usize).take(lanes);
            let batches: Vec<_> =
                starts.map(|start| start..start.saturating_add(length).min(self.frames.end)).collect();

            let round = try_map(&batches, |lane, batch| {
                memory::catch(|| player.play(batch.clone(), &mut lock(&workers[lane])))
            })?;
            for parts in round.into_iter().flatten() {
                self.sinks.iter_mut().zip(parts).try_for_each(|(sink, part)| sink.receive_any(next, part))?;
                next += 1;
            }
        }
        // Workers tidy up before any sink says that its output is complete.
        drop(workers);
        self.sinks.iter_mut().try_for_each(|sink| sink.finish_any())?;
        Ok(Metrics {
            wall_ms: start.elapsed().as_secs_f64() * 1e3,
            lanes,
            frames: self.frames.len() as u64,
            ..Metrics::default()
        })
    }
}

/// What the threads share.
struct Player<'a> {
    capture: &'a Capture,
    first_number: u32,
    stop: &'a Stop,
}

impl Player<'_> {
    /// For each frame, a part from each worker.
    fn play(&self, batch: Range<u32>, workers: &mut [Worker<'_, AnyPart>]) -> Result<Vec<Vec<AnyPart>>> {
        let load = |number, spare| Shot::load_over(&self.capture.frame(number, self.first_number).path, spare);
        let mut before = (batch.start > self.first_number).then(|| load(batch.start - 1, None)).transpose()?;
        let mut spare = None;
        let mut parts = Vec::new();
        for number in batch.clone() {
            self.stop.check()?;
            let now = load(number, spare.take())?;
            let view = now.size().rect();
            let changed =
                before.as_ref().filter(|before| before.size() == now.size()).map(|before| now.differences_from(before));
            let recorded = self.capture.frame(number, self.first_number);
            let update = self.update(recorded, changed.as_ref(), view.size());
            let uncovered =
                changed.as_ref().filter(|_| recorded.sent.is_some()).map(|changed| without(changed, &update.present));
            let missed = uncovered.as_ref().map(|uncovered| without(uncovered, &self.capture.ignore));
            let captured = Captured {
                is_first: number == self.first_number,
                labels: &self.capture.labels,
                alpha: now.alpha.as_deref(),
                changed: changed.as_ref(),
                uncovered: uncovered.map_or(0, |uncovered| uncovered.count_in(view)),
                missed: missed.as_ref(),
            };
            let unseen = if number == batch.start { &[view][..] } else { &update.changed };
            let frame = Frame::captured(number, &now.color, &update, unseen, &captured);
            parts.push(workers.iter_mut().map(|worker| worker(&frame)).collect::<Result<_>>()?);
            spare = before.replace(now);
        }
        Ok(parts)
    }

    /// What was sent is presented, and the rects that have owners are drawn.
    fn update(&self, recorded: &CapturedFrame, changed: Option<&PixelMask>, view: Size) -> Update<'static> {
        let sent = recorded.sent.iter().flat_map(|sent| &sent.rects);
        let present: Vec<Rect> = sent.filter_map(|rect| rect.intersection(view.rect())).collect();
        let draw = recorded.owned().map(|owned| distinct_draws(owned, view)).unwrap_or_default();

        let screen = total_area(&present);
        let drawn = total_area(draw.iter().map(|draw| draw.rect));
        let refresh = screen >= view.area() && covers(&present, view);
        let mut fitted = present.clone();
        self.capture.display.fit(&mut fitted, view);
        let pixels = Pixels {
            drawn,
            presented: screen,
            blitted: drawn + screen,
            screen,
            changed: changed.map_or(view.area(), |changed| changed.count_in(view.rect())),
            ..Pixels::default()
        };
        let cost = self.capture.display.cost(&fitted);
        let counts =
            Counts { pixels, rects: present.len() as u64, cost, refreshes: refresh.into(), ..Counts::default() };
        Update {
            refresh,
            draw,
            present,
            changed: changed.map_or(vec![view.rect()], bands_around),
            counts,
            ..Update::default()
        }
    }
}

fn without(mask: &PixelMask, rects: &[Rect]) -> PixelMask {
    let view = mask.size().rect();
    let mut rest = mask.crop(view);
    rects.iter().filter_map(|rect| rect.intersection(view)).for_each(|rect| rest.remove(rect));
    rest
}

fn covers(rects: &[Rect], view: Size) -> bool {
    let mut covered = PixelMask::new(view);
    rects.iter().for_each(|&rect| covered.fill(rect));
    covered.count_in(view.rect()) == view.area()
}

fn bands_around(mask: &PixelMask) -> Vec<Rect> {
    let view = mask.size().rect();
    let band = |top: i32| Rect { top, bottom: (top + BAND_ROWS as i32).min(view.bottom), ..view };
    (0..view.bottom).step_by(BAND_ROWS).filter_map(|top| mask.hull_in(band(top))).collect()
}

/// Leaves out a rect that lies within a larger or earlier one of its label: a widget often invalidates itself twice.
fn distinct_draws(owned: &Rects, view: Size) -> Vec<Draw> {
    let clipped =
        owned.labelled().filter_map(|(rect, stamp)| Some(Draw { stamp, rect: rect.intersection(view.rect())? }));
    let mut seen = rustc_hash::FxHashSet::default();
    let draws: Vec<Draw> = clipped.filter(|draw| seen.insert((draw.stamp, draw.rect))).collect();
    let index = RectIndex::of(view, draws.iter().map(|draw| draw.rect));
    let is_distinct = |draw: &&Draw| {
        let mut is_within = false;
        // Whatever holds the rect holds its corner.
        index.overlapping(Rect::from_xywh(draw.rect.left, draw.rect.top, 1, 1), |other, _| {
            let other = draws[other];
            is_within |= other.stamp == draw.stamp && other.rect != draw.rect && other.rect.contains(draw.rect);
        });
        !is_within
    };
    draws.iter().filter(is_distinct).copied().collect()
}
