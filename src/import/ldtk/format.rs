//! The parts of an LDtk project that have a say in the picture. Keys that start with `__` are those that LDtk works
//! out for readers such as this one.

use crate::input::{OpaqueColor, Real, Whole, limits};
use serde::Deserialize;
use serde_json::value::RawValue;

type Coordinate = Whole<{ -limits::MAP_COORDINATE }, { limits::MAP_COORDINATE }>;
type Uid = Whole<{ i32::MIN as i64 }, { i32::MAX as i64 }>;
type Length = Whole<1, { limits::MAP_COORDINATE }>;
type LevelSide = Whole<1, { limits::SIDE }>;
type TileGap = Whole<0, { limits::SIDE }>;
type LevelNumber = Real<{ limits::MAP_COORDINATE }>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an LDtk project, which is an object")]
pub(super) struct ProjectSpec<'a> {
    pub defs: Definitions,
    pub default_level_bg_color: Option<OpaqueColor>,
    #[serde(borrow, default)]
    pub levels: Vec<&'a RawValue>,
    /// Takes the place of `levels` in a project of several worlds.
    #[serde(borrow, default)]
    pub worlds: Vec<WorldSpec<'a>>,
}

#[derive(Deserialize)]
pub(super) struct WorldSpec<'a> {
    pub identifier: String,
    #[serde(borrow)]
    pub levels: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    #[serde(default)]
    pub layers: Vec<LayerDefinition>,
    #[serde(default)]
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct LayerDefinition {
    pub uid: Uid,
    /// 0 moves with the level, and 1 with the camera.
    pub parallax_factor_x: Real<{ limits::PARALLAX - 1 }>,
    pub parallax_factor_y: Real<{ limits::PARALLAX - 1 }>,
    pub tile_pivot_x: Real<1>,
    pub tile_pivot_y: Real<1>,
    /// Older files give a layer's tileset only here.
    pub tileset_def_uid: Option<Uid>,
    pub auto_tileset_def_uid: Option<Uid>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TilesetDefinition {
    pub uid: Uid,
    /// The editor's own icons have none.
    pub rel_path: Option<String>,
    pub tile_grid_size: LevelSide,
    #[serde(default)]
    pub spacing: TileGap,
    #[serde(default)]
    pub padding: TileGap,
}

/// Enough of a level to list it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a level, which is an object")]
pub(super) struct LevelHeading {
    pub identifier: String,
    pub external_rel_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a level, which is an object")]
pub(super) struct LevelSpec {
    pub px_wid: Length,
    pub px_hei: Length,
    #[serde(rename = "__bgColor")]
    pub bg_color: Option<OpaqueColor>,
    pub bg_rel_path: Option<String>,
    /// How the background image is fitted.
    pub bg_pos: Option<String>,
    pub bg_pivot_x: Option<Real<1>>,
    pub bg_pivot_y: Option<Real<1>>,
    #[serde(rename = "__bgPos")]
    pub bg_placement: Option<BackgroundPlacement>,
    /// Top first.
    pub layer_instances: Vec<LayerInstance>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BackgroundPlacement {
    pub top_left_px: [LevelNumber; 2],
    pub scale: [LevelNumber; 2],
    /// Left, top, width and height, in the image.
    pub crop_rect: [LevelNumber; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a layer, which is an object")]
pub(super) struct LayerInstance {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__gridSize")]
    pub grid_size: LevelSide,
    #[serde(rename = "__opacity")]
    pub opacity: Option<LevelNumber>,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub offset_x: Coordinate,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub offset_y: Coordinate,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset_uid: Option<Uid>,
    pub layer_def_uid: Option<Uid>,
    pub visible: Option<bool>,
    /// Both bottom first.
    #[serde(default)]
    pub grid_tiles: Vec<TileSpec>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<TileSpec>,
}

#[derive(Deserialize)]
#[serde(expecting = "a tile, which is an object")]
pub(super) struct TileSpec {
    /// In the layer, before its offset.
    pub px: [Coordinate; 2],
    /// In the tileset's image.
    pub src: [Coordinate; 2],
    /// 1 flips x, and 2 flips y.
    #[serde(rename = "f", default)]
    pub flips: Whole<0, 3>,
    #[serde(rename = "a")]
    pub alpha: Option<LevelNumber>,
}
