//! The frames whose pictures `check --update` stores.

use super::FrameNumber;
use crate::input::{OneOrMany, inline_schema, visit_plain_values, visited_by};
use serde::{
    Deserialize,
    de::{self, Unexpected, Visitor},
};
use std::{fmt, ops::Range};

pub(crate) type KeepSpec = OneOrMany<KeptFrames>;

/// A frame's number, a range such as `"10..20"` or `"10.."`, or `"all"`.
pub(crate) struct KeptFrames(Range<u32>);

impl KeepSpec {
    pub fn ranges(self) -> Vec<Range<u32>> {
        match self {
            Self::One(frames) => vec![frames.0],
            Self::Many(list) => list.into_iter().map(|frames| frames.0).collect(),
        }
    }
}

impl Visitor<'_> for KeptFrames {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a frame's number, a range such as \"10..20\", or \"all\"")
    }

    visit_plain_values!(
        FrameNumber,
        |frame| Self(frame.u32()..frame.u32().saturating_add(1)),
        visit_i64: i64, visit_u64: u64, visit_f64: f64
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        parse_kept_frames(text).map(Self).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

/// Reads `10..20`, which may be open at either end, or `all`.
pub fn parse_kept_frames(text: &str) -> Option<Range<u32>> {
    let end = |text: &str, open: u32| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
    let (start, stop) = if text == "all" { ("", "") } else { text.split_once("..")? };
    Some(end(start, 0)?..end(stop, u32::MAX)?).filter(|range| !range.is_empty())
}

visited_by!([] KeptFrames, Self(0..0));
inline_schema!([] KeptFrames, |_| {"type": ["integer", "string"], "minimum": 0, "pattern": "^(all|[0-9]*\\.\\.[0-9]*)$"});
