//! Works out from a capture's logs which rule and buffer its engine has.

use crate::{
    capture::{Capture, Rects},
    engine::{
        DisplayModel, Flusher,
        strategy::{self, Rule},
    },
    geometry::{Rect, Size},
};
use std::num::NonZeroU32;

/// The engine behind a capture.
#[derive(Clone, Copy)]
pub(super) struct RecordedEngine {
    /// The rule that turns what was invalidated into exactly what was sent, on every frame after the first.
    pub rule: Option<&'static dyn Rule>,
    pub buffer_rows: Option<NonZeroU32>,
}

impl RecordedEngine {
    pub fn of(capture: &Capture, view: Size) -> Self {
        let buffers = likely_buffers(capture, view);
        // The capture's display may be a what-if, with an alignment that the engine did not have.
        let displays = [&capture.display, &DisplayModel::default()];
        // Simpler rules also fit a capture in which little happens, and the real libraries are likelier.
        let libraries: [&dyn Rule; 2] = [&strategy::Lvgl, &strategy::Slint];
        for rule in libraries.into_iter().chain(strategy::RULES) {
            for buffer_rows in buffers {
                if displays.iter().any(|display| reproduces(capture, rule, &Flusher { view, display, buffer_rows })) {
                    return Self { rule: Some(rule), buffer_rows };
                }
            }
        }
        Self { rule: None, buffer_rows: buffers[0] }
    }
}

/// An engine with a partial buffer sends its first frame as strips that fill it. A rounder can make those a little
/// lower than the buffer, which the largest flush then gives away.
fn likely_buffers(capture: &Capture, view: Size) -> [Option<NonZeroU32>; 2] {
    let first_frame = capture.frames[0].sent.as_ref().map_or(&[][..], |sent| &sent.rects);
    let Some(rows) = strip_rows(first_frame, view) else { return [None; 2] };
    let flushes = capture.frames.iter().flat_map(|frame| &frame.sent).flat_map(|sent| &sent.rects);
    let largest = flushes.filter_map(|rect| rect.intersection(view.rect())).map(Rect::area).max().unwrap_or(0);
    [NonZeroU32::new(rows), NonZeroU32::new(largest.div_ceil(view.width.into()) as u32)]
}

/// The height of `rects`, if they are the view cut from the top into two or more strips.
fn strip_rows(rects: &[Rect], view: Size) -> Option<u32> {
    let rows = rects.first()?.size().height;
    let flusher = Flusher { view, display: &DisplayModel::default(), buffer_rows: NonZeroU32::new(rows) };
    (rects.len() > 1 && flusher.flushes(vec![view.rect()]) == rects).then_some(rows)
}

fn reproduces(capture: &Capture, rule: &dyn Rule, flusher: &Flusher) -> bool {
    let is_reproduced = |asked: &Rects, sent: &Rects| flusher.replay(rule, asked.rects.clone()) == sent.rects;
    let later_frames = &capture.frames[1..];
    !later_frames.is_empty()
        && later_frames.iter().all(|frame| {
            frame.asked.as_ref().zip(frame.sent.as_ref()).is_some_and(|(asked, sent)| is_reproduced(asked, sent))
        })
}
