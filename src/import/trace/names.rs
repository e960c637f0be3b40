//! Numbers the strings of a trace as they are parsed, since each comes again on every frame.

use rustc_hash::FxHashMap;
use serde::{
    Deserializer,
    de::{self, Unexpected, Visitor},
};
use std::fmt;

/// A string, numbered within one slice of a trace.
#[derive(Clone, Copy)]
pub(crate) struct Token(pub(super) u32);

/// A value that may be a string.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    Token(Token),
    Number(i128),
    Null,
}

#[derive(Default)]
pub(crate) struct Names {
    pub(super) list: Vec<Box<str>>,
    tokens: FxHashMap<Box<str>, Token>,
}

impl Names {
    pub(super) fn token(&mut self, name: &str) -> Token {
        self.tokens.get(name).copied().unwrap_or_else(|| {
            let token = Token(self.list.len() as u32);
            self.list.push(name.into());
            self.tokens.insert(name.into(), token);
            token
        })
    }

    pub fn read_word<'de, D: Deserializer<'de>>(&mut self, value: D) -> Result<Word, D::Error> {
        value.deserialize_any(self)
    }

    /// A string, a whole number as its digits, or `null`.
    pub fn read_optional<'de, D: Deserializer<'de>>(&mut self, value: D) -> Result<Option<Token>, D::Error> {
        Ok(match self.read_word(value)? {
            Word::Token(token) => Some(token),
            Word::Number(number) => Some(self.token(itoa::Buffer::new().format(number))),
            Word::Null => None,
        })
    }

    /// A string, or a whole number as its digits.
    pub fn read<'de, D: Deserializer<'de>>(&mut self, value: D) -> Result<Token, D::Error> {
        self.read_optional(value)?.ok_or_else(|| de::Error::invalid_type(Unexpected::Unit, &"a name"))
    }
}

impl Visitor<'_> for &mut Names {
    type Value = Word;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name or a whole number")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Word, E> {
        Ok(Word::Token(self.token(name)))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Word, E> {
        Ok(Word::Number(number.into()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Word, E> {
        Ok(Word::Number(number.into()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Word, E> {
        match number.fract() == 0.0 {
            true => Ok(Word::Number(number as i128)),
            false => Err(E::invalid_type(Unexpected::Float(number), &self)),
        }
    }

    fn visit_unit<E: de::Error>(self) -> Result<Word, E> {
        Ok(Word::Null)
    }
}
