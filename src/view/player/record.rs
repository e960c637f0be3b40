//! One frame's element of the page. It holds only numbers, base64 and our own keys, so nothing in it needs escaping.

use super::{audit::FrameAudit, json, picture::Patches};
use crate::{
    Result,
    analysis::audit::SentCounts,
    codec::zlib,
    engine::{Counts, DisplayModel},
    geometry::Rect,
    output::OutputFile,
    pipeline::Frame,
    render::SpriteCosts,
    system::memory,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Serialize;
use std::ops::AddAssign;

/// The lowest at which zlib-rs fits its codes to the data.
const DEFLATE_LEVEL: i32 = 2;

/// The counts of a frame or a run.
#[derive(Clone, Copy, Default)]
pub(super) struct PageCounts {
    counts: Counts,
    /// Only a capture with rects has these.
    faults: Option<Faults>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Faults {
    wasted: u64,
    missed: u64,
}

impl PageCounts {
    /// An object with the report's and the audit's names for them.
    pub fn json(&self, display: &DisplayModel) -> String {
        #[derive(Serialize)]
        struct Named<C> {
            #[serde(flatten)]
            counts: C,
            #[serde(flatten)]
            faults: Option<Faults>,
        }
        json(&Named { counts: self.counts.on(display), faults: self.faults })
    }
}

impl AddAssign for PageCounts {
    fn add_assign(&mut self, other: Self) {
        self.counts += other.counts;
        if let Some(Faults { wasted, missed }) = other.faults {
            let sums = self.faults.get_or_insert_default();
            sums.wasted += wasted;
            sums.missed += missed;
        }
    }
}

/// A frame, complete but for the numbers of its sprites, which depend on the frames before.
pub(super) struct Record {
    pub counts: PageCounts,
    start: String,
    /// The sprite and the area of each rect that was drawn.
    draws: Vec<(String, u64)>,
}

impl Record {
    pub fn new(frame: &Frame, picture: &Patches, audit: &FrameAudit, display: &DisplayModel) -> Self {
        let update = frame.update;
        let drawn: Vec<Rect> = update.draw.iter().map(|draw| draw.rect).collect();
        let lists = [&update.erase, &drawn, &update.present, &picture.sources, &picture.targets, &audit.missed_spots];
        let faults = audit.counts.map(|SentCounts { wasted, missed, .. }| Faults { wasted, missed });
        let counts = PageCounts { counts: update.counts, faults };
        // The picture as base64, and again in the element.
        memory::expect(4 * picture.png.len());

        let start = format!(
            concat!(
                r#"<script type="application/json" class="frame" data-counts='{}'{}>"#,
                r#"{{"png":"{}","missed":"{}","lengths":{:?},"rects":"{}","owners":"#,
            ),
            counts.json(display),
            if picture.whole { " data-whole" } else { "" },
            BASE64_STANDARD.encode(&picture.png),
            BASE64_STANDARD.encode(&audit.missed_png),
            lists.map(Vec::len),
            BASE64_STANDARD.encode(packed(lists.into_iter().flatten())),
        );
        let draws = update.draw.iter().map(|draw| {
            let mut owner = String::new();
            frame.write_owner(draw, &mut owner);
            memory::expect(owner.capacity() + size_of::<(String, u64)>());
            (owner, draw.rect.area())
        });
        Self { counts, start, draws: draws.collect() }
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
