//! From the values of a sprite on one frame to its stamp.

use crate::{
    engine::Stamp,
    geometry::{Point, Rect, round},
    pipeline::Moment,
    raster::{Cell, Placement, Transform},
};

/// The point of a layer with this parallax that lies at the view's top-left.
pub(crate) fn scroll(camera: Point, parallax: [f64; 2]) -> Point {
    Point::new(round(camera.x as f64 * parallax[0]), round(camera.y as f64 * parallax[1]))
}

pub(crate) fn opacity_byte(opacity: f64) -> u8 {
    round(opacity.clamp(0.0, 1.0) * 255.0) as u8
}

/// The cause, if a scale is too large to sample.
pub(crate) fn check_scale(scale: f64) -> Result<(), String> {
    if scale.abs() <= Transform::MAX_SCALE {
        return Ok(());
    }
    Err(format!("a scale of {scale} is over the limit of {}", Transform::MAX_SCALE))
}

/// A sprite on one frame.
pub(crate) struct Pose<'art> {
    pub cell: &'art Cell,
    pub position: Point,
    /// Moves it without changing its place in the order.
    pub offset: Point,
    pub z: f64,
    pub transform: Transform,
}

/// How a sprite layer places and orders its sprites.
#[derive(Clone, Copy)]
pub(crate) struct LayerStyle {
    /// Its place among the scene's layers.
    pub layer: u32,
    pub parallax: [f64; 2],
    pub sorts_by_y: bool,
}

/// A sprite layer on one frame.
pub(crate) struct Stamper {
    style: LayerStyle,
    scroll: Point,
    view: Rect,
}

impl Stamper {
    pub fn new(style: LayerStyle, moment: Moment) -> Self {
        Self { style, scroll: scroll(moment.camera, style.parallax), view: moment.view }
    }

    #[inline]
    pub fn stamp<'art>(&self, id: u64, pose: &Pose<'art>) -> Option<Stamp<'art>> {
        let placed = Placement::new(pose.cell, pose.position + pose.offset - self.scroll, &pose.transform, self.view)?;
        let row = if self.style.sorts_by_y { pose.position.y } else { 0 };
        Some(Stamp { z: pose.z, row, ..Stamp::new(id, self.style.layer, placed) })
    }
}
