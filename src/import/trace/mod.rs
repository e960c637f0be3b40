//! Recorded runs: JSON Lines, one line for each sprite on each frame.
//!
//! This reader knows only `frame`, `id` and `camera`. Its caller says which other keys there are and how each is read,
//! through [`Key`]. A trace can be a million lines, so it is parsed in parallel slices, a line keeps only the values
//! that it has, and each distinct string is kept once.

mod names;
mod slice;

pub(crate) use names::{Names, Token, Word};

use crate::{
    Error, Result,
    input::{Cause, JsonFile, Location, nearest, try_map},
};
use rustc_hash::FxHashMap;
use serde::Deserializer;
use slice::Slice;
use std::ops::Range;

/// Bytes that one task parses.
const SLICE: usize = 1 << 20;

/// How many of the keys that are passed over get a note each. A game may use its own ids as keys.
const MOST_NOTES: usize = 20;

/// A key that gives a sprite a value.
pub(crate) trait Key: Copy + Send + Sync + 'static {
    type Value: Send + Sync;

    fn named(name: &str) -> Option<Self>;

    fn names() -> &'static [&'static str];

    /// Its place among the [`names`](Self::names), of which there are at most 61.
    fn number(self) -> usize;

    /// Whether games use this word for data of their own. A value of quite another type is then passed over.
    fn is_common_word(self) -> bool;

    fn read<'de, D: Deserializer<'de>>(self, value: D, names: &mut Names) -> Result<Self::Value, D::Error>;
}

/// A string of the trace; see [`Trace::text`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Name(u32);

impl Name {
    /// Below [`Trace::name_count`].
    pub fn number(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct TraceLine {
    pub frame: u32,
    pub id: Name,
    /// A bit for each [`Key`] that it has, by number.
    pub keys: u64,
    /// Where it starts in the file.
    offset: u32,
    slice: u32,
    values: Range<u32>,
}

pub(crate) struct Trace<K: Key> {
    file: JsonFile,
    /// The sprites' lines, in the order of the file.
    pub lines: Vec<TraceLine>,
    /// Each frame on which the camera is set, and where to; in the order of the file.
    pub cameras: Vec<(u32, [f64; 2])>,
    /// One more than the last frame named.
    pub frames: u32,
    names: Names,
    /// By slice.
    values: Vec<Vec<K::Value>>,
    /// By slice, the name that each token stands for.
    tokens: Vec<Vec<Name>>,
    passed_over: FxHashMap<Box<str>, slice::PassedOver>,
}

impl<K: Key> Trace<K> {
    pub fn parse(file: JsonFile) -> Result<Self> {
        let text = file.strict();
        let line_end = |from: usize| {
            text.as_bytes().iter().skip(from).position(|&byte| byte == b'\n').map_or(text.len(), |at| from + at + 1)
        };
        let ends: Vec<usize> =
            std::iter::successors(Some(0), |&end| (end < text.len()).then(|| line_end(end + SLICE))).collect();
        let slices = try_map(&ends[1..], |index, &end| Slice::<K>::parse(&file, ends[index]..end))?;

        let mut trace = Self {
            file,
            lines: Vec::new(),
            cameras: Vec::new(),
            frames: 0,
            names: Names::default(),
            values: Vec::new(),
            tokens: Vec::new(),
            passed_over: FxHashMap::default(),
        };
        slices.into_iter().for_each(|slice| trace.append(slice));
        Ok(trace)
    }

    fn append(&mut self, slice: Slice<K>) {
        let tokens: Vec<Name> = slice.names.list.iter().map(|name| Name(self.names.token(name).0)).collect();
        let number = self.values.len() as u32;
        let line = |line: TraceLine| TraceLine { id: tokens[line.id.number()], slice: number, ..line };
        self.lines.extend(slice.lines.into_iter().map(line));
        self.cameras.extend(slice.cameras);
        self.frames = self.frames.max(slice.frames);
        self.values.push(slice.values);
        self.tokens.push(tokens);
        for (key, first) in slice.passed_over {
            self.passed_over.entry(key).or_insert(first);
        }
    }

    pub fn values(&self, line: &TraceLine) -> &[K::Value] {
        &self.values[line.slice as usize][line.values.start as usize..line.values.end as usize]
    }

    /// The name that a token among the values of `line` stands for.
    pub fn name(&self, line: &TraceLine, token: Token) -> Name {
        self.tokens[line.slice as usize][token.0 as usize]
    }

    pub fn text(&self, name: Name) -> &str {
        &self.names.list[name.number()]
    }

    pub fn name_count(&self) -> usize {
        self.names.list.len()
    }

    /// The place of `key` in `line`, or the whole line if it has none.
    pub fn at<'a>(&'a self, line: &TraceLine, key: &'a str) -> impl Location + use<'a, K> {
        KeyOfLine { file: &self.file, offset: line.offset as usize, key }
    }

    /// Says that `key` is passed over, first on `line`.
    pub fn note(&self, line: &TraceLine, key: &str, reason: &str) -> String {
        self.note_at(line.offset as usize, key, reason)
    }

    fn note_at(&self, offset: usize, key: &str, reason: &str) -> String {
        let line = self.file.strict()[..offset].bytes().filter(|&byte| byte == b'\n').count() + 1;
        format!("{}:{line}: the key {key:?} is passed over{reason}", self.file.source.path.display())
    }

    /// A bit for each [`Key`] that was passed over somewhere in parsing.
    pub fn passed_over_keys(&self) -> u64 {
        self.passed_over.keys().filter_map(|name| K::named(name)).fold(0, |keys, key| keys | 1 << key.number())
    }

    /// A note for each key that was passed over in parsing. Those that look like slips come first.
    pub fn notes(&self) -> Vec<String> {
        let real_keys = || K::names().iter().chain(&slice::OWN_KEYS);
        let keys = self.passed_over.iter().map(|(key, first)| (nearest(key, real_keys()), first.offset, &**key));
        let mut keys: Vec<_> = keys.collect();
        keys.sort_by_key(|&(meant, offset, key)| (meant.is_none(), offset, key));
        let note = |&(meant, offset, key): &(Option<&&str>, usize, &str)| match (&self.passed_over[key].reason, meant) {
            (Some(reason), _) => self.note_at(offset, key, &format!(": {reason}")),
            (None, Some(meant)) => self.note_at(offset, key, &format!("; did you mean {meant:?}?")),
            (None, None) => self.note_at(offset, key, ""),
        };
        let mut notes: Vec<String> = keys.iter().take(MOST_NOTES).map(note).collect();
        if let more @ 1.. = keys.len().saturating_sub(MOST_NOTES) {
            notes.push(format!("{}: {more} more keys are passed over", self.file.source.path.display()));
        }
        notes
    }
}

struct KeyOfLine<'a> {
    file: &'a JsonFile,
    offset: usize,
    key: &'a str,
}

impl Location for KeyOfLine<'_> {
    #[cold]
    fn blame(&self, cause: Cause) -> Error {
        let line = self.file.strict()[self.offset..].lines().next().unwrap_or_default();
        let quoted = format!("\"{}\"", self.key);
        let span = line.find(&quoted).map_or(0..line.len(), |at| at..at + quoted.len());
        self.file.source.error(self.offset + span.start..self.offset + span.end, self.key, cause)
    }
}
