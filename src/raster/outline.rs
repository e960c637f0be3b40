//! Finds where a picture is not of one flat colour. If it moves a little, only those places can change.

use crate::geometry::Rect;

/// The side of the squares that are tested.
const SQUARE: usize = 8;
const CLEAR: [u8; 4] = [0; 4];

/// Takes a picture's rows from the top down, and gives rects around each pixel that differs from the one to its left
/// or the one above. All round the picture is transparent.
pub(super) struct Outliner {
    bounds: Rect,
    y: i32,
    /// Each has a transparent pixel before the picture's, and at least one after.
    row: Vec<[u8; 4]>,
    row_above: Vec<[u8; 4]>,
    /// For each square of the band of rows in hand.
    has_edge: Vec<bool>,
    rects: Vec<Rect>,
}

impl Outliner {
    pub fn new(bounds: Rect) -> Self {
        let squares = bounds.width() as usize / SQUARE + 1;
        let row = vec![CLEAR; 1 + squares * SQUARE];
        Self { bounds, y: bounds.top, row_above: row.clone(), row, has_edge: vec![false; squares], rects: Vec::new() }
    }

    /// The next row is transparent but for `pixels`, which start at the column `left`.
    pub fn add_row(&mut self, left: i32, pixels: &[[u8; 4]]) {
        std::mem::swap(&mut self.row, &mut self.row_above);
        self.row.fill(CLEAR);
        let places = self.row.iter_mut().skip(1 + (left - self.bounds.left).max(0) as usize);
        places.zip(pixels).for_each(|(place, &pixel)| *place = if pixel[3] == 0 { CLEAR } else { pixel });

        let own = self.row[1..].as_chunks::<SQUARE>().0;
        let neighbours = self.row.as_chunks().0.iter().zip(self.row_above[1..].as_chunks().0);
        for ((has_edge, own), (left, above)) in self.has_edge.iter_mut().zip(own).zip(neighbours) {
            *has_edge |= own != left || own != above;
        }
        self.y += 1;
        if ((self.y - self.bounds.top) as usize).is_multiple_of(SQUARE) {
            self.end_band();
        }
    }

    pub fn finish(mut self) -> Vec<Rect> {
        self.add_row(self.bounds.left, &[]);
        self.end_band();
        self.rects
    }

    fn end_band(&mut self) {
        let top = self.y - 1 - (self.y - 1 - self.bounds.top) % SQUARE as i32;
        let mut left = self.bounds.left;
        for squares in self.has_edge.chunk_by(|a, b| a == b) {
            let right = left + (squares.len() * SQUARE) as i32;
            self.rects.extend(squares[0].then_some(Rect { left, top, right, bottom: self.y }));
            left = right;
        }
        self.has_edge.fill(false);
    }
}
