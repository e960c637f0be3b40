//! The text and XML forms, which have the same tags with the same attributes.

use super::{Character, Description};
use crate::{
    Result,
    geometry::{Rect, round},
    input::{Cause, TextFile, cause, offset_in},
};
use quick_xml::{Reader, escape::unescape, events::Event};
use std::borrow::Cow;

/// A line of the text form, or what lies between `<` and `>`.
struct Tag<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    is_xml: bool,
}

pub fn text(file: &TextFile) -> Result<Description> {
    let mut font = Description::default();
    file.text.split(['\n', '\r']).try_for_each(|line| add(file, line.trim(), false, &mut font))?;
    Ok(font)
}

pub fn xml(file: &TextFile) -> Result<Description> {
    let mut font = Description::default();
    let mut reader = Reader::from_str(&file.text);
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(_) | Event::Empty(_)) => {
                let tag = &file.text[start..reader.buffer_position() as usize];
                add(file, tag.trim_matches(['<', '/', '>']), true, &mut font)?;
            }
            Ok(Event::Eof) => return Ok(font),
            Ok(_) => {}
            Err(error) => return Err(file.error(start..start, "", error)),
        }
    }
}

/// Adds what the tag says to `font`. `text` lies in `file`.
fn add(file: &TextFile, text: &str, is_xml: bool, font: &mut Description) -> Result<()> {
    let tag = Tag::parse(text, is_xml);
    let start = offset_in(&file.text, text);
    tag.add_to(font).map_err(|fault| file.error(start..start + text.len(), tag.name, fault))
}

impl<'a> Tag<'a> {
    fn parse(text: &'a str, is_xml: bool) -> Self {
        let (name, mut rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let mut attributes = Vec::new();
        while let Some((before, after)) = rest.split_once('=') {
            let after = after.trim_start();
            let (value, following) = match after.chars().next() {
                Some(quote @ ('"' | '\'')) => after[1..].split_once(quote).unwrap_or((&after[1..], "")),
                _ => after.split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            // Some tools write letter=""", whose last quote is left over.
            attributes.push((before.split_whitespace().last().unwrap_or_default(), value));
            rest = following;
        }
        Self { name, attributes, is_xml }
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.attributes.iter().find(|attribute| attribute.0 == key).map(|attribute| attribute.1)
    }

    fn required(&self, key: &str) -> Result<&'a str, Cause> {
        self.get(key).ok_or_else(|| cause!("missing attribute {key:?}"))
    }

    /// A distance in pixels. Generators that scale a font write fractions, which are rounded.
    fn pixels(&self, key: &str) -> Result<i32, Cause> {
        let text = self.required(key)?;
        let number = text.trim().parse::<f64>().ok().filter(|number| number.abs() <= u16::MAX.into());
        number.map(|number| round(number) as i32).ok_or_else(|| cause!("{key}: {text:?} is not a number of pixels"))
    }

    fn pixels_or_zero(&self, key: &str) -> Result<i32, Cause> {
        if self.get(key).is_some() { self.pixels(key) } else { Ok(0) }
    }

    /// -1 is the glyph for characters that the font lacks, and becomes an id that no character has.
    fn id(&self, key: &str) -> Result<u32, Cause> {
        let text = self.required(key)?;
        let id = text.trim().parse::<i64>().map_err(|_| cause!("{key}: {text:?} is not a whole number"))?;
        Ok(id.try_into().unwrap_or(u32::MAX))
    }

    fn add_to(&self, font: &mut Description) -> Result<(), Cause> {
        match self.name {
            "common" => {
                font.line_height = Some(self.pixels("lineHeight")?);
                font.page_size = [self.pixels_or_zero("scaleW")?, self.pixels_or_zero("scaleH")?];
                font.is_packed = self.get("packed") == Some("1");
            }
            "page" => {
                let name = self.required("file")?;
                let name = if self.is_xml { unescape(name).map_err(Cause::new)? } else { Cow::Borrowed(name) };
                font.pages.insert(self.id("id")?, name.into_owned());
            }
            "char" => _ = font.characters.insert(self.id("id")?, self.character()?),
            "kerning" => _ = font.kerning.insert([self.id("first")?, self.id("second")?], self.pixels("amount")?),
            "distanceField" => return Err(cause!("its pages are distance fields, not pictures; export a plain font")),
            _ => {}
        }
        Ok(())
    }

    fn character(&self) -> Result<Character, Cause> {
        Ok(Character {
            rect: Rect::from_xywh(self.pixels("x")?, self.pixels("y")?, self.pixels("width")?, self.pixels("height")?),
            offset: [self.pixels_or_zero("xoffset")?, self.pixels_or_zero("yoffset")?],
            advance: self.pixels("xadvance")?,
            page: if self.get("page").is_some() { self.id("page")? } else { 0 },
            channels: self.get("chnl").and_then(|channels| channels.parse().ok()).unwrap_or(0),
        })
    }
}
