//! A text in a grid font, set word by word into one picture.

use image::{RgbaImage, imageops};
use serde_json::Value;

/// The name that the oracle gives the built-in font, as a grid.
pub const BUILT_IN: &str = "";

/// Only the drawing is shared: blocks with a line of characters, and nine rows of their pictures.
const DRAWING: &str = include_str!("../../../src/import/font/built_in.txt");

fn built_in_blocks() -> Vec<Vec<&'static str>> {
    let lines: Vec<&str> = DRAWING.lines().collect();
    lines.split(|line| line.is_empty()).map(<[&str]>::to_vec).collect()
}

pub fn built_in_characters() -> String {
    built_in_blocks().iter().flat_map(|block| block[0].split_whitespace()).collect()
}

pub fn built_in_cells() -> Vec<RgbaImage> {
    let mut cells = Vec::new();
    for block in built_in_blocks() {
        for glyph in 0..block[0].split_whitespace().count() {
            let ink = |x: u32, y: u32| block.get(1 + y as usize)?.split(' ').nth(glyph)?.chars().nth(x as usize);
            cells.push(RgbaImage::from_fn(6, 10, |x, y| [if ink(x, y) == Some('#') { 255 } else { 0 }; 4].into()));
        }
    }
    cells
}

pub fn fill(text: &str, number: i64) -> String {
    let pad = |text: String, width: usize| text.replace(&format!("{{:0{width}}}"), &format!("{number:0width$}"));
    (1..=9).fold(text.replace("{}", &number.to_string()), pad)
}

/// The picture, and how many blank columns it has on each side of the text's box.
pub fn picture(text: &str, reveal: Option<i64>, sprite: &Value, chars: &str, cells: &[RgbaImage]) -> (RgbaImage, i64) {
    let [advance, height] = [cells[0].width(), cells[0].height()].map(i64::from);
    let wrap = sprite["wrap"].as_i64();
    let shown = |(index, character)| (character, reveal.is_none_or(|count| (index as i64) < count));
    let characters: Vec<(char, bool)> = text.chars().enumerate().map(shown).collect();
    let columns = wrap.map_or(usize::MAX, |wrap| (wrap / advance) as usize);
    let lines: Vec<_> = characters.split(|letter| letter.0 == '\n').flat_map(|line| wrapped(line, columns)).collect();

    let longest = lines.iter().map(Vec::len).max().unwrap() as i64 * advance;
    let width = wrap.unwrap_or(longest);
    let mut picture = RgbaImage::new((width + 2 * longest) as u32, lines.len() as u32 * height as u32);
    for (row, line) in (0..).zip(lines) {
        let slack = width - line.len() as i64 * advance;
        let left = match sprite["align"].as_str() {
            Some("center") => slack.div_euclid(2),
            Some("right") => slack,
            _ => 0,
        };
        for (column, (character, is_shown)) in (0..).zip(line) {
            if let Some(cell) = chars.chars().position(|known| known == character).filter(|_| is_shown) {
                imageops::replace(&mut picture, &cells[cell], longest + left + column * advance, row * height);
            }
        }
    }
    (picture, longest)
}

fn wrapped(paragraph: &[(char, bool)], columns: usize) -> Vec<Vec<(char, bool)>> {
    let is_space = |letter: &(char, bool)| letter.0 == ' ';
    let mut lines = vec![Vec::new()];
    let break_line = |lines: &mut Vec<Vec<(char, bool)>>| {
        let line = lines.last_mut().unwrap();
        if !line.iter().all(is_space) {
            while line.pop_if(|letter| is_space(letter)).is_some() {}
            lines.push(Vec::new());
        }
    };
    for run in paragraph.chunk_by(|a, b| is_space(a) == is_space(b)) {
        if !is_space(&run[0]) && lines.last().unwrap().len() + run.len() > columns {
            break_line(&mut lines);
        }
        for letter in run {
            if !is_space(letter) && lines.last().unwrap().len() >= columns {
                break_line(&mut lines);
            }
            lines.last_mut().unwrap().push(*letter);
        }
    }
    lines
}
