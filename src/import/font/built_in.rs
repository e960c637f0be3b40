//! The font of a text that names no sheet: printable ASCII and the degree sign, drawn in `built_in.txt`.

use super::{GlyphPicture, Typeface, white};
use crate::{
    geometry::Size,
    input::{Cause, Files},
};

/// Blocks of glyphs side by side. Each block has a line of characters, and under each character its picture.
const DRAWING: &str = include_str!("built_in.txt");

/// Seven rows above the baseline and two below.
const GLYPH: Size = Size::new(5, 9);
const ADVANCE: usize = 6;
const LINE_HEIGHT: i32 = 10;

pub(crate) struct BuiltIn;

impl Typeface for BuiltIn {
    fn line_height(&self) -> i32 {
        LINE_HEIGHT
    }

    fn glyph(&self, character: char, files: &Files) -> Result<Option<GlyphPicture>, Cause> {
        let picture = |pixels| Some(GlyphPicture { pixels, offset: [0; 2], advance: ADVANCE as i32 });
        if character == ' ' {
            return Ok(picture(None));
        }
        let lines: Vec<&str> = DRAWING.lines().filter(|line| !line.is_empty()).collect();
        for block in lines.chunks(1 + GLYPH.height as usize) {
            if let Some(left) = block[0].chars().position(|named| named == character) {
                let is_inked = |x: u32, y: u32| block[1 + y as usize].as_bytes()[left + x as usize] == b'#';
                return white(GLYPH, files, |x, y| u8::from(is_inked(x, y)) * 255).map(picture);
            }
        }
        Ok(None)
    }
}
