//! The binary form, version 3: blocks of little-endian records, each after its type and length.

use super::{Character, Description};
use crate::{
    geometry::Rect,
    input::{Cause, cause},
};

const COMMON: u8 = 2;
const PAGES: u8 = 3;
const CHARACTERS: u8 = 4;
const KERNING: u8 = 5;

pub fn binary(bytes: &[u8]) -> Result<Description, Cause> {
    let cut_short = || cause!("is a BMFont that ends in the middle of a block");
    let (&[.., version], mut rest) = bytes.split_first_chunk::<4>().ok_or_else(cut_short)?;
    Cause::unless(version == 3, format_args!("is a binary BMFont of version {version}; only version 3 is read"))?;
    let mut font = Description::default();
    while !rest.is_empty() {
        let (header, after) = rest.split_first_chunk::<5>().ok_or_else(cut_short)?;
        let block;
        (block, rest) = after.split_at_checked(long(header, 1) as usize).ok_or_else(cut_short)?;
        match header[0] {
            COMMON => {
                let common = block.first_chunk::<11>().ok_or_else(cut_short)?;
                font.line_height = Some(unsigned(common, 0));
                font.page_size = [unsigned(common, 4), unsigned(common, 6)];
                // The specification calls it bit 7, and counts from the other end. Tools have taken it both ways.
                font.is_packed = common[10] & 0x81 != 0;
            }
            PAGES => {
                let names = block.split(|&byte| byte == 0).filter(|name| !name.is_empty());
                font.pages.extend((0..).zip(names.map(|name| String::from_utf8_lossy(name).into_owned())));
            }
            CHARACTERS => font.characters.extend(block.as_chunks().0.iter().map(character)),
            KERNING => {
                let pair = |record: &[u8; 10]| ([long(record, 0), long(record, 4)], signed(record, 8));
                font.kerning.extend(block.as_chunks().0.iter().map(pair));
            }
            _ => {}
        }
    }
    Ok(font)
}

fn character(record: &[u8; 20]) -> (u32, Character) {
    let [x, y, width, height] = [4, 6, 8, 10].map(|at| unsigned(record, at));
    let character = Character {
        rect: Rect::from_xywh(x, y, width, height),
        offset: [signed(record, 12), signed(record, 14)],
        advance: signed(record, 16),
        page: record[18].into(),
        channels: record[19],
    };
    (long(record, 0), character)
}

fn long(record: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([record[at], record[at + 1], record[at + 2], record[at + 3]])
}

fn unsigned(record: &[u8], at: usize) -> i32 {
    u16::from_le_bytes([record[at], record[at + 1]]).into()
}

fn signed(record: &[u8], at: usize) -> i32 {
    i16::from_le_bytes([record[at], record[at + 1]]).into()
}
