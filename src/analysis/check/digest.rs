//! Digests of files and of pixels. Indexes store them, so they can never change; `docs/ci.md` defines them.

use crate::{capture::Shot, geometry::Rect, raster::Surface};
use serde::{Deserialize, Serialize, Serializer};
use std::num::ParseIntError;
use twox_hash::XxHash3_64;

/// 64 bits of XXH3, written in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Digest(u64);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(XxHash3_64::oneshot(bytes))
    }

    /// Of the pixels of `shot` that lie outside `ignore`.
    pub fn of_shot(shot: &Shot, ignore: &[Rect]) -> Self {
        Digester::new(ignore).digest(&shot.color, shot.alpha.as_deref(), &[shot.size().rect()])
    }

    pub fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }
}

impl TryFrom<String> for Digest {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<Self, ParseIntError> {
        u64::from_str_radix(&text, 16).map(Self)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:016x}", self.0))
    }
}

/// Digests the pictures of one canvas. It keeps a digest of each row, so a frame costs only the rows that changed.
pub(super) struct Digester<'a> {
    ignore: &'a [Rect],
    rows: Vec<[u8; 8]>,
}

impl<'a> Digester<'a> {
    /// The pixels in `ignore` will make no difference.
    pub fn new(ignore: &'a [Rect]) -> Self {
        Self { ignore, rows: Vec::new() }
    }

    /// `changed` holds every pixel that differs from the last picture: all of them at first, or after a new size.
    pub fn digest(&mut self, color: &Surface, alpha: Option<&[u8]>, changed: &[Rect]) -> Digest {
        let view = color.size().rect();
        let width = view.width() as usize;
        let mut is_stale = vec![false; view.height() as usize];
        changed.iter().for_each(|rect| is_stale[rect.top as usize..rect.bottom as usize].fill(true));
        self.rows.resize(is_stale.len(), [0; 8]);

        let mut bytes = vec![0; 4 * width];
        for y in (0..is_stale.len()).filter(|&y| is_stale[y]) {
            let row = Rect::from_xywh(0, y as i32, view.width(), 1);
            let (colors, alphas) = bytes.split_at_mut(3 * width);
            color.read_rgb(row, colors);
            let seen_through = alpha.map(|alpha| &alpha[y * width..][..width]);
            let seen_through = seen_through.filter(|alphas| alphas.iter().any(|&alpha| alpha < 255));
            seen_through.into_iter().for_each(|row| alphas.copy_from_slice(row));
            for ignored in self.ignore.iter().filter_map(|rect| rect.intersection(row)) {
                colors[3 * ignored.left as usize..3 * ignored.right as usize].fill(0);
                alphas[ignored.left as usize..ignored.right as usize].fill(0);
            }
            let channels = if seen_through.is_some() { 4 } else { 3 };
            self.rows[y] = Digest::of(&bytes[..channels * width]).to_bytes();
        }
        let rects = [view].into_iter().chain(self.ignore.iter().copied());
        let shape: Vec<u8> = rects.flat_map(<[i32; 4]>::from).flat_map(i32::to_le_bytes).collect();
        Digest::of(&[&shape, self.rows.as_flattened()].concat())
    }
}
