//! What an Aseprite file holds, with its pixels still packed.

use super::{
    blend::LayerBlend,
    pixels::{ColorMode, ColorTable, PackedBytes},
};
use crate::{
    geometry::Size,
    import::timeline::{PivotKeys, TimelineTag},
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) struct AsepriteFile<'a> {
    pub size: Size,
    pub color_mode: ColorMode,
    /// The index that shows nothing, in an indexed file.
    pub transparent_index: u8,
    /// Whether each group is drawn on its own first, and then blended as one layer.
    pub composes_groups: bool,
    /// Bottom first, with each group before what it holds.
    pub layers: Vec<AsepriteLayer>,
    /// There is at least one.
    pub frames: Vec<AsepriteFrame<'a>>,
    pub tilesets: FxHashMap<u32, AsepriteTileset<'a>>,
    pub tags: Vec<TimelineTag>,
    pub pivots: PivotKeys,
}

pub(super) struct AsepriteLayer {
    pub name: String,
    pub kind: LayerKind,
    /// The place of its group.
    pub parent: Option<usize>,
    /// How many groups it is in.
    pub depth: usize,
    pub is_visible: bool,
    pub is_background: bool,
    pub blend: LayerBlend,
    pub opacity: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LayerKind {
    Image,
    Group,
    Tilemap {
        tileset: u32,
    },
    /// A picture to draw from, which is never exported.
    Reference,
}

pub(super) struct AsepriteFrame<'a> {
    pub milliseconds: u64,
    pub colors: Arc<ColorTable>,
    /// By rising layer, with at most one for each.
    pub cels: Vec<Cel<'a>>,
}

/// What one layer shows on one frame.
#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub layer: usize,
    pub position: [i32; 2],
    pub opacity: u8,
    /// How many layers later it is drawn.
    pub z_index: i32,
    /// In pixels, or for a tilemap in tiles.
    pub size: Size,
    pub bytes: PackedBytes<'a>,
    pub tile_masks: Option<TileMasks>,
}

/// Which bits of a tilemap's 32-bit entries say what.
#[derive(Clone, Copy)]
pub(super) struct TileMasks {
    pub id: u32,
    pub flip: [u32; 2],
    pub diagonal: u32,
}

pub(super) struct AsepriteTileset<'a> {
    pub tile: Size,
    pub count: u32,
    /// One tile under another, unless they are in another file.
    pub bytes: Option<PackedBytes<'a>>,
}
