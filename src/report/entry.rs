//! One frame's line of the report.
//!
//! A crowded scene's report is larger than its pictures and nearly all small numbers, so the rects are written by
//! hand from a table.

use super::{Detail, FrameNames, totals::Estimate};
use crate::{
    engine::DisplayModel,
    geometry::{Rect, Size},
    pipeline::Frame,
    system::memory,
};
use serde::Serialize;

/// `[32768,32768,32768,32768],` and room for the last number's whole word.
const RECT_BYTES: usize = 32;

pub(super) struct EntryWriter {
    names: FrameNames,
    detail: Detail,
    display: DisplayModel,
    /// Each number that a rect can hold, then a comma; and in the last byte, their length.
    numerals: Vec<[u8; 8]>,
    name: String,
}

impl EntryWriter {
    pub fn new(view: Size, names: FrameNames, detail: Detail, display: DisplayModel) -> Self {
        let numeral = |number: u32| {
            let mut buffer = itoa::Buffer::new();
            let mut numeral = [b','; 8];
            let digits = buffer.format(number).as_bytes();
            numeral[..digits.len()].copy_from_slice(digits);
            numeral[7] = digits.len() as u8 + 1;
            numeral
        };
        let numerals = (0..=view.width.max(view.height)).map(numeral).collect();
        Self { names, detail, display, numerals, name: String::new() }
    }

    pub fn write(&mut self, frame: &Frame, line: &mut Vec<u8>) {
        let update = frame.update;
        field(line, "{\"frame\":", frame.number);
        field(line, ",\"file\":", self.names.of(frame.number));
        field(line, ",\"refresh\":", update.refresh);
        field(line, ",\"dropped\":", update.dropped);
        if self.detail == Detail::Full {
            line.extend(b",\"erase\":[");
            update.erase.iter().for_each(|&rect| self.rect(line, rect));
            close(line, b"],\"draw\":[");
            for draw in &update.draw {
                self.name.clear();
                frame.write_name(&update.stamps[draw.stamp], &mut self.name);
                memory::make_room(line, self.name.len() + 2 * RECT_BYTES);
                field(line, "{\"sprite\":", &self.name);
                line.extend(b",\"rect\":");
                self.rect(line, draw.rect);
                close(line, b"},");
            }
            close(line, b"],\"present\":[");
            update.present.iter().for_each(|&rect| self.rect(line, rect));
            close(line, b"]");
        }
        field(line, ",\"pixels\":", update.counts.pixels);
        field(line, ",\"cost\":", update.counts.cost);
        if let Some(Estimate { bytes, estimated_ms }) = Estimate::of(update.counts, &self.display) {
            field(line, ",\"bytes\":", bytes);
            field(line, ",\"estimated_ms\":", estimated_ms);
        }
        line.push(b'}');
    }

    /// Writes the rect and a comma.
    #[inline(always)]
    fn rect(&self, line: &mut Vec<u8>, rect: Rect) {
        let start = line.len();
        let mut end = 1;
        memory::make_room(line, RECT_BYTES);
        line.extend_from_slice(&[b'['; RECT_BYTES]);
        let text = &mut line[start..start + RECT_BYTES];
        for number in <[i32; 4]>::from(rect) {
            let numeral = &self.numerals[number as usize];
            text[end..end + 8].copy_from_slice(numeral);
            end += usize::from(numeral[7] % 8);
        }
        text[end - 1..end + 1].copy_from_slice(b"],");
        line.truncate(start + end + 1);
    }
}

#[inline(always)]
pub(super) fn field(line: &mut Vec<u8>, lead: &str, value: impl Serialize) {
    line.extend_from_slice(lead.as_bytes());
    serde_json::to_writer(line, &value).expect("plain values can be written to memory");
}

/// Writes `text` in place of the comma after the last item, if there was one.
#[inline(always)]
fn close(line: &mut Vec<u8>, text: &[u8]) {
    line.pop_if(|last| *last == b',');
    line.extend_from_slice(text);
}
