use super::{FrameNumber, Number, Track};
use crate::input::{OpaqueColor, Whole, inline_schema, limits, visit_plain_values, visited_by};
use serde::{
    Deserialize,
    de::{self, Visitor},
};
use std::fmt;

type Anchor = [Whole<{ -limits::ANCHOR }, { limits::ANCHOR }>; 2];

/// A cell that moves. From "x" on, each key is a track: a value, a list with one for each frame, or keys.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a sprite, which is an object")]
pub(crate) struct SpriteSpec {
    /// The sheet that its cells come from.
    pub sheet: String,
    /// What reports call it. Default: SHEET#n, counted from 0 among that sheet's sprites.
    pub id: Option<String>,
    /// The sprite layer that it is on. Default: the first.
    pub layer: Option<String>,
    /// The point of the cell that sits at x, y and is the centre of rotation, scale and flips. Default: [0, 0].
    pub anchor: Option<Anchor>,
    /// The frame on which it is added. Default: 0.
    pub from: Option<FrameNumber>,
    /// The frame on which it is removed. Default: never.
    pub until: Option<FrameNumber>,
    /// Its place across the plane. Default: 0.
    pub x: Option<Track<Number>>,
    /// Its place down the plane. Default: 0.
    pub y: Option<Track<Number>>,
    /// Higher is nearer, within its layer. Default: 0.
    pub z: Option<Track<Number>>,
    /// Moves it across without changing its place in the order. Default: 0.
    pub offset_x: Option<Track<Number>>,
    /// Moves it down without changing its place in the order, as for a jump. Default: 0.
    pub offset_y: Option<Track<Number>>,
    /// Degrees clockwise. Default: 0.
    pub rotation: Option<Track<Number>>,
    /// Its size along both axes. Default: 1.
    pub scale: Option<Track<Number>>,
    /// Multiplies "scale" across. Default: 1.
    pub scale_x: Option<Track<Number>>,
    /// Multiplies "scale" down. Default: 1.
    pub scale_y: Option<Track<Number>>,
    /// From 0 to 1. Default: 1.
    pub opacity: Option<Track<Number>>,
    /// Multiplies its colours. Default: #ffffff.
    pub tint: Option<Track<OpaqueColor>>,
    /// A cell number, or an atlas frame's name. Default: 0.
    pub cell: Option<Track<CellRef>>,
    /// An animation's name, which overrides "cell"; or null. Default: null.
    pub animation: Option<Track<AnimationRef>>,
    /// Whether it is drawn. Default: true.
    pub visible: Option<Track<bool>>,
    /// Mirrors it left to right. Default: false.
    pub flip_x: Option<Track<bool>>,
    /// Mirrors it top to bottom. Default: false.
    pub flip_y: Option<Track<bool>>,
}

/// A cell number or an atlas frame's name.
#[derive(Clone, PartialEq)]
pub(crate) enum CellRef {
    Number(u32),
    Name(Box<str>),
}

type CellNumber = Whole<0, { u32::MAX as i64 }>;

impl Visitor<'_> for CellRef {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a cell number or an atlas frame's name")
    }

    visit_plain_values!(CellNumber, |number| Self::Number(number.u32()), visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        Ok(Self::Name(name.into()))
    }
}

visited_by!([] CellRef, Self::Number(0));
inline_schema!([] CellRef, |_| {"type": ["integer", "string"], "minimum": 0});

/// An animation's name, or `null`.
#[derive(PartialEq)]
pub(crate) struct AnimationRef(pub Option<Box<str>>);

impl Visitor<'_> for AnimationRef {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an animation's name or null")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        Ok(Self(Some(name.into())))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(Self(None))
    }
}

visited_by!([] AnimationRef, Self(None));
inline_schema!([] AnimationRef, |_| {"type": ["string", "null"]});
