//! The sprites of a trace, laid out to be read a frame at a time.

use super::{Art, Pose, Properties, SpriteNumber, SpriteSetup, text};

#[derive(Default)]
pub(crate) struct Recording {
    /// By frame, then by sprite.
    pub rows: Vec<RecordedRow>,
    /// A sprite's rows share a look for as long as only its cell and position change.
    pub looks: Vec<Look>,
    /// Its looks share these in the same way.
    pub setups: Vec<SpriteSetup>,
    pub texts: Vec<Box<str>>,
    /// The places of the rows that have a parent: by frame, then by parent, then by sprite.
    children: Vec<u32>,
}

/// One sprite on one frame.
pub(crate) struct RecordedRow {
    pub frame: u32,
    pub sprite: SpriteNumber,
    pub look: u32,
    pub cell: u32,
    pub position: [f64; 2],
}

pub(crate) struct Look {
    pub setup: u32,
    pub text: Option<u32>,
    /// All but the position.
    pub properties: Properties,
}

impl Recording {
    /// Call this once all the rows are there.
    pub fn index_children(&mut self) {
        if self.setups.iter().any(|setup| setup.parent.is_some()) {
            let mut children: Vec<u32> = (0..self.rows.len() as u32).collect();
            children.retain(|&place| self.frame_and_parent(place).1.is_some());
            children.sort_by_key(|&place| self.frame_and_parent(place));
            self.children = children;
        }
    }

    fn frame_and_parent(&self, place: u32) -> (u32, Option<SpriteNumber>) {
        let row = &self.rows[place as usize];
        (row.frame, self.setup(row).parent)
    }

    pub fn setup(&self, row: &RecordedRow) -> &SpriteSetup {
        &self.setups[self.looks[row.look as usize].setup as usize]
    }

    #[inline]
    pub fn pose(&self, row: &RecordedRow) -> Pose<'_> {
        let look = &self.looks[row.look as usize];
        let [x, y] = row.position;
        Pose {
            sprite: row.sprite,
            setup: &self.setups[look.setup as usize],
            cell: row.cell,
            text: look.text.map_or("", |text| &self.texts[text as usize]),
            properties: Properties { x, y, ..look.properties },
        }
    }

    /// The place of a sprite's row for `frame`.
    pub fn place(&self, sprite: SpriteNumber, frame: u32) -> Option<usize> {
        self.rows.binary_search_by_key(&(frame, sprite), |row| (row.frame, row.sprite)).ok()
    }

    pub(super) fn find(&self, sprite: SpriteNumber, frame: u32) -> Option<&RecordedRow> {
        self.place(sprite, frame).map(|place| &self.rows[place])
    }

    /// Those of the rows at `places`, which rise, that are for `frame`.
    pub(super) fn rows_on<'a>(&'a self, frame: u32, places: &'a [u32]) -> impl Iterator<Item = &'a RecordedRow> {
        let first = places.partition_point(|&place| self.rows[place as usize].frame < frame);
        places[first..].iter().map(|&place| &self.rows[place as usize]).take_while(move |row| row.frame == frame)
    }

    pub(super) fn children(&self, parent: SpriteNumber, frame: u32) -> impl Iterator<Item = &RecordedRow> {
        let wanted = (frame, Some(parent));
        let first = self.children.partition_point(|&place| self.frame_and_parent(place) < wanted);
        let places = self.children[first..].iter().take_while(move |&&place| self.frame_and_parent(place) == wanted);
        places.map(|&place| &self.rows[place as usize])
    }

    /// For each sprite layer, the places of the rows that name it.
    pub(super) fn rows_by_layer(&self, layers: usize) -> Vec<Vec<u32>> {
        let mut by_layer = vec![Vec::new(); layers];
        for (place, row) in (0..).zip(&self.rows) {
            if let Some(layer) = self.setup(row).layer {
                by_layer[layer as usize].push(place);
            }
        }
        by_layer
    }

    /// The most stamps on a frame.
    pub(super) fn most_stamps(&self) -> u64 {
        let of_look = |look: &Look| match (&self.setups[look.setup as usize].art, look.text) {
            (Art::Cells(sheet), _) => sheet.stamps_for_a_cell(),
            (_, Some(text)) => text::most_characters(&self.texts[text as usize], look.properties.number),
            _ => 0,
        };
        let by_look: Vec<u64> = self.looks.iter().map(of_look).collect();
        let frames = self.rows.chunk_by(|a, b| a.frame == b.frame);
        frames.map(|rows| rows.iter().map(|row| by_look[row.look as usize]).sum()).max().unwrap_or(0)
    }
}
