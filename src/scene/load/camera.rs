//! Checks the scene's `camera`.

use super::tracks;
use crate::{
    Result,
    geometry::{Point, round},
    input::{At, Cause, Locate},
    scene::{
        camera::{Camera, Follow},
        format::{BoundsSpec, CameraSpec},
        scenery::{Layout, Scenery},
        sprites::{SpriteNumber, Sprites},
    },
};
use std::ops::Range;

pub(super) fn load_camera(
    spec: CameraSpec,
    followed: Option<SpriteNumber>,
    sprites: &Sprites,
    backdrop: &[Scenery],
    at: At,
) -> Result<Camera> {
    let tracks = [tracks::or_zero(spec.x, at.key("x"))?, tracks::or_zero(spec.y, at.key("y"))?];
    let Some(sprite) = followed else {
        at.key("bounds").ensure(spec.bounds.is_none(), "\"bounds\" goes with \"follow\"")?;
        return Ok(Camera { follow: None, tracks, moves: Vec::new() });
    };
    let presence = sprites.presence(sprite);
    at.key("follow").ensure(!presence.is_empty(), "this sprite is there on no frame")?;
    let bounds = spec.bounds.map(|spec| bounds(&spec, backdrop)).transpose().at(at.key("bounds"))?;
    let follow = Follow { sprite, presence, bounds: bounds.unwrap_or_default() };
    Ok(Camera { follow: Some(follow), tracks, moves: Vec::new() })
}

fn bounds(spec: &BoundsSpec, backdrop: &[Scenery]) -> Result<[Option<Range<i64>>; 2], Cause> {
    if let BoundsSpec::Rect(rect) = spec {
        let [x, y, width, height] = rect.map(|part| round(part.0));
        Cause::unless(width > 0 && height > 0, "the width and the height must be above 0")?;
        return Ok([Some(x..x + width), Some(y..y + height)]);
    }
    let spans: Vec<_> = backdrop.iter().map(spans).collect();
    let hull = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
    let bounds = [0, 1].map(|axis| spans.iter().filter_map(|spans| spans[axis].clone()).reduce(hull));
    let cause = "the backdrop has no edges: it needs tiles that do not repeat or drift, with a parallax of 1";
    Cause::unless(bounds != [None, None], cause)?;
    Ok(bounds)
}

/// The stretch of the plane that a grid covers, along each axis on which it has edges that stay put.
fn spans(scenery: &Scenery) -> [Option<Range<i64>>; 2] {
    let (Layout::Grid(grid), None) = (&scenery.layout, &scenery.motion.offset) else { return [None, None] };
    let Some(corners) = grid.corners() else { return [None, None] };
    let [min, max] = corners.map(|corner| corner + scenery.offset).map(|Point { x, y }| [x, y]);
    [0, 1].map(|axis| (scenery.parallax[axis] == 1.0 && !grid.lattice.repeat[axis]).then(|| min[axis]..max[axis]))
}
