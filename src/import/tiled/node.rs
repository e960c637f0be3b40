//! A Tiled file as a tree in the shape of TMX, whichever way it was written.

use crate::{
    Error, Result,
    input::{Cause, Color, Location, TextFile, beside, limits, offset_in, unknown},
};
use std::{
    borrow::Cow,
    fmt::Display,
    ops::{Range, RangeInclusive},
    path::{Path, PathBuf},
};

/// What a Tiled file can be.
pub(super) const ROOTS: [&str; 3] = ["map", "tileset", "template"];

pub(super) const IDS: RangeInclusive<i64> = 0..=u32::MAX as i64;

/// Characters of a wrong value that an error quotes.
const QUOTED: usize = 40;

/// An XML element or a JSON object.
pub(super) struct Node<'a> {
    file: &'a TextFile,
    pub name: &'static str,
    /// Where it starts in the file.
    start: usize,
    pub attributes: Vec<(Cow<'a, str>, Value<'a>)>,
    /// The tiles of a layer or a chunk, still encoded.
    pub data: Option<Value<'a>>,
    pub children: Vec<Node<'a>>,
}

/// Text, and where it starts in the file. It is borrowed as long as it is just what the file says.
pub(super) struct Value<'a> {
    pub text: Cow<'a, str>,
    pub start: usize,
}

impl<'a> Node<'a> {
    pub fn new(file: &'a TextFile, name: &'static str, start: usize) -> Self {
        Self { file, name, start, attributes: Vec::new(), data: None, children: Vec::new() }
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }

    fn value(&self, key: &str) -> Option<&Value<'a>> {
        self.attributes.iter().find_map(|(known, value)| (known == key).then_some(value))
    }

    /// The attribute, unless it is missing or empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.value(key).map(|value| &*value.text).filter(|text| !text.is_empty())
    }

    fn parsed<T>(&self, key: &str, expected: impl Display, parse: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let parsed = |text: &str| parse(text.trim()).ok_or_else(|| self.error(key, mismatch(text, expected)));
        self.text(key).map(parsed).transpose()
    }

    /// A position, a length or a factor.
    pub fn real(&self, key: &str) -> Result<Option<f64>> {
        const LIMIT: f64 = limits::MAP_COORDINATE as f64;
        let parse = |text: &str| text.parse().ok().filter(|real: &f64| real.abs() <= LIMIT);
        self.parsed(key, format_args!("a number from -{LIMIT} to {LIMIT}"), parse)
    }

    /// Two of those, for x and y.
    pub fn reals(&self, [x, y]: [&str; 2], default: f64) -> Result<[f64; 2]> {
        Ok([self.real(x)?.unwrap_or(default), self.real(y)?.unwrap_or(default)])
    }

    pub fn whole<T: TryFrom<i64>>(&self, key: &str, range: RangeInclusive<i64>) -> Result<Option<T>> {
        let parse = |text: &str| parse_whole(text).filter(|whole| range.contains(whole))?.try_into().ok();
        self.parsed(key, format_args!("a whole number from {} to {}", range.start(), range.end()), parse)
    }

    /// A whole number that must be given.
    pub fn required<T: TryFrom<i64>>(&self, key: &str, range: RangeInclusive<i64>) -> Result<T> {
        self.whole(key, range)?.ok_or_else(|| self.missing(key))
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.parsed(key, "true or false, or 1 or 0", |text| match parse_whole(text) {
            Some(number) => Some(number != 0),
            None => text.to_ascii_lowercase().parse().ok(),
        })
    }

    /// Red, green, blue and alpha, from `#rrggbb` or `#aarrggbb`. Tiled may leave the `#` out.
    pub fn color(&self, key: &str) -> Result<Option<[u8; 4]>> {
        self.parsed(key, "a colour like \"#ff8800\"", |text| {
            let Color(channels) = format!("#{}", text.trim_start_matches('#')).try_into().ok()?;
            let [alpha, red, green, blue] = channels;
            Some(if text.len() >= 8 { [red, green, blue, alpha] } else { channels })
        })
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let choose = |text: &str| match choices.iter().find(|(name, _)| *name == text) {
            Some(&(_, choice)) => Ok(choice),
            None => Err(self.error(key, unknown(key, text, choices.iter().map(|(name, _)| name)))),
        };
        self.text(key).map(choose).transpose()
    }

    pub fn data_text(&self) -> &str {
        self.data.as_ref().map_or("", |data| &data.text)
    }

    /// An attribute, as the place of a fault.
    pub fn key(&self, key: &'static str) -> impl Location {
        Attribute { node: self, key }
    }

    /// The path that `named` means in this file.
    pub fn resolve(&self, named: &str) -> PathBuf {
        beside(&self.file.path, named)
    }

    /// Runs `load` on the file that the attribute names. Its errors say who asked.
    pub fn follow<T>(&self, key: &str, load: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let named = self.text(key).ok_or_else(|| self.missing(key))?;
        load(&self.resolve(named)).map_err(|error| self.file.naming(self.span(key), self.name, error))
    }

    /// A fault in an attribute, or in the node as a whole if it has none of that name.
    #[cold]
    pub fn error(&self, key: &str, cause: impl Display) -> Error {
        let path = self.value(key).map_or(self.name.to_owned(), |_| format!("{}.{key}", self.name));
        self.file.error(self.span(key), path, cause)
    }

    /// A fault in a slice of the node's data.
    #[cold]
    pub fn data_error(&self, part: &str, cause: impl Display) -> Error {
        let Some(Value { text: Cow::Borrowed(text), start }) = self.data else {
            return self.error("", cause);
        };
        let start = start + offset_in(text, part);
        self.file.error(start..start + part.len(), self.name, cause)
    }

    /// Fails at the attribute with `cause` unless `holds`.
    pub fn ensure(&self, holds: bool, key: &str, cause: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(key, cause)) }
    }

    pub fn missing(&self, key: &str) -> Error {
        self.error(key, format_args!("missing {key:?}"))
    }

    fn span(&self, key: &str) -> Range<usize> {
        self.value(key).map_or(self.start..self.start, |value| value.start..value.start + value.text.len())
    }
}

impl Location for Node<'_> {
    fn blame(&self, cause: Cause) -> Error {
        self.error("", cause)
    }
}

struct Attribute<'a> {
    node: &'a Node<'a>,
    key: &'static str,
}

impl Location for Attribute<'_> {
    fn blame(&self, cause: Cause) -> Error {
        self.node.error(self.key, cause)
    }
}

/// A whole number, which may be written `2.0`.
#[inline]
pub(super) fn parse_whole(text: &str) -> Option<i64> {
    let real = || text.parse().ok().filter(|real: &f64| real.fract() == 0.0);
    text.parse().ok().or_else(|| real().map(|real| real as i64))
}

pub(super) fn mismatch(found: &str, expected: impl Display) -> String {
    format!("found {:?}, expected {expected}", found.chars().take(QUOTED).collect::<String>())
}
