//! A sprite on one frame, whichever kind it is.

use super::{Font, Properties, Sheet, SpriteNumber, TextStyle, nine_slice, text::TextLayout};
use crate::{
    geometry::{Point, round},
    input::Cause,
    raster::Transform,
};
use std::sync::Arc;

/// What a sprite is made of and where it belongs, which no track changes.
pub(crate) struct SpriteSetup {
    pub art: Art,
    pub anchor: Option<Anchor>,
    /// Among the sprite layers. Only a child has none, and it is then on its parent's.
    pub layer: Option<u32>,
    pub parent: Option<SpriteNumber>,
}

pub(crate) enum Art {
    /// It only carries children, or leads the camera.
    Nothing,
    Cells(Arc<Sheet>),
    Text(TextStyle),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    Point([i32; 2]),
    /// Each cell's own.
    Pivot,
}

#[derive(Clone, Copy)]
pub(crate) struct Pose<'art> {
    pub sprite: SpriteNumber,
    pub setup: &'art SpriteSetup,
    pub cell: u32,
    pub text: &'art str,
    pub properties: Properties,
}

impl Pose<'_> {
    /// Where its anchor stands for sorting and for the camera.
    #[inline]
    pub fn position(&self) -> Point {
        Point::new(round(self.properties.x), round(self.properties.y))
    }

    /// From there to where its anchor is drawn.
    #[inline]
    pub fn offset(&self) -> Point {
        Point::new(round(self.properties.offset_x), round(self.properties.offset_y))
    }

    #[inline]
    pub fn anchor(&self) -> Option<[i32; 2]> {
        match (self.setup.anchor?, &self.setup.art) {
            (Anchor::Point(point), _) => Some(point),
            (Anchor::Pivot, Art::Cells(sheet)) => sheet.pivot(self.cell),
            (Anchor::Pivot, _) => None,
        }
    }

    /// The width and height of the box that a flip without an anchor mirrors in place.
    pub(super) fn extent(&self, fonts: &[Font]) -> [i32; 2] {
        match &self.setup.art {
            Art::Nothing => [0; 2],
            Art::Cells(sheet) if sheet.nine_slices.is_empty() => {
                let rect = sheet.cells[self.cell as usize].size().rect();
                [rect.width(), rect.height()]
            }
            Art::Cells(sheet) => nine_slice::extent(sheet.cells[self.cell as usize].size(), &self.properties),
            Art::Text(style) => {
                let mut layout = TextLayout::default();
                layout.set(self.text, self.properties.number, &fonts[style.font as usize], style);
                layout.extent
            }
        }
    }
}

/// The point of a layer with this parallax that lies at the view's top-left.
pub(crate) fn scroll(camera: Point, parallax: [f64; 2]) -> Point {
    Point::new(round(camera.x as f64 * parallax[0]), round(camera.y as f64 * parallax[1]))
}

#[inline]
pub(crate) fn opacity_byte(opacity: f64) -> u8 {
    round(opacity.clamp(0.0, 1.0) * 255.0) as u8
}

/// Fails if a scale is too large to sample.
pub(crate) fn check_scale(scale: f64) -> Result<(), Cause> {
    let limit = Transform::MAX_SCALE;
    Cause::unless(scale.abs() <= limit, format_args!("a scale of {scale} is over the limit of {limit}"))
}
