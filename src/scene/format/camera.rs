//! The scene's `camera`.

use super::{Number, TrackSpec};
use crate::input::{inline_schema, visited_by};
use serde::{
    Deserialize,
    de::{self, SeqAccess, Unexpected, Visitor, value::SeqAccessDeserializer},
};
use std::fmt;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a camera, which is an object")]
pub(crate) struct CameraSpec {
    /// The id of a sprite to keep in the middle of the view.
    pub follow: Option<String>,
    /// With "follow": [x, y, width, height] that the view stays within, or "backdrop".
    pub bounds: Option<BoundsSpec>,
    /// The left edge of the view; with "follow", added to it. Default: 0.
    pub x: Option<TrackSpec<f64>>,
    /// The top edge of the view; with "follow", added to it. Default: 0.
    pub y: Option<TrackSpec<f64>>,
}

pub(crate) enum BoundsSpec {
    Rect([Number; 4]),
    Backdrop,
}

impl<'de> Visitor<'de> for BoundsSpec {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("[x, y, width, height] or \"backdrop\"")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Self, E> {
        if word == "backdrop" { Ok(Self::Backdrop) } else { Err(E::invalid_value(Unexpected::Str(word), &self)) }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(list)).map(Self::Rect)
    }
}

visited_by!([] BoundsSpec, Self::Backdrop);
inline_schema!([] BoundsSpec, |types| {"anyOf": [types.subschema_for::<[Number; 4]>(), {"const": "backdrop"}]});
