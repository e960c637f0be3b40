//! The Glyph Bitmap Distribution Format: a keyword on each line, and each glyph's rows in hexadecimal.

use super::{GlyphPicture, Typeface, white};
use crate::{
    Error, Result,
    geometry::Size,
    input::{Cause, Files, TextFile, offset_in},
};
use encoding_rs::Encoding;
use rustc_hash::FxHashMap;
use std::fmt::Display;

#[derive(Default)]
pub(super) struct Bdf {
    /// From the top of a line to its baseline, and from there to its bottom.
    ascent: i32,
    descent: i32,
    glyphs: FxHashMap<char, Bitmap>,
}

#[derive(Clone, Default)]
struct Bitmap {
    /// Width and height, then from the pen on the baseline to the bottom-left, with y upward.
    bounds: [i32; 4],
    advance: i32,
    /// Four pixels in each, row by row.
    digits: Vec<u8>,
}

/// One line of the file, without the space around it.
#[derive(Clone, Copy)]
struct BdfLine<'a> {
    file: &'a TextFile,
    text: &'a str,
}

impl<'a> BdfLine<'a> {
    fn keyword(&self) -> &'a str {
        self.text.split_ascii_whitespace().next().unwrap_or_default()
    }

    fn rest(&self) -> &'a str {
        self.text[self.keyword().len()..].trim().trim_matches('"')
    }

    fn error(&self, cause: impl Display) -> Error {
        let start = offset_in(&self.file.text, self.text);
        self.file.error(start..start + self.text.len(), "", cause)
    }

    fn numbers<const COUNT: usize>(&self) -> Result<[i32; COUNT]> {
        let words = self.rest().split_ascii_whitespace().take(COUNT);
        let numbers: Vec<i32> = words.map_while(|word| word.parse::<i16>().ok()).map(i32::from).collect();
        numbers
            .try_into()
            .map_err(|_| self.error(format_args!("expected {COUNT} of -32768 to 32767 after the keyword")))
    }
}

impl Bdf {
    pub fn read(file: &TextFile) -> Result<Self> {
        let lines = file.text.split(['\n', '\r']).map(|text| BdfLine { file, text: text.trim_ascii() });
        let mut lines = lines.filter(|line| !line.text.is_empty());
        let mut font = Self::default();
        // What a glyph has unless it says otherwise.
        let mut usual = Bitmap::default();
        let mut metrics = [None; 2];
        let mut charset = [""; 2];
        while let Some(line) = lines.next() {
            match line.keyword() {
                "FONTBOUNDINGBOX" => usual.bounds = line.numbers()?,
                "DWIDTH" => [usual.advance] = line.numbers()?,
                "FONT_ASCENT" => metrics[0] = Some(line.numbers::<1>()?[0]),
                "FONT_DESCENT" => metrics[1] = Some(line.numbers::<1>()?[0]),
                "CHARSET_REGISTRY" => charset[0] = line.rest(),
                "CHARSET_ENCODING" => charset[1] = line.rest(),
                "STARTCHAR" => {
                    let (code, bitmap) = read_glyph(line, &mut lines, usual.clone())?;
                    font.glyphs.extend(code.and_then(|code| character(code, charset)).zip(Some(bitmap)));
                }
                _ => {}
            }
        }
        let [_, height, _, bottom] = usual.bounds;
        font.ascent = metrics[0].unwrap_or(height + bottom);
        font.descent = metrics[1].unwrap_or(-bottom);
        Ok(font)
    }
}

/// The code is `None` for a glyph that stands for no character.
fn read_glyph<'a>(
    start: BdfLine,
    lines: &mut impl Iterator<Item = BdfLine<'a>>,
    mut bitmap: Bitmap,
) -> Result<(Option<u32>, Bitmap)> {
    let mut code = None;
    let mut next = || lines.next().ok_or_else(|| start.error("the file ends in the middle of this glyph"));
    loop {
        let line = next()?;
        match line.keyword() {
            "ENCODING" => code = line.rest().parse().ok(),
            "DWIDTH" => [bitmap.advance] = line.numbers()?,
            "BBX" if bitmap.digits.is_empty() => bitmap.bounds = line.numbers()?,
            "BITMAP" => {
                let size = bitmap.size();
                let wanted = size.width.div_ceil(4) as usize;
                for _ in 0..if wanted == 0 { 0 } else { size.height } {
                    let row = next()?;
                    let digits = row.text.chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
                    let digits = digits.collect::<Option<Vec<u8>>>().filter(|digits| digits.len() >= wanted);
                    let fault = || row.error(format_args!("expected a row of a {size} glyph, in hexadecimal"));
                    bitmap.digits.extend(&digits.ok_or_else(fault)?[..wanted]);
                }
            }
            "ENDCHAR" => return Ok((code, bitmap)),
            "STARTCHAR" => return Err(start.error("this glyph has no ENDCHAR")),
            _ => {}
        }
    }
}

/// Codes are Unicode's, unless the font names a character set of single bytes.
fn character(code: u32, [registry, variant]: [&str; 2]) -> Option<char> {
    let Ok(byte @ 0x80..) = u8::try_from(code) else { return char::from_u32(code) };
    match Encoding::for_label(format!("{registry}-{variant}").as_bytes()).filter(|set| set.is_single_byte()) {
        Some(set) => set.decode_without_bom_handling(&[byte]).0.chars().next(),
        None => char::from_u32(code),
    }
}

impl Bitmap {
    fn size(&self) -> Size {
        Size::new(self.bounds[0].max(0) as u32, self.bounds[1].max(0) as u32)
    }

    fn alpha(&self, x: u32, y: u32) -> u8 {
        let digit = self.digits[(y * self.size().width.div_ceil(4) + x / 4) as usize];
        (digit >> (3 - x % 4) & 1) * 255
    }
}

impl Typeface for Bdf {
    fn line_height(&self) -> i32 {
        self.ascent + self.descent
    }

    fn glyph(&self, character: char, files: &Files) -> Result<Option<GlyphPicture>, Cause> {
        let Some(bitmap) = self.glyphs.get(&character) else { return Ok(None) };
        let [_, height, left, bottom] = bitmap.bounds;
        let is_blank = bitmap.digits.iter().all(|&digit| digit == 0);
        let pixels = if is_blank { None } else { white(bitmap.size(), files, |x, y| bitmap.alpha(x, y))? };
        Ok(Some(GlyphPicture { pixels, offset: [left, self.ascent - bottom - height], advance: bitmap.advance }))
    }
}
