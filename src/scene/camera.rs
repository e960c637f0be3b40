//! Where the view stands on each frame.

use super::{
    Track,
    sprites::{SpriteNumber, Sprites},
};
use crate::geometry::{Point, Size, round};
use std::ops::Range;

pub(crate) struct Camera {
    pub follow: Option<Follow>,
    /// Its own x and y, which are added last.
    pub tracks: [Track<f64>; 2],
    /// From the trace: by rising frame, places that hold until the next and override all else.
    pub moves: Vec<(u32, Point)>,
}

pub(crate) struct Follow {
    pub sprite: SpriteNumber,
    /// The stretches of frames on which the sprite is there. There is at least one.
    pub presence: Vec<Range<u32>>,
    /// Along x and y, what the view stays within.
    pub bounds: [Option<Range<i64>>; 2],
}

impl Camera {
    pub fn fixed(place: Point) -> Self {
        Self { follow: None, tracks: [place.x, place.y].map(|edge| Track::Constant(edge as f64)), moves: Vec::new() }
    }

    /// The view's top-left in the plane.
    pub fn on(&self, frame: u32, view: Size, sprites: &Sprites) -> Point {
        if let [.., (_, place)] = self.moves[..self.moves.partition_point(|&(from, _)| from <= frame)] {
            return place;
        }
        let followed = self.follow.as_ref().map(|follow| follow.on(frame, view, sprites)).unwrap_or_default();
        let [x, y] = self.tracks.each_ref().map(|track| round(track.mixed(frame, 0)));
        followed + Point::new(x, y)
    }
}

impl Follow {
    fn on(&self, frame: u32, view: Size, sprites: &Sprites) -> Point {
        // While the sprite is absent, the view waits where it was last, or else where it will first be.
        let stretch = &self.presence[self.presence.partition_point(|stretch| stretch.start <= frame).saturating_sub(1)];
        let target = sprites.position(self.sprite, frame.clamp(stretch.start, stretch.end - 1)).unwrap_or_default();
        Point::new(edge(target.x, view.width, &self.bounds[0]), edge(target.y, view.height, &self.bounds[1]))
    }
}

/// Where a view that is `side` long begins. Bounds that are shorter than it lie in its middle.
fn edge(target: i64, side: u32, bounds: &Option<Range<i64>>) -> i64 {
    let side = i64::from(side);
    let centred = target - side / 2;
    let Some(bounds) = bounds else { return centred };
    match bounds.end - bounds.start - side {
        slack @ 0.. => centred.clamp(bounds.start, bounds.start + slack),
        shortfall => bounds.start + shortfall.div_euclid(2),
    }
}
