use super::{
    chunk::{self, END},
    deflate::{Splicer, Tuning},
};
use crate::{
    geometry::{Point, Rect},
    raster::Surface,
};

/// A PNG whose one `IDAT` chunk is kept up to date in place.
pub(super) struct FastPng {
    splicer: Splicer,
    /// Where the chunk's data starts.
    data_start: usize,
}

impl FastPng {
    pub fn new(canvas: &Surface, tuning: &Tuning) -> Self {
        let mut prefix = chunk::header(canvas);
        prefix.extend(b"\0\0\0\0IDAT");
        Self { splicer: Splicer::new(canvas, tuning, &prefix), data_start: prefix.len() }
    }

    pub fn encode(&mut self, canvas: &Surface, origin: Point, changed: &[Rect]) -> &[u8] {
        let (file, data_end) = self.splicer.compress(canvas, origin, changed);
        file[self.data_start - 8..][..4].copy_from_slice(&((data_end - self.data_start) as u32).to_be_bytes());
        let checksum = crc32fast::hash(&file[self.data_start - 4..data_end]);
        file[data_end..][..4].copy_from_slice(&checksum.to_be_bytes());
        file[data_end + 4..][..END.len()].copy_from_slice(END);
        &file[..data_end + 4 + END.len()]
    }
}
