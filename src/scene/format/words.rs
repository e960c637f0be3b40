//! The values of a sprite that are not plain numbers, flags or colours.

use super::{Side, Writable, Written, written::writable};
use crate::{
    import::trace::{Names, Token, Word},
    input::{Whole, inline_schema, limits, unknown, visit_plain_values, visited_by},
    raster::Blend,
    scene::{Align, sprites::Anchor},
};
use serde::{
    Deserialize, Deserializer,
    de::{self, SeqAccess, Unexpected, Visitor, value::SeqAccessDeserializer},
};
use std::fmt;

/// A cell number or an atlas frame's name.
#[derive(Clone, PartialEq)]
pub(crate) enum CellRef {
    Number(u32),
    Name(Box<str>),
}

type CellNumber = Whole<0, { u32::MAX as i64 }>;

const A_CELL: &str = "a cell number or an atlas frame's name";

impl Visitor<'_> for CellRef {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(A_CELL)
    }

    visit_plain_values!(CellNumber, |number| Self::Number(number.u32()), visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        Ok(Self::Name(name.into()))
    }
}

visited_by!([] CellRef, Self::Number(0));
inline_schema!([] CellRef, |_| {"type": ["integer", "string"], "minimum": 0});
writable!(CellRef, |form: CellRef| form);

/// An animation's name, or `null`.
#[derive(Clone, PartialEq)]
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
writable!(AnimationRef, |form: AnimationRef| form);

/// `[x, y]` or `"pivot"`.
pub(crate) struct AnchorSpec(Anchor);

type AnchorPoint = [Whole<{ -limits::ANCHOR }, { limits::ANCHOR }>; 2];

impl<'de> Visitor<'de> for AnchorSpec {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("[x, y] or \"pivot\"")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Self, E> {
        if word == "pivot" { Ok(Self(Anchor::Pivot)) } else { Err(E::invalid_value(Unexpected::Str(word), &self)) }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        let point = AnchorPoint::deserialize(SeqAccessDeserializer::new(list))?;
        Ok(Self(Anchor::Point(point.map(|part| part.0 as i32))))
    }
}

visited_by!([] AnchorSpec, Self(Anchor::Pivot));
inline_schema!([] AnchorSpec, |types| {"anyOf": [types.subschema_for::<AnchorPoint>(), {"const": "pivot"}]});
writable!(Anchor, |form: AnchorSpec| form.0);

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Align"))]
#[serde(rename_all = "lowercase")]
pub(crate) enum AlignSpec {
    Left,
    Center,
    /// The same as "center".
    Centre,
    Right,
}

writable!(Align, |form: AlignSpec| match form {
    AlignSpec::Left => Align::Left,
    AlignSpec::Center | AlignSpec::Centre => Align::Center,
    AlignSpec::Right => Align::Right,
});

/// The name of a blend mode.
pub(crate) struct BlendName(Blend);

impl Visitor<'_> for BlendName {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the name of a blend mode")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        let found = Blend::NAMED.into_iter().find_map(|(known, blend)| (known == name).then_some(Self(blend)));
        found.ok_or_else(|| E::custom(unknown("blend mode", name, Blend::NAMED.map(|(known, _)| known))))
    }
}

visited_by!([] BlendName, Self(Blend::Normal));
inline_schema!([] BlendName, |_| {"enum": Blend::NAMED.map(|(name, _)| name)});
writable!(Blend, |form: BlendName| form.0);

/// A value as a trace holds it: small, with a token in place of any string.
pub(super) trait TracedValue: Sized {
    fn read<'de, D: Deserializer<'de>>(value: D, names: &mut Names) -> Result<Self, D::Error>;
}

impl<T: Writable> TracedValue for Written<T> {
    fn read<'de, D: Deserializer<'de>>(value: D, _: &mut Names) -> Result<Self, D::Error> {
        Self::deserialize(value)
    }
}

impl TracedValue for Side {
    fn read<'de, D: Deserializer<'de>>(value: D, _: &mut Names) -> Result<Self, D::Error> {
        Self::deserialize(value)
    }
}

impl TracedValue for Token {
    fn read<'de, D: Deserializer<'de>>(value: D, names: &mut Names) -> Result<Self, D::Error> {
        names.read(value)
    }
}

impl TracedValue for Option<Token> {
    fn read<'de, D: Deserializer<'de>>(value: D, names: &mut Names) -> Result<Self, D::Error> {
        names.read_optional(value)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum TracedCell {
    Number(u32),
    Name(Token),
}

impl TracedValue for TracedCell {
    fn read<'de, D: Deserializer<'de>>(value: D, names: &mut Names) -> Result<Self, D::Error> {
        match names.read_word(value)? {
            Word::Token(name) => Ok(Self::Name(name)),
            Word::Number(number @ 0..=0xffff_ffff) => Ok(Self::Number(number as u32)),
            _ => Err(de::Error::custom(format_args!("expected {A_CELL}"))),
        }
    }
}
