//! One frame's element of the page. It holds only numbers and base64, so nothing in it needs escaping.

use super::{picture::Picture, roster::Roster};
use crate::{Result, codec::zlib, geometry::Rect, output::OutputFile, pipeline::Frame};
use base64::{Engine, prelude::BASE64_STANDARD};

/// The lowest at which zlib-rs fits its codes to the data.
const DEFLATE_LEVEL: i32 = 2;

/// A frame, complete but for the numbers of its sprites, which depend on the frames before.
pub(super) struct Record {
    start: String,
    /// The sprite and the area of each rect that was drawn.
    draws: Vec<(String, u64)>,
}

impl Record {
    pub fn new(frame: &Frame, picture: &Picture) -> Self {
        let update = frame.update;
        let counts = update.counts.named().map(|(_, count)| count);
        let drawn: Vec<Rect> = update.draw.iter().map(|draw| draw.rect).collect();
        let lists = [&update.erase, &drawn, &update.present, &picture.sources, &picture.targets];

        let start = format!(
            concat!(
                r#"<script type="application/json" class="frame" data-counts="{:?}"{}>"#,
                r#"{{"png":"{}","lengths":{:?},"rects":"{}","sprites":"#,
            ),
            counts,
            if picture.whole { " data-whole" } else { "" },
            BASE64_STANDARD.encode(&picture.png),
            lists.map(Vec::len),
            BASE64_STANDARD.encode(packed(lists.into_iter().flatten())),
        );
        let draws = update.draw.iter().map(|draw| (frame.name(&update.stamps[draw.stamp]), draw.rect.area()));
        Self { start, draws: draws.collect() }
    }

    pub fn write(self, roster: &mut Roster, file: &mut OutputFile) -> Result<()> {
        let sprites: Vec<usize> = self.draws.into_iter().map(|(name, area)| roster.add(name, area)).collect();
        file.write(self.start.as_bytes())?;
        file.write(&serde_json::to_vec(&sprites).expect("numbers can be written to memory"))?;
        file.write(b"}</script>\n")
    }
}

/// A zlib stream of every rect's x, then every y, width and height, each in 16 little-endian bits.
///
/// `present` mostly repeats `erase` and `draw`. In columns, even a crowd's repeats lie within deflate's reach.
fn packed<'a>(rects: impl Iterator<Item = &'a Rect>) -> Vec<u8> {
    let mut columns = [const { Vec::new() }; 4];
    for &rect in rects {
        for (column, number) in columns.iter_mut().zip(<[i32; 4]>::from(rect)) {
            column.extend((number as u16).to_le_bytes());
        }
    }
    zlib(&columns.concat(), DEFLATE_LEVEL)
}
