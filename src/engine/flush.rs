//! From the rects that a strategy chose to those that the display is sent.

use super::{DisplayModel, strategy::Rule};
use crate::geometry::{MAX_RECTS, Rect, Size};
use std::num::NonZeroU32;

/// What stands between a strategy and the screen: the display's alignment, and the size of a partial buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flusher<'a> {
    pub view: Size,
    pub display: &'a DisplayModel,
    pub buffer_rows: Option<NonZeroU32>,
}

impl Flusher<'_> {
    /// Cuts each rect to the view, aligns it, and splits it from the top into strips that fit the buffer.
    /// If that would make more than [`MAX_RECTS`], the rect around them all is split instead.
    pub fn flushes(&self, mut rects: Vec<Rect>) -> Vec<Rect> {
        self.display.fit(&mut rects, self.view);
        let Some(rows) = self.buffer_rows else { return rects };
        let capacity = u64::from(rows.get()) * u64::from(self.view.width);
        let strip_count = |&rect: &Rect| rect.size().height.div_ceil(self.strip_height(rect, capacity) as u32) as usize;
        if rects.iter().map(strip_count).sum::<usize>() > MAX_RECTS {
            rects = rects.into_iter().reduce(Rect::hull).into_iter().collect();
        }
        rects.into_iter().flat_map(|rect| strips(rect, self.strip_height(rect, capacity))).collect()
    }

    /// What is sent when an engine with this `rule` has these rects invalidated, in order.
    pub fn replay(&self, rule: &dyn Rule, mut invalidated: Vec<Rect>) -> Vec<Rect> {
        self.display.fit(&mut invalidated, self.view);
        self.flushes(rule.combine(invalidated, self.view, self.display))
    }

    /// A narrow rect gets more rows out of the buffer than a wide one. A strip is never lower than the alignment.
    fn strip_height(&self, rect: Rect, capacity: u64) -> i32 {
        if rect.area() <= capacity {
            return rect.height();
        }
        let step = self.display.unit(self.view).height as i32;
        let rows_that_fit = (capacity / rect.width() as u64) as i32;
        (rows_that_fit / step * step).max(step)
    }
}

fn strips(rect: Rect, height: i32) -> impl Iterator<Item = Rect> {
    let tops = (rect.top..rect.bottom).step_by(height as usize);
    tops.map(move |top| Rect { top, bottom: rect.bottom.min(top + height), ..rect })
}
