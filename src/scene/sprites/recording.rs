//! The sprites that a trace puts on one layer, laid out to be read a frame at a time.

use super::{pose::Pose, sheet::Sheet};
use crate::{geometry::Point, raster::Transform};
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Recording {
    /// By frame, then by sprite.
    pub rows: Vec<Row>,
    /// Rows share these for as long as their sprite's stay the same.
    pub looks: Vec<Look>,
    /// By sprite.
    pub names: Arc<[Box<str>]>,
}

/// One sprite on one frame.
pub(crate) struct Row {
    pub frame: u32,
    pub sprite: u32,
    pub look: u32,
    pub cell: u32,
    pub position: Point,
}

/// The values that seldom change.
pub(crate) struct Look {
    pub sheet: Arc<Sheet>,
    pub offset: Point,
    pub z: f64,
    pub transform: Transform,
}

impl Recording {
    pub fn poses(&self, frame: u32) -> impl Iterator<Item = (u64, Pose<'_>)> {
        let rows = &self.rows[self.rows.partition_point(|row| row.frame < frame)..];
        rows.iter().take_while(move |row| row.frame == frame).map(|row| {
            let Look { ref sheet, offset, z, transform } = self.looks[row.look as usize];
            (
                row.sprite.into(),
                Pose { cell: &sheet.cells[row.cell as usize], position: row.position, offset, z, transform },
            )
        })
    }

    pub fn name(&self, sprite: usize) -> &str {
        self.names.get(sprite).map_or("", |name| name)
    }

    /// The most sprites on a frame.
    pub fn most_at_once(&self) -> usize {
        self.rows.chunk_by(|a, b| a.frame == b.frame).map(<[Row]>::len).max().unwrap_or(0)
    }

    pub fn mixes_colors(&self) -> bool {
        self.looks.iter().any(|look| look.transform.mixes_colors())
    }
}
