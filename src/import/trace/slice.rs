//! Parses some lines of a trace.

use super::{
    Line, Name, Value,
    names::{Names, Word},
};
use crate::{
    Result,
    input::{JsonFile, OpaqueColor, Real, Whole, limits, tidy_cause},
};
use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, Visitor},
};
use std::{fmt, ops::Range};

type Number = Real<{ limits::COORDINATE }>;

/// Some lines, with names numbered among themselves.
#[derive(Default)]
pub(super) struct Slice {
    pub lines: Vec<Line>,
    pub values: Vec<Value>,
    pub cameras: Vec<(u32, [f64; 2])>,
    pub frames: u32,
    pub names: Names,
    /// Where the line being read starts, and the key being read.
    offset: usize,
    key: Option<Key>,
}

impl Slice {
    pub fn parse(file: &JsonFile, bytes: Range<usize>) -> Result<Self> {
        let mut slice = Self { offset: bytes.start, ..Self::default() };
        for text in file.strict()[bytes].split_inclusive('\n') {
            if !text.trim_ascii_start().is_empty() {
                let mut parser = serde_json::Deserializer::from_str(text.trim_ascii_end());
                if let Err(error) = parser.deserialize_map(&mut slice).and_then(|()| parser.end()) {
                    let at = slice.offset + error.column().saturating_sub(1);
                    let key = slice.key.and_then(|key| serde_json::to_value(key).ok()?.as_str().map(str::to_owned));
                    let cause = if error.is_eof() {
                        "the line ends early; each must be a whole object".into()
                    } else {
                        tidy_cause(&error)
                    };
                    return Err(file.source.error(at..at, key.unwrap_or_default(), cause));
                }
            }
            slice.offset += text.len();
        }
        Ok(slice)
    }

    fn name<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<Name, A::Error> {
        match map.next_value_seed(&mut self.names)? {
            Word::Name(name) => Ok(name),
            Word::Number(number) => Ok(self.names.number(itoa::Buffer::new().format(number))),
            Word::Null => Err(de::Error::invalid_type(de::Unexpected::Unit, &"a name")),
        }
    }

    fn value<'de, A: MapAccess<'de>>(&mut self, key: Key, map: &mut A) -> Result<Value, A::Error> {
        let mut number = || map.next_value::<Number>().map(|number| number.0);
        Ok(match key {
            Key::X | Key::Y => Value::Position((key == Key::Y).into(), number()?),
            Key::Z => Value::Z(number()?),
            Key::OffsetX | Key::OffsetY => Value::Offset((key == Key::OffsetY).into(), number()?),
            Key::Rotation => Value::Rotation(number()?),
            Key::Scale => Value::Scale(number()?),
            Key::ScaleX | Key::ScaleY => Value::Stretch((key == Key::ScaleY).into(), number()?),
            Key::Opacity => Value::Opacity(number()?),
            Key::Sheet => Value::Sheet(self.name(map)?),
            Key::Layer => Value::Layer(self.name(map)?),
            Key::Anchor => Value::Anchor(
                map.next_value::<[Whole<{ -limits::ANCHOR }, { limits::ANCHOR }>; 2]>()?.map(|part| part.0 as i32),
            ),
            Key::Tint => Value::Tint(map.next_value::<OpaqueColor>()?.0),
            Key::Visible => Value::Visible(map.next_value()?),
            Key::FlipX | Key::FlipY => Value::Flip((key == Key::FlipY).into(), map.next_value()?),
            _ => match (key, map.next_value_seed(&mut self.names)?) {
                (Key::Cell, Word::Name(name)) => Value::CellName(name),
                (Key::Cell, Word::Number(number @ 0..=0xffff_ffff)) => Value::CellNumber(number as u32),
                (Key::Cell, _) => {
                    return Err(de::Error::custom("expected a cell number or an atlas frame's name"));
                }
                (_, Word::Name(name)) => Value::Animation(Some(name)),
                (_, Word::Null) => Value::Animation(None),
                (_, Word::Number(_)) => {
                    return Err(de::Error::custom("expected an animation's name or null"));
                }
            },
        })
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum Key {
    Frame,
    Id,
    Camera,
    Sheet,
    Layer,
    Anchor,
    X,
    Y,
    Z,
    OffsetX,
    OffsetY,
    Rotation,
    Scale,
    ScaleX,
    ScaleY,
    Opacity,
    Tint,
    Cell,
    Animation,
    Visible,
    FlipX,
    FlipY,
    /// One of the game's own.
    #[serde(other)]
    Other,
}

impl<'de> Visitor<'de> for &mut Slice {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object on each line")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (mut frame, mut id, mut camera, mut seen) = (None, None, None, 0u32);
        let first_value = self.values.len() as u32;
        while let Some(key) = map.next_key()? {
            self.key = (key != Key::Other).then_some(key);
            match key {
                Key::Other => _ = map.next_value::<IgnoredAny>()?,
                _ if seen & 1 << key as u32 != 0 => return Err(de::Error::custom("duplicate key")),
                Key::Frame => frame = Some(map.next_value::<Whole<0, { limits::FRAMES - 1 }>>()?.u32()),
                Key::Id => id = Some(self.name(&mut map)?),
                Key::Camera => camera = Some(map.next_value::<[Number; 2]>()?.map(|part| part.0)),
                _ => self.value(key, &mut map).map(|value| self.values.push(value))?,
            }
            (seen, self.key) = (seen | 1 << key as u32, None);
        }
        let (frame, values) =
            (frame.ok_or_else(|| de::Error::missing_field("frame"))?, first_value..self.values.len() as u32);
        match id {
            Some(id) => self.lines.push(Line { frame, id, offset: self.offset as u32, slice: 0, values }),
            None if !values.is_empty() => return Err(de::Error::missing_field("id")),
            None => {}
        }
        self.cameras.extend(camera.map(|camera| (frame, camera)));
        self.frames = self.frames.max(frame + 1);
        Ok(())
    }
}
