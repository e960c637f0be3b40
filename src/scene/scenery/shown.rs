//! Finds the figures of some scenery that a camera can ever show, and which parts of them.

use super::{Figure, Scenery};
use crate::{
    geometry::{Point, Rect, Size},
    input::limits,
    scene::sprites::scroll,
};

/// Going through more sites than this would take longer than a short run.
const MOST_SITES: u64 = 1 << 17;

impl Scenery {
    /// Each such figure, with a box round what is shown of it, from its site's corner. The `cameras` are the least and
    /// the greatest place of the view's top-left, if those are known.
    pub fn shown(&self, cameras: Option<[Point; 2]>, view: Size) -> Vec<(&Figure, Rect)> {
        let Some((scroll, seen)) = cameras.and_then(|cameras| self.seen_from(cameras, view)) else {
            return self.tiles.figures().map(|figure| (figure, figure.reach)).collect();
        };
        let mut by_tile = vec![None::<Rect>; self.tiles.len()];
        self.on(0).visit(scroll, seen, |site, tile| {
            if let Some(part) =
                self.tiles.reach(tile).clip(seen.origin() - site.corner, seen.far_corner() - site.corner)
            {
                take_in(&mut by_tile[tile as usize], part);
            }
        });
        // A tile that changes stands for tiles with lower numbers.
        let mut figures = Vec::new();
        for tile in (0..by_tile.len()).rev() {
            let Some(part) = by_tile[tile] else { continue };
            figures.extend(self.tiles.still(tile as u32).map(|figure| (figure, part)));
            for other in self.tiles.stood_for(tile as u32) {
                take_in(&mut by_tile[other as usize], part);
            }
        }
        figures
    }

    /// A scroll and one large view that take in all the views, unless that is too large or the scenery drifts.
    fn seen_from(&self, cameras: [Point; 2], view: Size) -> Option<(Point, Rect)> {
        let [from, to] = cameras.map(|camera| scroll(camera, self.parallax));
        let side = |from: i64, to: i64, side: u32| {
            Some(from.abs_diff(to) + u64::from(side)).filter(|&side| side <= limits::SIDE as u64)
        };
        let size = Size::new(side(from.x, to.x, view.width)? as u32, side(from.y, to.y, view.height)? as u32);
        let is_searchable = self.motion.offset.is_none() && self.crowd(size) <= MOST_SITES;
        is_searchable.then_some((from.min_each(to), size.rect()))
    }
}

fn take_in(hull: &mut Option<Rect>, part: Rect) {
    *hull = Some(hull.map_or(part, |hull| hull.hull(part)));
}
