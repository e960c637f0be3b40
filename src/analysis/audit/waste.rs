//! Who asks for pixels that do not change, and where.
//!
//! Two widgets may share a label, and one widget's rect may vary a little from frame to frame. So waste is first summed
//! for each distinct rect of a label, and at the end those that mostly coincide are taken for one place.

use crate::{
    capture::Rects,
    engine::Update,
    geometry::{Rect, RectIndex, Size},
    raster::PixelMask,
};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::{cmp::Reverse, ops::AddAssign};

/// The rects of one label in one place, over a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Waste {
    /// Unless they have none.
    pub label: Option<String>,
    /// The smallest rect around them.
    pub place: Rect,
    /// How many there were.
    pub rects: u64,
    /// How many held no pixel that changed.
    pub idle_rects: u64,
    /// Their summed area.
    pub pixels: u64,
    /// The pixels of that which did not change.
    pub wasted: u64,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    rects: u64,
    idle_rects: u64,
    pixels: u64,
    wasted: u64,
}

impl AddAssign for Sum {
    fn add_assign(&mut self, other: Self) {
        self.rects += other.rects;
        self.idle_rects += other.idle_rects;
        self.pixels += other.pixels;
        self.wasted += other.wasted;
    }
}

/// The number of a label, and one of its rects.
type Owned = (usize, Rect);

pub(crate) struct FrameWaste {
    pub sent_rects: u64,
    /// Those of them that held no pixel that changed.
    pub idle_rects: u64,
    owned: Vec<(Owned, Sum)>,
}

impl FrameWaste {
    pub fn of(update: &Update, changed: &PixelMask) -> Self {
        let sum = |rect: Rect| {
            let useful = changed.count_in(rect);
            Sum { rects: 1, idle_rects: (useful == 0).into(), pixels: rect.area(), wasted: rect.area() - useful }
        };
        Self {
            sent_rects: update.present.len() as u64,
            idle_rects: update.present.iter().map(|&rect| sum(rect).idle_rects).sum(),
            owned: update.draw.iter().map(|draw| ((draw.stamp, draw.rect), sum(draw.rect))).collect(),
        }
    }
}

#[derive(Default)]
pub(crate) struct WasteSums(FxHashMap<Owned, Sum>);

impl WasteSums {
    pub fn add(&mut self, frame: FrameWaste) {
        frame.owned.into_iter().for_each(|(owned, sum)| *self.0.entry(owned).or_default() += sum);
    }

    /// The places that waste any pixels, the worst first.
    pub fn by_place(self, labels: &[String], view: Size) -> Vec<Waste> {
        let mut sums: Vec<(Owned, Sum)> = self.0.into_iter().collect();
        sums.sort_unstable_by_key(|&((label, rect), sum)| (label, Reverse(sum.wasted), <[i32; 4]>::from(rect)));
        let mut places = Vec::new();
        for of_label in sums.chunk_by(|a, b| a.0.0 == b.0.0) {
            let label = of_label[0].0.0;
            let waste = |(place, Sum { rects, idle_rects, pixels, wasted })| {
                let label = (label != Rects::UNLABELLED).then(|| labels[label].clone());
                Waste { label, place, rects, idle_rects, pixels, wasted }
            };
            places.extend(gather(of_label, view).into_iter().map(waste).filter(|place| place.wasted > 0));
        }
        places.sort_by_key(|place| Reverse(place.wasted));
        places
    }
}

/// Each rect starts a place, unless it shares half its area with the first rect of one, and half of that one's.
fn gather(sums: &[(Owned, Sum)], view: Size) -> Vec<(Rect, Sum)> {
    let mut index = RectIndex::sized_for(view, sums.iter().map(|&((_, rect), _)| rect));
    let mut firsts: Vec<Rect> = Vec::new();
    let mut places: Vec<(Rect, Sum)> = Vec::new();
    for &((_, rect), sum) in sums {
        let mut fitting = None;
        index.overlapping(rect, |place, common| {
            if 2 * common.area() >= rect.area().max(firsts[place].area()) {
                fitting = fitting.max(Some(Reverse(place)));
            }
        });
        if let Some(Reverse(place)) = fitting {
            places[place].0 = places[place].0.hull(rect);
            places[place].1 += sum;
        } else {
            index.insert(places.len(), rect);
            firsts.push(rect);
            places.push((rect, sum));
        }
    }
    places
}
