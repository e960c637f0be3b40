use crate::input::{Whole, inline_schema, visit_plain_values, visited_by};
use serde::{
    Deserialize,
    de::{
        MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};
use std::{fmt, marker::PhantomData};

/// A value that may change with the frame.
pub(crate) enum Track<T> {
    Constant(T),
    /// A value for each frame, from the sprite's first. The last holds.
    List(Box<[T]>),
    Keyed(Box<Keys<T>>),
}

/// Values at rising scene frames.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schema", schemars(inline))]
pub(crate) struct Keys<T> {
    /// Each is [frame, value], or [frame, value, ease] with the ease from that key to the next.
    pub keys: Vec<Key<T>>,
    /// How values move between keys. Default: linear.
    pub ease: Option<Ease>,
    /// What follows the last key. Default: once.
    #[serde(default)]
    pub repeat: Repeat,
    /// With "loop": the frames in a round. Default: from the first key to the last.
    pub period: Option<Whole<1, { u32::MAX as i64 }>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a key: [frame, value] or [frame, value, ease]")]
pub(crate) struct Key<T>(pub KeyFrame, pub T, #[serde(default)] pub Option<Ease>);

type KeyFrame = Whole<{ i32::MIN as i64 }, { i32::MAX as i64 }>;

inline_schema!([T: schemars::JsonSchema] Key<T>, |types| {
    "type": "array",
    "prefixItems": [types.subschema_for::<KeyFrame>(), types.subschema_for::<T>(), types.subschema_for::<Ease>()],
    "minItems": 2,
    "maxItems": 3,
});

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ease {
    /// Hold, then jump.
    Step,
    /// At an even pace.
    Linear,
    /// Speeding up.
    In,
    /// Slowing down.
    Out,
    /// Speeding up, then slowing down.
    InOut,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Repeat {
    /// The last value holds.
    #[default]
    Once,
    /// Start again from the first key.
    Loop,
    /// Run back and forth between the first key and the last.
    Pingpong,
}

struct TrackVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TrackVisitor<T> {
    type Value = Track<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value, a list, or an object with \"keys\"")
    }

    visit_plain_values!(T, Track::Constant);

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Track<T>, A::Error> {
        Box::deserialize(SeqAccessDeserializer::new(list)).map(Track::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Track<T>, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(map)).map(Track::Keyed)
    }
}

visited_by!([T: Deserialize<'de>] Track<T>, TrackVisitor(PhantomData));
inline_schema!([T: schemars::JsonSchema] Track<T>, |types| {
    "anyOf": [
        types.subschema_for::<T>(),
        {"type": "array", "items": types.subschema_for::<T>(), "minItems": 1},
        types.subschema_for::<Keys<T>>(),
    ],
});
