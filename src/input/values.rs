//! JSON values that check themselves as they are parsed, and describe themselves to the schema.

use super::{Cause, cause, inline_schema, visit_plain_values, visited_by};
use crate::raster::Rgb;
use rustc_hash::FxHashSet;
use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess, Unexpected, Visitor, value::MapAccessDeserializer},
};
use std::{fmt, marker::PhantomData};

/// A whole number from `MIN` to `MAX`, which may be written `2.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Whole<const MIN: i64, const MAX: i64>(pub i64);

impl<const MIN: i64, const MAX: i64> Whole<MIN, MAX> {
    pub fn u32(self) -> u32 {
        const { assert!(MIN >= 0 && MAX <= u32::MAX as i64) };
        self.0 as u32
    }
}

impl<const MIN: i64, const MAX: i64> Visitor<'_> for Whole<MIN, MAX> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a whole number from {MIN} to {MAX}")
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self, E> {
        if (MIN..=MAX).contains(&value) {
            Ok(Self(value))
        } else {
            Err(E::invalid_value(Unexpected::Signed(value), &self))
        }
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self, E> {
        i64::try_from(value).map_or_else(|_| self.visit_f64(value as f64), |value| self.visit_i64(value))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self, E> {
        let fits = value.fract() == 0.0 && (MIN as f64..=MAX as f64).contains(&value);
        if fits {
            Ok(Self(value as i64))
        } else {
            Err(E::invalid_value(Unexpected::Other(&format!("{value:?}")), &self))
        }
    }
}

visited_by!([const MIN: i64, const MAX: i64] Whole<MIN, MAX>, Self(0));
inline_schema!([const MIN: i64, const MAX: i64] Whole<MIN, MAX>, |_| {"type": "integer", "minimum": MIN, "maximum": MAX});

/// A number no larger in size than `LIMIT`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Real<const LIMIT: i64>(pub f64);

impl<const LIMIT: i64> Visitor<'_> for Real<LIMIT> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a number from -{LIMIT} to {LIMIT}")
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self, E> {
        self.visit_f64(value as f64)
    }

    #[inline]
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self, E> {
        let fits = value.abs() <= LIMIT as f64;
        if fits { Ok(Self(value)) } else { Err(E::invalid_value(Unexpected::Other(&format!("{value:?}")), &self)) }
    }
}

visited_by!([const LIMIT: i64] Real<LIMIT>, Self(0.0));
inline_schema!([const LIMIT: i64] Real<LIMIT>, |_| {"type": "number", "minimum": -LIMIT, "maximum": LIMIT});

/// Frames a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fps(pub f64);

impl Fps {
    const MIN: f64 = 0.001;
    const MAX: i64 = 1000;
}

impl Visitor<'_> for Fps {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a number from {} to {}", Self::MIN, Self::MAX)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self, E> {
        let fits = (Self::MIN..=Self::MAX as f64).contains(&value);
        if fits { Ok(Self(value)) } else { Err(E::invalid_value(Unexpected::Other(&format!("{value:?}")), &self)) }
    }
}

visited_by!([] Fps, Self(0.0));
inline_schema!([] Fps, |_| {"type": "number", "minimum": Fps::MIN, "maximum": Fps::MAX});

/// `#rgb` or `#rrggbb`, each with or without alpha at the end.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Color(pub [u8; 4]);

impl TryFrom<String> for Color {
    type Error = Cause;

    fn try_from(text: String) -> Result<Self, Cause> {
        let digit = |digit: char| digit.to_digit(16).map(|value| value as u8);
        let digits: Option<Vec<u8>> =
            text.trim().strip_prefix('#').and_then(|digits| digits.chars().map(digit).collect());
        let channels: Vec<u8> = match digits.as_deref() {
            Some(digits @ ([_, _, _] | [_, _, _, _])) => digits.iter().map(|digit| digit * 17).collect(),
            Some(digits) if matches!(digits.len(), 6 | 8) => {
                digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect()
            }
            _ => return Err(cause!("{text:?} is not a colour; write it like \"#ff8800\" or \"#f80\"")),
        };
        Ok(Self(std::array::from_fn(|channel| channels.get(channel).copied().unwrap_or(255))))
    }
}

inline_schema!([] Color, |_| {"type": "string", "pattern": "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$"});

/// A [`Color`] with no transparency.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct OpaqueColor(pub Rgb);

impl TryFrom<String> for OpaqueColor {
    type Error = Cause;

    fn try_from(text: String) -> Result<Self, Cause> {
        match Color::try_from(text.clone())? {
            Color([red, green, blue, 255]) => Ok(Self([red, green, blue])),
            _ => Err(cause!("{text:?} has an alpha, but this colour must be opaque")),
        }
    }
}

inline_schema!([] OpaqueColor, |_| {"type": "string", "pattern": "^#([0-9a-fA-F]{3}[fF]?|[0-9a-fA-F]{6}([fF]{2})?)$"});

/// Reads `#rrggbb` or `#rgb`, or says why it cannot.
pub fn parse_opaque_color(text: &str) -> Result<Rgb, String> {
    OpaqueColor::try_from(text.to_owned()).map(|color| color.0).map_err(|fault| fault.to_string())
}

/// A value for x and one for y, or one for both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<T>(pub [T; 2]);

impl<'de, T: Deserialize<'de> + Copy> Deserialize<'de> for Pair<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match OneOrMany::<T>::deserialize(deserializer)? {
            OneOrMany::One(both) => Ok(Self([both; 2])),
            OneOrMany::Many(list) => {
                let wrong_length = |list: Vec<T>| de::Error::invalid_length(list.len(), &"one value, or [x, y]");
                list.try_into().map(Self).map_err(wrong_length)
            }
        }
    }
}

inline_schema!([T: schemars::JsonSchema] Pair<T>, |types| {"anyOf": [types.subschema_for::<T>(), types.subschema_for::<[T; 2]>()]});

/// A list, or one value of another form.
#[derive(Debug)]
pub(crate) enum OneOrMany<T, One = T> {
    One(One),
    Many(Vec<T>),
}

struct OneOrManyVisitor<T, One>(PhantomData<(T, One)>);

impl<T> OneOrMany<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

impl<'de, T: Deserialize<'de>, One: Deserialize<'de>> Visitor<'de> for OneOrManyVisitor<T, One> {
    type Value = OneOrMany<T, One>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value or a list")
    }

    visit_plain_values!(One, OneOrMany::One);

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        One::deserialize(MapAccessDeserializer::new(map)).map(OneOrMany::One)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(OneOrMany::Many)
    }
}

visited_by!([T: Deserialize<'de>, One: Deserialize<'de>] OneOrMany<T, One>, OneOrManyVisitor(PhantomData));
inline_schema!([T: schemars::JsonSchema, One: schemars::JsonSchema] OneOrMany<T, One>, |types| {
    "anyOf": [types.subschema_for::<One>(), types.subschema_for::<Vec<T>>()],
});

/// An object whose keys are the user's names. It keeps their order and refuses to hold one twice.
#[derive(Debug)]
pub(crate) struct Named<T>(pub Vec<(String, T)>);

impl<T> Named<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.iter().find_map(|(known, value)| (known == name).then_some(value))
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Named<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut seen = FxHashSet::default();
        while let Some(name) = map.next_key::<String>()? {
            if !seen.insert(name.clone()) {
                return Err(de::Error::custom(format_args!("duplicate key {name:?}")));
            }
            self.0.push((name, map.next_value()?));
        }
        Ok(self)
    }
}

visited_by!([T: Deserialize<'de>] Named<T>, Self::default());
inline_schema!([T: schemars::JsonSchema] Named<T>, |types| {"type": "object", "additionalProperties": types.subschema_for::<T>()});
