use super::Side;
use crate::input::{Color, Named, OneOrMany, OpaqueColor, Whole, limits};
use serde::Deserialize;

type Gap = Whole<0, { limits::SIDE }>;

/// Numbered cells, from exactly one of "image", "images", "color" and "atlas".
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a sheet, which is an object")]
pub(crate) struct SheetSpec {
    /// One picture: a single cell, or with "cell" a grid numbered row by row from 0.
    pub image: Option<String>,
    /// Several pictures, a cell each.
    pub images: Option<Vec<String>>,
    /// One plain cell of this colour, which may have an alpha. Needs "size".
    pub color: Option<Color>,
    /// An Aseprite or TexturePacker JSON file.
    pub atlas: Option<String>,
    /// The width and height of a "color" cell.
    pub size: Option<[Side; 2]>,
    /// The width and height of each cell of the grid.
    pub cell: Option<[Side; 2]>,
    /// Pixels above and to the left of the grid. Default: 0.
    pub margin: Option<Gap>,
    /// Pixels between the cells of the grid. Default: 0.
    pub spacing: Option<Gap>,
    /// A colour to treat as transparent.
    pub color_key: Option<OpaqueColor>,
    /// Sequences of cells, by name.
    #[serde(default)]
    pub animations: Named<AnimationSpec>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
