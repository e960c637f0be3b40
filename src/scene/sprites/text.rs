//! Lays out a text: fills in its number, breaks it into lines and aligns them.

use super::{Font, Glyph};
use crate::geometry::round;
use std::fmt::Write;

/// No glyph is put further than this from its text's top-left, so that anchors stay within `i32`.
const FURTHEST: i64 = 1 << 30;

/// A letter's key has its place within its line in these low bits, and its line in the rest.
const COLUMN_BITS: u32 = 19;

/// Where the lines of a text stand in its box, which is as wide as its `wrap` or else its longest line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// Against the left side.
    #[default]
    Left,
    /// In the middle, or half a pixel to its left.
    Center,
    /// Against the right side.
    Right,
}

#[derive(Clone, Copy)]
pub(crate) struct TextStyle {
    /// Among the scene's.
    pub font: u32,
    pub align: Align,
    /// The width at which lines break.
    pub wrap: Option<u32>,
}

/// A stretch of a text that has a number.
pub(crate) enum Part<'a> {
    Literal(&'a str),
    /// The number, padded with zeros to this many characters: `{}`, or `{:02}` and the like.
    Number {
        width: usize,
    },
}

pub(crate) fn parts(mut text: &str) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || {
        let (part, length) = match *text.as_bytes() {
            [] => return None,
            [b'{', b'}', ..] => (Part::Number { width: 0 }, 2),
            [b'{', b':', b'0', digit @ b'1'..=b'9', b'}', ..] => (Part::Number { width: (digit - b'0').into() }, 5),
            _ => {
                let end = text.bytes().skip(1).position(|byte| byte == b'{').map_or(text.len(), |brace| brace + 1);
                (Part::Literal(&text[..end]), end)
            }
        };
        text = &text[length..];
        Some(part)
    })
}

/// The most characters in `text` when it is filled with a number no larger in size than `number`.
pub(super) fn most_characters(text: &str, number: Option<f64>) -> u64 {
    let Some(number) = number else { return text.chars().count() as u64 };
    let sign_and_digits = 2 + round(number.abs()).checked_ilog10().unwrap_or(0) as usize;
    let length = |part| match part {
        Part::Literal(literal) => literal.chars().count() as u64,
        Part::Number { width } => width.max(sign_and_digits) as u64,
    };
    parts(text).map(length).sum()
}

/// A glyph in its place.
pub(super) struct Letter<'art> {
    pub glyph: &'art Glyph,
    /// From the text's top-left to the glyph's.
    pub corner: [i32; 2],
    /// Its line, and its place counted from the side that the line is aligned to. A letter that stays put as the
    /// text changes thus keeps its key, and is not painted again.
    pub key: u64,
    /// Its place among the characters of the text, line breaks included.
    index: usize,
    /// Where the pen stands on its line.
    pen: i64,
    is_space: bool,
}

struct TextLine {
    /// One past its last letter.
    end: usize,
    width: i64,
}

#[derive(Default)]
pub(super) struct TextLayout<'art> {
    /// The width and height of its box.
    pub extent: [i32; 2],
    letters: Vec<Letter<'art>>,
    lines: Vec<TextLine>,
    filled: String,
}

impl<'art> TextLayout<'art> {
    /// Lays out `text` in place of the last one.
    pub fn set(&mut self, text: &str, number: Option<f64>, font: &'art Font, style: &TextStyle) {
        let mut filled = std::mem::take(&mut self.filled);
        if let Some(number) = number {
            fill(text, round(number), &mut filled);
        }
        self.break_lines(if number.is_some() { &filled } else { text }, font, style.wrap.map_or(i64::MAX, i64::from));
        self.filled = filled;
        self.align(font, style);
    }

    /// The letters among the first `reveal` characters.
    pub fn revealed(&self, reveal: Option<f64>) -> impl Iterator<Item = &Letter<'art>> {
        let count = reveal.map_or(i64::MAX, round);
        self.letters.iter().take_while(move |letter| (letter.index as i64) < count)
    }

    fn break_lines(&mut self, text: &str, font: &'art Font, wrap: i64) {
        self.letters.clear();
        self.lines.clear();
        let mut previous = None;
        for (index, character) in text.chars().enumerate() {
            // Loading has found a glyph for every character but the line break.
            let Some(glyph) = font.glyph(character) else {
                self.end_line(self.letters.len(), false);
                previous = None;
                continue;
            };
            let pen = previous.map_or(0, |previous| {
                self.letters[self.letters.len() - 1].right() + i64::from(font.kerning([previous, character]))
            });
            self.letters.push(Letter { glyph, corner: [0; 2], key: 0, index, pen, is_space: character == ' ' });
            previous = Some(character);
            while character != ' ' && self.letters[self.letters.len() - 1].right() > wrap && self.wrap_line() {}
        }
        self.end_line(self.letters.len(), false);
    }

    fn line_start(&self) -> usize {
        self.lines.last().map_or(0, |line| line.end)
    }

    /// Moves the last word to a new line, or just the last letter if the word is the line's first. Says whether
    /// there was anything to leave behind.
    fn wrap_line(&mut self) -> bool {
        let start = self.line_start();
        let line = &self.letters[start..];
        let indent = line.iter().take_while(|letter| letter.is_space).count();
        let kept = match line[indent..].iter().rposition(|letter| letter.is_space) {
            Some(space) => indent + space + 1,
            None if line.len() > indent + 1 => line.len() - 1,
            None => return false,
        };
        self.end_line(start + kept, true);
        let shift = self.letters[start + kept].pen;
        self.letters[start + kept..].iter_mut().for_each(|letter| letter.pen -= shift);
        true
    }

    /// The spaces at which a line was wrapped are no part of its width.
    fn end_line(&mut self, end: usize, is_wrapped: bool) {
        let last = self.letters[self.line_start()..end].iter().rfind(|letter| !(is_wrapped && letter.is_space));
        self.lines.push(TextLine { end, width: last.map_or(0, Letter::right) });
    }

    fn align(&mut self, font: &Font, style: &TextStyle) {
        let near = |distance: i64| distance.clamp(-FURTHEST, FURTHEST) as i32;
        let longest = || self.lines.iter().map(|line| line.width).max().unwrap_or(0);
        let width = style.wrap.map_or_else(longest, i64::from);
        let mut start = 0;
        let mut top = 0;
        for (row, line) in (0..).zip(&self.lines) {
            let left = match style.align {
                Align::Left => 0,
                Align::Center => (width - line.width).div_euclid(2),
                Align::Right => width - line.width,
            };
            let letters = &mut self.letters[start..line.end];
            let count = letters.len() as u64;
            for (column, letter) in (0..).zip(letters) {
                let [x, y] = letter.glyph.offset.map(i64::from);
                letter.corner = [near(left + letter.pen + x), near(top + y)];
                letter.key = row << COLUMN_BITS | if style.align == Align::Right { count - 1 - column } else { column };
            }
            start = line.end;
            top += i64::from(font.line_height);
        }
        self.extent = [near(width), near(top)].map(|side| side.min(FURTHEST as i32 - 1));
    }
}

impl Letter<'_> {
    /// Where it leaves the pen.
    fn right(&self) -> i64 {
        self.pen + i64::from(self.glyph.advance)
    }
}

fn fill(text: &str, number: i64, filled: &mut String) {
    filled.clear();
    for part in parts(text) {
        match part {
            Part::Literal(literal) => filled.push_str(literal),
            Part::Number { width } => write!(filled, "{number:0width$}").expect("a string takes any text"),
        }
    }
}
