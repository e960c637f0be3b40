//! An atlas file as it is written. Keys that do not change the picture are passed over.

use super::Tag;
use crate::{
    Result,
    geometry::Rect,
    input::{At, Named, OneOrMany, Real, Whole, limits},
};
use serde::Deserialize;
use serde_json::Value;

type Offset = Whole<{ -limits::SIDE }, { limits::SIDE }>;
type Length = Whole<0, { limits::SIDE }>;
type Index = Whole<0, { u32::MAX as i64 }>;

#[derive(Deserialize)]
#[serde(expecting = "an atlas, which is an object with \"frames\" or \"textures\"")]
pub(super) struct Pack {
    pub frames: Option<Frames>,
    pub textures: Option<Vec<Texture>>,
    /// PixiJS's lists of frame names.
    #[serde(default)]
    pub animations: Named<Vec<String>>,
    #[serde(default)]
    pub meta: Meta,
}

pub(super) type Frames = OneOrMany<FrameSpec, Named<FrameSpec>>;

#[derive(Deserialize)]
pub(super) struct Texture {
    pub image: Option<String>,
    pub frames: Frames,
}

#[derive(Default, Deserialize)]
pub(super) struct Meta {
    pub image: Option<String>,
    #[serde(default, rename = "frameTags")]
    pub tags: Vec<TagSpec>,
    #[serde(default)]
    pub related_multi_packs: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame, which is an object")]
pub(super) struct FrameSpec {
    pub filename: Option<String>,
    pub frame: Area,
    #[serde(default)]
    pub rotated: bool,
    pub sprite_source_size: Option<Area>,
    pub source_size: Option<Extent>,
    pub duration: Option<Real<1_000_000_000>>,
    /// Of a polygon, whose box may hold parts of other frames.
    pub vertices: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
pub(super) struct Area {
    pub x: Offset,
    pub y: Offset,
    pub w: Length,
    pub h: Length,
}

#[derive(Deserialize)]
pub(super) struct Extent {
    pub w: Length,
    pub h: Length,
}

#[derive(Deserialize)]
pub(super) struct TagSpec {
    name: String,
    from: Index,
    to: Index,
    #[serde(default)]
    direction: Direction,
    /// Aseprite writes it as a string.
    repeat: Option<Value>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

impl Area {
    pub fn rect(&self) -> Rect {
        Rect::from_xywh(self.x.0 as i32, self.y.0 as i32, self.w.0 as i32, self.h.0 as i32)
    }
}

impl TagSpec {
    /// `first` and `count` are those of the frames of its own file, among which it counts.
    pub fn resolve(self, first: u32, count: u32, at: At) -> Result<Tag> {
        let (from, to) = (self.from.u32(), self.to.u32());
        at.ensure(
            from <= to && to < count,
            format_args!("the tag runs from frame {from} to {to}, but the file has {count} frames"),
        )?;
        let mut frames: Vec<u32> = (first + from..=first + to).collect();
        if matches!(self.direction, Direction::Reverse | Direction::PingpongReverse) {
            frames.reverse();
        }
        let passes = match self.repeat {
            None => Some(0),
            Some(Value::String(text)) => text.trim().parse::<u32>().ok(),
            Some(number) => Index::deserialize(number).ok().map(Index::u32),
        };
        let passes = passes.ok_or_else(|| at.key("repeat").error("expected how many times the tag plays"))?;
        let bounces = matches!(self.direction, Direction::Pingpong | Direction::PingpongReverse);
        Ok(Tag { name: self.name, frames, bounces, passes: (passes > 0).then_some(passes.into()) })
    }
}
