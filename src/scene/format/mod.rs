//! The scene file as it is written. The doc comments here are also the descriptions in the JSON Schema.

mod camera;
mod keep;
mod offset;
mod run;
mod scenery;
#[cfg(feature = "schema")]
mod schema;
mod sheet;
mod sprite;
mod track;
mod words;
mod written;

pub(super) use camera::{BoundsSpec, CameraSpec};
pub use keep::parse_kept_frames;
pub(super) use offset::OffsetSpec;
pub(crate) use run::{BudgetSpec, DeadlineSpec, DisplayChoice, DisplaySpec, EngineSpec, LimitsSpec};
pub(super) use scenery::{LayerSpec, TileRef};
#[cfg(feature = "schema")]
pub use schema::schema;
pub(super) use sheet::{AnimationRepeat, AnimationSpec, ImageRef, SheetSpec, SheetsSpec};
pub(super) use sprite::{SpriteKey, SpriteSpec, SpriteValue};
pub(super) use track::TrackSpec;
pub(super) use words::{AnimationRef, CellRef, TracedCell};
pub(super) use written::{Writable, Written};

use crate::{
    geometry::Size,
    input::{Fps, OneOrMany, OpaqueColor, Real, Whole, limits},
};
use serde::Deserialize;
use serde_json::value::RawValue;

/// The newest version of the format.
pub(super) const VERSION: i64 = 1;

pub(super) type Side = Whole<1, { limits::SIDE }>;
pub(super) type FrameNumber = Whole<0, { u32::MAX as i64 }>;
pub(super) type Number = Real<{ limits::COORDINATE }>;

/// A ronin-render scene. Paths are relative to this file.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a scene, which is an object")]
#[cfg_attr(test, schemars(title = "ronin-render scene"))]
pub(super) struct SceneSpec<'text> {
    /// For editors; ignored.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
    /// The version of the format: 1.
    #[serde(rename = "version")]
    pub _version: Option<Whole<1, VERSION>>,
    /// The width and height of the view.
    pub size: [Side; 2],
    /// How many frames. Needed unless a trace gives it.
    pub frames: Option<Whole<1, { limits::FRAMES }>>,
    /// Frames a second, which turns the milliseconds of imported animations into frames. Default: 30.
    pub fps: Option<Fps>,
    /// The opaque colour under everything. Default: #000000.
    pub background: Option<OpaqueColor>,
    /// The art, by name; or the path of a file that holds such an object; or a list of either.
    pub sheets: Option<OneOrMany<SheetsSpec>>,
    /// Scenery under all sprites: one, or a list with the bottom first.
    pub backdrop: Option<OneOrMany<LayerSpec>>,
    /// Sprite layers and scenery, bottom first. Default: one sprite layer.
    pub layers: Option<Vec<LayerSpec>>,
    /// The things that move.
    // They are most of a large file, so they are set aside to be parsed in parallel.
    #[serde(default, borrow)]
    #[cfg_attr(test, schemars(with = "Vec<SpriteSpec>"))]
    pub sprites: Vec<&'text RawValue>,
    /// A recorded run in JSON Lines, which adds more sprites.
    pub trace: Option<String>,
    /// The view's top-left in the plane.
    #[serde(default)]
    pub camera: CameraSpec,
    /// How the engine runs. Flags override it.
    #[serde(default)]
    pub engine: EngineSpec,
    /// Limits on the counts. Going over one exits with status 1.
    #[serde(default)]
    pub budget: BudgetSpec,
    /// The frames whose pictures "check --update" stores: "all", or a list of numbers and ranges such as "10..20".
    pub keep: Option<keep::KeepSpec>,
}

pub(super) fn size_of(sides: [Side; 2]) -> Size {
    sides.map(Side::u32).into()
}
