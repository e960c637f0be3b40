//! The offset of scenery, which is a track of `[x, y]` or a track for each.

use super::{Number, TrackSpec, track::KeysSpec};
use crate::{
    input::{OneOrMany, inline_schema},
    scene::Track,
};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(try_from = "OneOrMany<TrackSpec<f64>, KeysSpec<[Number; 2]>>")]
pub(crate) enum OffsetSpec {
    Together(Track<[f64; 2]>),
    Apart([Track<f64>; 2]),
}

impl TryFrom<OneOrMany<TrackSpec<f64>, KeysSpec<[Number; 2]>>> for OffsetSpec {
    type Error = &'static str;

    fn try_from(written: OneOrMany<TrackSpec<f64>, KeysSpec<[Number; 2]>>) -> Result<Self, Self::Error> {
        let items = match written {
            OneOrMany::One(keys) => return Ok(Self::Together(keys.track())),
            OneOrMany::Many(items) => items,
        };
        let pair = |item: &TrackSpec<f64>| match &item.0 {
            Track::List(parts) => <[f64; 2]>::try_from(&**parts).ok(),
            _ => None,
        };
        if let Some(pairs) = items.iter().map(pair).collect() {
            return Ok(Self::Together(Track::List(pairs)));
        }
        let tracks =
            <[_; 2]>::try_from(items).or(Err("expected [x, y], a list of those, or an object with \"keys\""))?;
        Ok(Self::Apart(tracks.map(|track| track.0)))
    }
}

impl OffsetSpec {
    /// Along x and y.
    pub fn tracks(&self) -> [Track<f64>; 2] {
        match self {
            Self::Together(track) => [0, 1].map(|axis| track.clone().map(|pair| pair[axis])),
            Self::Apart(tracks) => tracks.clone(),
        }
    }

    pub fn constant(&self) -> Option<[f64; 2]> {
        match *self {
            Self::Apart([Track::Constant(x), Track::Constant(y)]) => Some([x, y]),
            _ => None,
        }
    }
}

inline_schema!([] OffsetSpec, |types| {
    "anyOf": [types.subschema_for::<TrackSpec<[f64; 2]>>(), types.subschema_for::<[TrackSpec<f64>; 2]>()],
});
