//! Parses some lines of a trace.

use super::{Key, Name, Names, Token, TraceLine};
use crate::{
    Result,
    input::{JsonFile, Real, Whole, limits, tidy_cause},
};
use rustc_hash::FxHashMap;
use serde::{
    Deserializer,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor},
};
use serde_json::value::RawValue;
use std::{fmt, ops::Range};

/// The keys that the reader knows itself, in the order of [`Field`].
pub(super) const OWN_KEYS: [&str; 3] = ["frame", "id", "camera"];

/// Some lines, with their strings numbered among themselves.
pub(super) struct Slice<K: Key> {
    pub lines: Vec<TraceLine>,
    pub values: Vec<K::Value>,
    pub cameras: Vec<(u32, [f64; 2])>,
    pub frames: u32,
    pub names: Names,
    pub passed_over: FxHashMap<Box<str>, PassedOver>,
    /// Where the line being read starts.
    offset: usize,
    /// The key whose value is being read.
    field: Option<Field<K>>,
}

/// A key that means something.
#[derive(Clone, Copy)]
enum Field<K> {
    Frame,
    Id,
    Camera,
    Sprite(K),
}

impl<K: Key> Field<K> {
    /// Its place among the sprite's keys and then the reader's own.
    fn number(self) -> usize {
        match self {
            Self::Sprite(key) => key.number(),
            Self::Frame => K::names().len(),
            Self::Id => K::names().len() + 1,
            Self::Camera => K::names().len() + 2,
        }
    }

    fn name(self) -> &'static str {
        K::names().iter().chain(&OWN_KEYS).nth(self.number()).copied().unwrap_or_default()
    }
}

impl<K: Key> Slice<K> {
    pub fn parse(file: &JsonFile, bytes: Range<usize>) -> Result<Self> {
        let mut slice = Self {
            lines: Vec::new(),
            values: Vec::new(),
            cameras: Vec::new(),
            frames: 0,
            names: Names::default(),
            passed_over: FxHashMap::default(),
            offset: bytes.start,
            field: None,
        };
        for text in file.strict()[bytes].split_inclusive('\n') {
            if !text.trim_ascii_start().is_empty() {
                let mut parser = serde_json::Deserializer::from_str(text.trim_ascii_end());
                if let Err(error) = parser.deserialize_map(&mut slice).and_then(|()| parser.end()) {
                    let at = slice.offset + error.column().saturating_sub(1);
                    let cause = match error.is_eof() {
                        true => "the line ends early; each must be a whole object".into(),
                        false => tidy_cause(&error),
                    };
                    return Err(file.source.error(at..at, slice.field.map_or("", Field::name), cause));
                }
            }
            slice.offset += text.len();
        }
        Ok(slice)
    }

    fn pass_over(&mut self, key: &str, reason: Option<String>) {
        if !self.passed_over.contains_key(key) {
            self.passed_over.insert(key.into(), PassedOver { offset: self.offset, reason });
        }
    }

    fn read_value<'de, A: MapAccess<'de>>(&mut self, key: K, line: &mut A) -> Result<(), A::Error> {
        if !key.is_common_word() {
            let value = line.next_value_seed(ValueOf(key, &mut self.names))?;
            self.values.push(value);
            return Ok(());
        }
        match key.read(line.next_value::<&RawValue>()?, &mut self.names) {
            Ok(value) => self.values.push(value),
            // A value that is none of ours is taken for the game's own.
            Err(error) => self.pass_over(Field::Sprite(key).name(), Some(tidy_cause(&error))),
        }
        Ok(())
    }
}

/// The first time that a key was passed over.
pub(super) struct PassedOver {
    /// The start of the line.
    pub offset: usize,
    /// Unless the key is unknown.
    pub reason: Option<String>,
}

impl<'de, K: Key> Visitor<'de> for &mut Slice<K> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object on each line")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut line: A) -> Result<(), A::Error> {
        let mut frame = None;
        let mut id = None;
        let mut camera = None;
        let mut keys = 0u64;
        let mut needs_id = false;
        let first_value = self.values.len() as u32;
        while let Some(field) = line.next_key_seed(NextField(self))? {
            let Some(field) = field else {
                line.next_value::<IgnoredAny>()?;
                continue;
            };
            self.field = Some(field);
            match field {
                _ if keys & 1 << field.number() != 0 => return Err(de::Error::custom("duplicate key")),
                Field::Frame => frame = Some(line.next_value::<Whole<0, { limits::FRAMES - 1 }>>()?.u32()),
                Field::Id => id = Some(line.next_value_seed(Id(&mut self.names))?),
                Field::Camera => camera = Some(line.next_value::<[Real<{ limits::COORDINATE }>; 2]>()?),
                Field::Sprite(key) => {
                    needs_id |= !key.is_common_word();
                    self.read_value(key, &mut line)?;
                }
            }
            keys |= 1 << field.number();
            self.field = None;
        }
        let frame = frame.ok_or_else(|| de::Error::missing_field("frame"))?;
        let values = first_value..self.values.len() as u32;
        match id {
            Some(Token(id)) => {
                self.lines.push(TraceLine { frame, id: Name(id), keys, offset: self.offset as u32, slice: 0, values });
            }
            None if needs_id => return Err(de::Error::missing_field("id")),
            None => {
                let strays = K::names().iter().enumerate().filter(|(number, _)| keys & 1 << number != 0);
                strays.for_each(|(_, key)| self.pass_over(key, Some("its line has no \"id\"".into())));
            }
        }
        self.cameras.extend(camera.map(|camera| (frame, camera.map(|part| part.0))));
        self.frames = self.frames.max(frame + 1);
        Ok(())
    }
}

/// Reads a key, and notes it if it is one of the game's own.
struct NextField<'a, K: Key>(&'a mut Slice<K>);

impl<'de, K: Key> DeserializeSeed<'de> for NextField<'_, K> {
    type Value = Option<Field<K>>;

    fn deserialize<D: Deserializer<'de>>(self, key: D) -> Result<Self::Value, D::Error> {
        key.deserialize_str(self)
    }
}

impl<K: Key> Visitor<'_> for NextField<'_, K> {
    type Value = Option<Field<K>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        let field = match name {
            "frame" => Some(Field::Frame),
            "id" => Some(Field::Id),
            "camera" => Some(Field::Camera),
            _ => K::named(name).map(Field::Sprite),
        };
        if field.is_none() {
            self.0.pass_over(name, None);
        }
        Ok(field)
    }
}

struct Id<'a>(&'a mut Names);

impl<'de> DeserializeSeed<'de> for Id<'_> {
    type Value = Token;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Token, D::Error> {
        self.0.read(value)
    }
}

struct ValueOf<'a, K>(K, &'a mut Names);

impl<'de, K: Key> DeserializeSeed<'de> for ValueOf<'_, K> {
    type Value = K::Value;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<K::Value, D::Error> {
        self.0.read(value, self.1)
    }
}
