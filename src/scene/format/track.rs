//! A track as it is written: a value, a list, or an object with keys.

use super::{Writable, Written};
use crate::{
    input::{Whole, inline_schema, visit_plain_values, visited_by},
    scene::{Ease, Keys, Repeat, Track, track::Keyframe},
};
use serde::{
    Deserialize,
    de::{
        MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};
use std::{fmt, marker::PhantomData};

#[derive(Clone)]
pub(crate) struct TrackSpec<T>(pub Track<T>);

/// Values at rising scene frames.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields, expecting = "an object with \"keys\"")]
pub(super) struct KeysSpec<Form> {
    /// Each is [frame, value], or [frame, value, ease] with the ease from that key to the next.
    keys: Vec<KeySpec<Form>>,
    /// How values move between keys. Default: linear.
    ease: Option<EaseSpec>,
    /// What follows the last key. Default: once.
    #[serde(default)]
    repeat: RepeatSpec,
    /// With "loop": the frames in a round. Default: from the first key to the last.
    period: Option<Whole<1, { u32::MAX as i64 }>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a key: [frame, value] or [frame, value, ease]")]
struct KeySpec<Form>(KeyFrame, Form, #[serde(default)] Option<EaseSpec>);

type KeyFrame = Whole<{ i32::MIN as i64 }, { i32::MAX as i64 }>;

inline_schema!([Form: schemars::JsonSchema] KeySpec<Form>, |types| {
    "type": "array",
    "prefixItems": [types.subschema_for::<KeyFrame>(), types.subschema_for::<Form>(), types.subschema_for::<EaseSpec>()],
    "minItems": 2,
    "maxItems": 3,
});

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Ease"))]
#[serde(rename_all = "kebab-case")]
enum EaseSpec {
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

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Repeat"))]
#[serde(rename_all = "lowercase")]
enum RepeatSpec {
    /// The last value holds.
    #[default]
    Once,
    /// Start again from the first key.
    Loop,
    /// Run back and forth between the first key and the last.
    Pingpong,
}

impl EaseSpec {
    fn ease(self) -> Ease {
        match self {
            Self::Step => Ease::Step,
            Self::Linear => Ease::Linear,
            Self::In => Ease::In,
            Self::Out => Ease::Out,
            Self::InOut => Ease::InOut,
        }
    }
}

impl<Form> KeysSpec<Form> {
    pub fn track<T: Writable<Form = Form>>(self) -> Track<T> {
        let key = |KeySpec(frame, value, ease): KeySpec<Form>| Keyframe {
            frame: frame.0 as i32,
            value: T::from_form(value),
            ease: ease.map(EaseSpec::ease),
        };
        let repeat = match self.repeat {
            RepeatSpec::Once => Repeat::Once,
            RepeatSpec::Loop => Repeat::Loop,
            RepeatSpec::Pingpong => Repeat::Pingpong,
        };
        let keys = self.keys.into_iter().map(key).collect();
        Keys { keys, ease: self.ease.map(EaseSpec::ease), repeat, period: self.period.map(Whole::u32) }.into()
    }
}

struct TrackVisitor<T>(PhantomData<T>);

impl<'de, T: Writable> Visitor<'de> for TrackVisitor<T> {
    type Value = TrackSpec<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value, a list, or an object with \"keys\"")
    }

    visit_plain_values!(Written<T>, |Written(value)| TrackSpec(Track::Constant(value)));

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<TrackSpec<T>, A::Error> {
        let values = Vec::<T::Form>::deserialize(SeqAccessDeserializer::new(list))?;
        Ok(TrackSpec(Track::List(values.into_iter().map(T::from_form).collect())))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<TrackSpec<T>, A::Error> {
        KeysSpec::<T::Form>::deserialize(MapAccessDeserializer::new(map)).map(|keys| TrackSpec(keys.track()))
    }
}

visited_by!([T: Writable] TrackSpec<T>, TrackVisitor(PhantomData));
inline_schema!([T: Writable<Form: schemars::JsonSchema>] TrackSpec<T>, |types| {
    "anyOf": [
        types.subschema_for::<T::Form>(),
        {"type": "array", "items": types.subschema_for::<T::Form>(), "minItems": 1},
        types.subschema_for::<KeysSpec<T::Form>>(),
    ],
});
