//! A sheet of a scene that a program builds.

use super::sides;
use crate::{
    geometry::Size,
    input::{Color, OneOrMany, Whole, limits},
    scene::format::{AnimationRepeat, AnimationSpec, CellRef, ImageRef, SheetSpec},
};
use image::RgbaImage;
use std::{fmt, num::NonZeroU32, sync::Arc};

/// Numbered cells for a [`SceneBuilder`](super::SceneBuilder).
#[must_use]
pub struct SheetBuilder(pub(super) SheetSpec);

impl SheetBuilder {
    /// One cell that shows the whole picture.
    pub fn image(image: impl Into<Arc<RgbaImage>>) -> Self {
        Self(SheetSpec { image: Some(ImageRef::Given(image.into())), ..SheetSpec::default() })
    }

    /// The picture cut into cells of this size, numbered row by row from 0.
    pub fn grid(image: impl Into<Arc<RgbaImage>>, cell: Size) -> Self {
        Self(SheetSpec { cell: Some(sides(cell)), ..Self::image(image).0 })
    }

    /// One plain cell, whose colour is red, green, blue and alpha.
    pub fn color(size: Size, color: [u8; 4]) -> Self {
        let size = Some(OneOrMany::Many(sides(size).into()));
        Self(SheetSpec { color: Some(Color(color)), size, ..SheetSpec::default() })
    }

    /// Makes a grid a font, with the character that each cell shows.
    pub fn chars(mut self, characters: impl Into<String>) -> Self {
        self.0.chars = Some(characters.into());
        self
    }

    /// Makes each cell a nine-slice with these margins: left, top, right and bottom.
    pub fn slice(mut self, margins: [u32; 4]) -> Self {
        // No cell is larger than this, so loading refuses it as it would the margin itself.
        self.0.slice = Some(OneOrMany::Many(margins.map(|margin| Whole(limits::SIDE.min(margin.into()))).into()));
        self
    }

    /// Adds an animation that loops through `cells`, showing each for `hold` frames.
    pub fn animation(
        mut self,
        name: impl Into<String>,
        cells: impl IntoIterator<Item = u32>,
        hold: NonZeroU32,
    ) -> Self {
        let animation = AnimationSpec {
            cells: cells.into_iter().map(CellRef::Number).collect(),
            hold: Some(OneOrMany::One(Whole(hold.get().into()))),
            repeat: AnimationRepeat::Loop,
        };
        self.0.animations.0.push((name.into(), animation));
        self
    }
}

impl fmt::Debug for SheetBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SheetBuilder").finish_non_exhaustive()
    }
}
