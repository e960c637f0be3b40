//! One frame's element of the page. It holds only numbers, base64 and our own keys, so nothing in it needs escaping.

use super::{json, picture::Patches};
use crate::{
    Result,
    codec::zlib,
    engine::{Counts, DisplayModel},
    geometry::Rect,
    output::OutputFile,
    pipeline::Frame,
    render::SpriteCosts,
};
use base64::{Engine, prelude::BASE64_STANDARD};

/// The lowest at which zlib-rs fits its codes to the data.
const DEFLATE_LEVEL: i32 = 2;

/// A frame, complete but for the numbers of its sprites, which depend on the frames before.
pub(super) struct Record {
    pub counts: Counts,
    start: String,
    /// The sprite and the area of each rect that was drawn.
    draws: Vec<(String, u64)>,
}

impl Record {
    pub fn new(frame: &Frame, picture: &Patches, display: &DisplayModel) -> Self {
        let update = frame.update;
        let drawn: Vec<Rect> = update.draw.iter().map(|draw| draw.rect).collect();
        let lists = [&update.erase, &drawn, &update.present, &picture.sources, &picture.targets];

        let start = format!(
            concat!(
                r#"<script type="application/json" class="frame" data-counts='{}'{}>"#,
                r#"{{"png":"{}","lengths":{:?},"rects":"{}","owners":"#,
            ),
            json(&update.counts.on(display)),
            if picture.whole { " data-whole" } else { "" },
            BASE64_STANDARD.encode(&picture.png),
            lists.map(Vec::len),
            BASE64_STANDARD.encode(packed(lists.into_iter().flatten())),
        );
        let draws = update.draw.iter().map(|draw| {
            let mut owner = String::new();
            frame.write_owner(draw, &mut owner);
            (owner, draw.rect.area())
        });
        Self { counts: update.counts, start, draws: draws.collect() }
    }

    pub fn write(self, sprites: &mut SpriteCosts, file: &mut OutputFile) -> Result<()> {
        let owners: Vec<usize> = self.draws.iter().map(|(name, area)| sprites.add(name, *area)).collect();
        file.write(self.start.as_bytes())?;
        file.write(json(&owners).as_bytes())?;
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
