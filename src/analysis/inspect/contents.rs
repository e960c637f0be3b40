//! What a file holds, as plain data and as text.

use crate::{
    geometry::Size,
    text::{legible, legible_path},
};
use serde::Serialize;
use std::{fmt, path::PathBuf};

/// What a scene, sheet, atlas, font or map holds. It can be printed, serialised, or drawn as a contact sheet.
#[derive(Debug, Default, Serialize)]
pub struct Contents {
    pub(super) kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) size: Option<Size>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) frames: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fps: Option<f64>,
    /// Those of a file that is one sheet.
    #[serde(flatten)]
    pub(super) own: SheetContents,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) sheets: Vec<SheetContents>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) layers: Vec<LayerEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) levels: Vec<LevelContents>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) sprites: Vec<String>,
    /// The file itself comes first.
    #[serde(skip)]
    pub(super) inputs: Vec<PathBuf>,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct SheetContents {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<CellEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<AnimationEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_height: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub characters: Option<String>,
    #[serde(skip)]
    pub thumbnails: Vec<super::contact_sheet::Thumbnail>,
}

#[derive(Debug, Serialize)]
pub(super) struct CellEntry {
    pub number: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub size: Size,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pivot: Option<[i32; 2]>,
}

#[derive(Debug, Serialize)]
pub(super) struct AnimationEntry {
    pub name: String,
    #[serde(flatten)]
    pub playing: Playing,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Playing {
    /// One round, in which each cell is held for so many of `unit`.
    Steps {
        cells: Vec<u32>,
        holds: Vec<u64>,
        unit: &'static str,
        loops: bool,
    },
    Refused {
        error: String,
    },
}

#[derive(Debug, Serialize)]
pub(super) struct LayerEntry {
    pub name: Option<String>,
    pub shows: String,
}

#[derive(Debug, Serialize)]
pub(super) struct LevelContents {
    pub name: String,
    pub size: Size,
    pub layers: Vec<LayerEntry>,
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", legible_path(&self.inputs[0]), self.kind)?;
        self.size.iter().try_for_each(|size| write!(f, ", {size}"))?;
        if let Some((frames, fps)) = self.frames.zip(self.fps) {
            write!(f, ", {} at {fps} fps", counted(frames as usize, "frame"))?;
        }
        write!(f, "{}", self.own)?;
        for sheet in &self.sheets {
            write!(f, "\n\nsheet {}{sheet}", legible(sheet.name.as_deref().unwrap_or_default()))?;
        }
        if !self.layers.is_empty() {
            f.write_str("\n\nlayers, bottom first")?;
            write_layers(f, &self.layers)?;
        }
        for level in &self.levels {
            write!(f, "\n\nlevel {}, {}", legible(&level.name), level.size)?;
            write_layers(f, &level.layers)?;
        }
        if !self.sprites.is_empty() {
            write!(f, "\n\n{}", counted(self.sprites.len(), "sprite"))?;
            write_wrapped(f, self.sprites.iter().map(legible), ", ")?;
        }
        Ok(())
    }
}

impl fmt::Display for SheetContents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Cells that differ only in their numbers share a line.
        let are_alike = |a: &CellEntry, b: &CellEntry| (&a.name, a.size, a.pivot) == (&b.name, b.size, b.pivot);
        for alike in self.cells.chunk_by(are_alike) {
            let CellEntry { number, name, size, pivot } = &alike[0];
            match alike {
                [_, .., last] => write!(f, "\n  cells {number} to {}: {size}", last.number)?,
                _ => write!(f, "\n  cell {number}: {size}")?,
            }
            pivot.iter().try_for_each(|pivot| write!(f, ", pivot {pivot:?}"))?;
            name.iter().try_for_each(|name| write!(f, ", {name:?}"))?;
        }
        for AnimationEntry { name, playing } in &self.animations {
            write!(f, "\n  animation {name:?}: ")?;
            match playing {
                Playing::Refused { error } => f.write_str(&legible(error))?,
                Playing::Steps { cells, holds, unit, loops } => {
                    let ending = if *loops { "loops" } else { "stops" };
                    write!(f, "cells {cells:?}, {} {unit}, {ending}", holds.iter().sum::<u64>())?;
                }
            }
        }
        if let Some((characters, line_height)) = self.characters.as_ref().zip(self.line_height) {
            write!(f, "\n  {}, in lines {line_height} high", counted(characters.chars().count(), "character"))?;
            write_wrapped(f, characters.chars().map(legible), "")?;
        }
        Ok(())
    }
}

fn write_layers(f: &mut fmt::Formatter<'_>, layers: &[LayerEntry]) -> fmt::Result {
    layers.iter().try_for_each(|LayerEntry { name, shows }| match name {
        Some(name) => write!(f, "\n  {name:?}: {}", legible(shows)),
        None => write!(f, "\n  {}", legible(shows)),
    })
}

/// Writes indented lines of items.
fn write_wrapped(f: &mut fmt::Formatter<'_>, items: impl Iterator<Item = String>, separator: &str) -> fmt::Result {
    const COLUMNS: usize = 76;
    let mut column = None;
    for item in items {
        let width = item.chars().count() + separator.len();
        match column {
            Some(column) if column + width <= COLUMNS => write!(f, "{separator}{item}")?,
            Some(_) => write!(f, "{}\n  {item}", separator.trim_end())?,
            None => write!(f, "\n  {item}")?,
        }
        column = Some(column.filter(|column| column + width <= COLUMNS).unwrap_or(0) + width);
    }
    Ok(())
}
