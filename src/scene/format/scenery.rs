//! Scenery and sprite layers.

use super::{FrameNumber, OffsetSpec, TrackSpec, Written};
use crate::{
    geometry::{Point, round},
    input::{Pair, Real, Whole, inline_schema, limits, visit_plain_values, visited_by},
    raster::Blend,
    scene::Track,
};
use serde::{
    Deserialize,
    de::{self, Visitor},
};
use std::{fmt, sync::Arc};

/// Scenery, if it has a "sheet" or a "map"; otherwise a layer for sprites.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a layer, which is an object")]
pub(crate) struct LayerSpec {
    /// What sprites and reports call it.
    pub name: Option<String>,
    /// How far it moves for each pixel that the camera does; 0 pins it to the view. Default: 1.
    pub parallax: Option<Pair<Real<{ limits::PARALLAX }>>>,
    /// For a sprite layer: what orders its sprites. Default: z.
    pub sort: Option<Sort>,
    /// The sheet that the tiles come from. The size of its cell 0 is the pitch of the grid.
    pub sheet: Option<String>,
    /// Rows of tiles. Default: cell 0, once.
    pub tiles: Option<Vec<Vec<TileRef>>>,
    /// A Tiled map or an LDtk project.
    pub map: Option<String>,
    /// The name of the LDtk project's level. Default: its first.
    pub level: Option<String>,
    /// The names of the map's layers or groups to draw. Default: all that are visible.
    pub only: Option<Vec<String>>,
    /// Where the scenery's top-left stands in the plane: a track of [x, y], or a track for each. Default: [0, 0].
    pub offset: Option<OffsetSpec>,
    /// The scenery's opacity, a track from 0 to 1. Default: 1.
    pub opacity: Option<TrackSpec<f64>>,
    /// How its tiles combine with what is under them. A map's layer keeps a mode of its own. Default: normal.
    pub blend: Option<Written<Blend>>,
    /// Whether the scenery goes on for ever, in both directions or as [x, y]. Default: false.
    pub repeat: Option<Pair<bool>>,
    /// Changes of tile, each of which holds from its frame on, in every repeat.
    pub edits: Option<Vec<EditSpec>>,
}

impl LayerSpec {
    pub fn parallax(&self) -> [f64; 2] {
        self.parallax.map_or([1.0; 2], |pair| pair.0.map(|factor| factor.0))
    }

    /// Its offset if that is constant, to be built into the layout. One that moves is added on each frame.
    pub fn offset(&self) -> Point {
        let [x, y] = self.offset.as_ref().and_then(OffsetSpec::constant).unwrap_or_default().map(round);
        Point::new(x, y)
    }

    /// Likewise, its opacity.
    pub fn opacity(&self) -> f64 {
        match self.opacity {
            Some(TrackSpec(Track::Constant(opacity))) => opacity.clamp(0.0, 1.0),
            _ => 1.0,
        }
    }

    pub fn blend(&self) -> Blend {
        self.blend.map_or(Blend::Normal, |written| written.0)
    }

    pub fn repeat(&self) -> [bool; 2] {
        self.repeat.map_or([false; 2], |pair| pair.0)
    }

    pub fn sorts_by_y(&self) -> bool {
        matches!(self.sort, Some(Sort::Y))
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sort {
    /// By z, then by place in the file.
    Z,
    /// By z, then by y, then by place in the file.
    Y,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an edit, which is an object with \"frame\", \"at\" and \"tile\"")]
pub(crate) struct EditSpec {
    /// The first frame that shows it.
    pub frame: FrameNumber,
    /// The column and the row.
    pub at: [Whole<{ i32::MIN as i64 }, { i32::MAX as i64 }>; 2],
    /// The new tile. For a map, its id as the map's own data would give it.
    pub tile: TileRef,
}

/// A cell number, an animation's name, or `null` or `-1` for none.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum TileRef {
    None,
    Cell(u32),
    /// Behind a thin pointer, since a grid may hold tens of millions of these.
    Animation(Arc<String>),
}

type TileNumber = Whole<-1, { u32::MAX as i64 }>;

impl Visitor<'_> for TileRef {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a cell number, an animation's name or null")
    }

    visit_plain_values!(
        TileNumber,
        |number| u32::try_from(number.0).map_or(Self::None, Self::Cell),
        visit_i64: i64, visit_u64: u64, visit_f64: f64
    );

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        Ok(Self::Animation(Arc::new(name.into())))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(Self::None)
    }
}

visited_by!([] TileRef, Self::None);
inline_schema!([] TileRef, |_| {"type": ["integer", "string", "null"], "minimum": -1});
