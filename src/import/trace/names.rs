//! Numbers the strings of a trace as they are parsed, since each comes again on every frame.

use super::Name;
use rustc_hash::FxHashMap;
use serde::{
    Deserializer,
    de::{self, DeserializeSeed, Visitor},
};
use std::fmt;

#[derive(Default)]
pub(super) struct Names {
    pub list: Vec<Box<str>>,
    numbers: FxHashMap<Box<str>, Name>,
}

impl Names {
    pub fn number(&mut self, name: &str) -> Name {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.list.push(name.into());
            *self.numbers.entry(name.into()).or_insert(self.list.len() as Name - 1)
        })
    }
}

/// A value that may be a name.
pub(super) enum Word {
    Name(Name),
    Number(i128),
    Null,
}

impl<'de> DeserializeSeed<'de> for &mut Names {
    type Value = Word;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Word, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for &mut Names {
    type Value = Word;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name or a whole number")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Word, E> {
        Ok(Word::Name(self.number(name)))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Word, E> {
        Ok(Word::Number(number.into()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Word, E> {
        Ok(Word::Number(number.into()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Word, E> {
        if number.fract() == 0.0 {
            Ok(Word::Number(number as i128))
        } else {
            Err(E::invalid_value(de::Unexpected::Float(number), &self))
        }
    }

    fn visit_unit<E: de::Error>(self) -> Result<Word, E> {
        Ok(Word::Null)
    }
}
