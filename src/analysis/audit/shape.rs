//! Rects that were probably not meant as they were written.

use crate::{
    capture::Capture,
    geometry::{Rect, Size},
};
use serde::Serialize;

/// What is odd about the rects that a capture sent.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Shape {
    /// Those that reach out of the view, if any do.
    pub overhanging: Option<OddRects>,
    /// Whether some overhang, and all would fit if they were `x1, y1, x2, y2`.
    pub look_like_corners: bool,
    /// Those that the display would have to grow, if it would any.
    pub misaligned: Option<OddRects>,
}

/// How many rects are odd in one way, and the first of them.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct OddRects {
    /// How many.
    pub count: u64,
    /// The frame of the first.
    pub frame: u64,
    /// The first, as it was written.
    pub rect: Rect,
}

impl Shape {
    pub(super) fn of(capture: &Capture, size: Size) -> Self {
        let view = size.rect();
        let sent = || {
            let frames = capture.frames.iter().filter_map(|frame| Some((frame.number, frame.sent.as_ref()?)));
            frames.flat_map(|(frame, sent)| sent.rects.iter().map(move |&rect| (frame, rect)))
        };
        let those = |is_odd: &dyn Fn(Rect) -> bool| {
            let mut odd = sent().filter(|&(_, rect)| !rect.is_empty() && is_odd(rect));
            odd.next().map(|(frame, rect)| OddRects { count: 1 + odd.count() as u64, frame, rect })
        };
        let overhanging = those(&|rect| !view.contains(rect));
        let fits_as_corners = |rect: Rect| {
            let corners = Rect { right: rect.width(), bottom: rect.height(), ..rect };
            corners.width() >= 0 && corners.height() >= 0 && view.contains(corners)
        };
        Self {
            overhanging,
            look_like_corners: overhanging.is_some() && sent().all(|(_, rect)| fits_as_corners(rect)),
            misaligned: those(&|rect| {
                rect.intersection(view).is_some_and(|rect| capture.display.aligned(rect, size) != rect)
            }),
        }
    }
}
