//! Recorded runs: JSON Lines, one line for each sprite on each frame.
//!
//! A trace can be a million lines, so it is parsed in parallel slices, and a line keeps only the values that it has.

mod names;
mod slice;

use crate::{
    Error, Result,
    input::{JsonFile, try_map},
    raster::Rgb,
};
use names::Names;
use slice::Slice;
use std::{fmt, ops::Range};

/// Bytes that one task parses.
const SLICE: usize = 1 << 20;

/// A string of the trace; see [`Trace::name`].
pub(crate) type Name = u32;

/// One value that a line gives its sprite. An axis is 0 for x and 1 for y.
#[derive(Clone, Copy)]
pub(crate) enum Value {
    Sheet(Name),
    Layer(Name),
    Anchor([i32; 2]),
    Position(u8, f64),
    Z(f64),
    Offset(u8, f64),
    Rotation(f64),
    Scale(f64),
    Stretch(u8, f64),
    Opacity(f64),
    Tint(Rgb),
    CellNumber(u32),
    CellName(Name),
    Animation(Option<Name>),
    Visible(bool),
    Flip(u8, bool),
}

pub(crate) struct Line {
    pub frame: u32,
    pub id: Name,
    /// Where it starts in the file.
    pub offset: u32,
    slice: u32,
    values: Range<u32>,
}

pub(crate) struct Trace {
    file: JsonFile,
    /// The sprites' lines, in the order of the file.
    pub lines: Vec<Line>,
    /// Each frame on which the camera is set, and where to; in the order of the file.
    pub cameras: Vec<(u32, [f64; 2])>,
    /// One more than the last frame named.
    pub frames: u32,
    pub names: Vec<Box<str>>,
    /// By slice.
    values: Vec<Vec<Value>>,
}

impl Trace {
    pub fn parse(file: JsonFile) -> Result<Self> {
        let text = file.strict();
        let line_end = |from: usize| {
            text.as_bytes().iter().skip(from).position(|&byte| byte == b'\n').map_or(text.len(), |at| from + at + 1)
        };
        let ends: Vec<usize> =
            std::iter::successors(Some(0), |&end| (end < text.len()).then(|| line_end(end + SLICE))).collect();
        let slices = try_map(&ends[1..], |index, &end| Slice::parse(&file, ends[index]..end))?;

        let (mut lines, mut cameras, mut frames, mut values) = (Vec::new(), Vec::new(), 0, Vec::new());
        let mut names = Names::default();
        for (index, mut slice) in (0..).zip(slices) {
            let renamed: Vec<Name> = slice.names.list.iter().map(|name| names.number(name)).collect();
            for value in &mut slice.values {
                if let Value::Sheet(name) | Value::Layer(name) | Value::CellName(name) | Value::Animation(Some(name)) =
                    value
                {
                    *name = renamed[*name as usize];
                }
            }
            lines.extend(slice.lines.into_iter().map(|line| Line {
                id: renamed[line.id as usize],
                slice: index,
                ..line
            }));
            cameras.extend(slice.cameras);
            frames = slice.frames.max(frames);
            values.push(slice.values);
        }
        Ok(Self { file, lines, cameras, frames, names: names.list, values })
    }

    pub fn values(&self, line: &Line) -> &[Value] {
        &self.values[line.slice as usize][line.values.start as usize..line.values.end as usize]
    }

    pub fn name(&self, name: Name) -> &str {
        &self.names[name as usize]
    }

    /// A fault in `line`, at `key` if the line has it.
    #[cold]
    pub fn error(&self, line: &Line, key: &str, cause: impl fmt::Display) -> Error {
        let (start, quoted) = (line.offset as usize, format!("\"{key}\""));
        let text = self.file.strict()[start..].lines().next().unwrap_or_default();
        let span = text.find(&quoted).map_or(start..start + text.len(), |at| start + at..start + at + quoted.len());
        self.file.source.error(span, key, cause)
    }
}
