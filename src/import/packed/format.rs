//! A packed atlas as it is written. Keys that do not change the picture are passed over, and `null` is as good as no
//! key.

use crate::{
    Result,
    geometry::{Rect, Size},
    import::timeline::{Direction, TimelineTag},
    input::{Cause, OneOrMany, Real, Whole, cause, limits, tidy_cause, visited_by},
};
use serde::{
    Deserialize,
    de::{IgnoredAny, MapAccess, Visitor},
};
use serde_json::Value;
use std::fmt;

/// Packers that scale an atlas may write fractions of a pixel.
type PackedPixels = Real<{ limits::SIDE }>;
type FrameIndex = Whole<0, { u32::MAX as i64 }>;

#[derive(Deserialize)]
#[serde(expecting = "an atlas, which is an object with \"frames\" or \"textures\"")]
pub(super) struct PackSpec {
    pub frames: Option<FrameSpecs>,
    pub textures: Option<Vec<TextureSpec>>,
    /// PixiJS's lists of frame names.
    pub animations: Option<Entries<Vec<String>>>,
    pub meta: Option<MetaSpec>,
}

pub(super) type FrameSpecs = OneOrMany<FrameSpec, Entries<FrameSpec>>;

#[derive(Deserialize)]
pub(super) struct TextureSpec {
    pub image: Option<String>,
    pub frames: FrameSpecs,
}

#[derive(Default, Deserialize)]
pub(super) struct MetaSpec {
    pub image: Option<String>,
    /// Left unparsed, as a fault in a tag matters only if it is played.
    #[serde(rename = "frameTags")]
    pub tags: Option<Vec<Value>>,
    pub slices: Option<Value>,
    pub related_multi_packs: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame, which is an object")]
pub(super) struct FrameSpec {
    /// A name, or from some of Phaser's tools a number.
    pub filename: Option<Value>,
    pub frame: PackedRect,
    pub rotated: Option<bool>,
    pub trimmed: Option<bool>,
    pub sprite_source_size: Option<TrimSpec>,
    pub source_size: Option<SizeSpec>,
    pub duration: Option<Real<1_000_000_000>>,
    /// Both are shares of the source size. `anchor` is PixiJS's word.
    pub pivot: Option<Value>,
    pub anchor: Option<Value>,
    /// Of a polygon, whose box may hold parts of other frames.
    pub vertices: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub(super) struct PackedRect {
    x: PackedPixels,
    y: PackedPixels,
    w: PackedPixels,
    h: PackedPixels,
}

/// Where what was kept of a frame lay in it.
#[derive(Deserialize)]
pub(super) struct TrimSpec {
    x: Option<PackedPixels>,
    y: Option<PackedPixels>,
    w: Option<PackedPixels>,
    h: Option<PackedPixels>,
}

#[derive(Deserialize)]
pub(super) struct SizeSpec {
    w: PackedPixels,
    h: PackedPixels,
}

/// Rounded down, as PixiJS does.
fn whole(pixels: PackedPixels) -> i32 {
    pixels.0.floor() as i32
}

impl PackedRect {
    pub fn rect(&self) -> Rect {
        Rect::from_xywh(whole(self.x), whole(self.y), whole(self.w), whole(self.h))
    }
}

impl TrimSpec {
    /// With what it leaves out taken from `default`.
    pub fn rect(&self, default: Rect) -> Rect {
        let [x, y] = [self.x, self.y].map(|edge| edge.map_or(0, whole));
        Rect::from_xywh(x, y, self.w.map_or(default.width(), whole), self.h.map_or(default.height(), whole))
    }
}

impl SizeSpec {
    pub fn size(&self) -> Size {
        [self.w, self.h].map(|side| whole(side).max(0) as u32).into()
    }
}

/// An object's `x` and `y`, if both are numbers.
pub(super) fn point(object: &Value) -> Option<[f64; 2]> {
    Some([object["x"].as_f64()?, object["y"].as_f64()?])
}

#[derive(Deserialize)]
struct TagSpec {
    name: String,
    from: FrameIndex,
    to: FrameIndex,
    direction: Option<Direction>,
    /// Aseprite writes it as a string.
    repeat: Option<Value>,
}

pub(super) fn parse_tag(tag: &Value) -> Result<TimelineTag, Cause> {
    let spec = TagSpec::deserialize(tag).map_err(|error| Cause::new(tidy_cause(&error)))?;
    let frames = spec.from.u32()..=spec.to.u32();
    Cause::unless(!frames.is_empty(), "it ends before it starts")?;
    let repeat = match spec.repeat {
        None => Some(0),
        Some(Value::String(text)) => text.trim().parse().ok(),
        Some(number) => FrameIndex::deserialize(number).ok().map(FrameIndex::u32),
    };
    let repeat = repeat.ok_or_else(|| cause!("its \"repeat\" is not a number of times"))?;
    Ok(TimelineTag { name: spec.name, frames, direction: spec.direction.unwrap_or_default(), repeat })
}

/// The keys and values of an object, in order. Exporters do not keep the keys unique.
pub(super) struct Entries<T>(pub Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

visited_by!([T: Deserialize<'de>] Entries<T>, Self(Vec::new()));
