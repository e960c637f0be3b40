//! Sheets and their animations.

use super::Side;
use crate::input::{
    Color, Named, OneOrMany, OpaqueColor, Real, Whole, inline_schema, limits, visit_plain_values, visited_by,
};
use image::RgbaImage;
use serde::{
    Deserialize,
    de::{MapAccess, Visitor, value::MapAccessDeserializer},
};
use std::{fmt, sync::Arc};

type Gap = Whole<0, { limits::SIDE }>;

/// Some sheets by name, or the path of a file of them.
pub(crate) enum SheetsSpec {
    Inline(Named<SheetSpec>),
    Path(String),
}

impl<'de> Visitor<'de> for SheetsSpec {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of sheets, or the path of a file of them")
    }

    visit_plain_values!(String, Self::Path, visit_str: &str);

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        Named::deserialize(MapAccessDeserializer::new(map)).map(Self::Inline)
    }
}

visited_by!([] SheetsSpec, Self::Path(String::new()));
inline_schema!([] SheetsSpec, |types| {"anyOf": [types.subschema_for::<Named<SheetSpec>>(), {"type": "string"}]});

/// A picture, which a file names and a program may hand over.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(crate) enum ImageRef {
    Path(String),
    Given(Arc<RgbaImage>),
}

impl From<String> for ImageRef {
    fn from(path: String) -> Self {
        Self::Path(path)
    }
}

inline_schema!([] ImageRef, |_| {"type": "string"});

/// Numbered cells or a font, from exactly one of "image", "images", "color", "atlas" and "font".
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a sheet, which is an object")]
pub(crate) struct SheetSpec {
    /// One picture: a single cell, or with "cell" a grid numbered row by row from 0.
    pub image: Option<ImageRef>,
    /// Several pictures, a cell each.
    pub images: Option<Vec<String>>,
    /// One plain cell of this colour, which may have an alpha. Needs "size".
    pub color: Option<Color>,
    /// An Aseprite file, an animated GIF or PNG, or the JSON of a packed sheet.
    pub atlas: Option<String>,
    /// The names of an Aseprite file's layers or groups to draw. Default: all that are visible.
    pub only: Option<Vec<String>>,
    /// A BMFont, BDF, TrueType or OpenType file.
    pub font: Option<String>,
    /// The width and height of a "color" cell; or the pixels to the em of a TrueType or OpenType font.
    pub size: Option<OneOrMany<Side, Real<{ limits::FONT_SIZE }>>>,
    /// Whether a TrueType or OpenType font has smooth edges. Default: true.
    pub antialias: Option<bool>,
    /// The width and height of each cell of the grid.
    pub cell: Option<[Side; 2]>,
    /// Pixels above and to the left of the grid. Default: 0.
    pub margin: Option<Gap>,
    /// Pixels between the cells of the grid. Default: 0.
    pub spacing: Option<Gap>,
    /// The character that each cell of the grid shows, in order, which makes the sheet a font.
    pub chars: Option<String>,
    /// Makes each cell a nine-slice with these margins: one for all sides, or [left, top, right, bottom].
    pub slice: Option<OneOrMany<Gap>>,
    /// A colour to treat as transparent.
    pub color_key: Option<OpaqueColor>,
    /// Sequences of cells, by name.
    #[serde(default)]
    pub animations: Named<AnimationSpec>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an animation, which is an object with \"cells\"")]
pub(crate) struct AnimationSpec {
    /// The cells to show in turn.
    pub cells: Vec<super::CellRef>,
    /// Frames for each cell: one number, or a list as long as "cells". Default: 1.
    pub hold: Option<OneOrMany<Whole<1, { u32::MAX as i64 }>>>,
    /// What follows the last cell. Default: loop.
    #[serde(default)]
    pub repeat: AnimationRepeat,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum AnimationRepeat {
    /// Start again.
    #[default]
    Loop,
    /// Stay on the last cell.
    Once,
    /// Play back and forth, showing each end once.
    Pingpong,
}
