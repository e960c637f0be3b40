use super::{Cell, Rgb};
use rustc_hash::FxHashMap;

/// The at most 256 colours that a run can show.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    /// Padded to a word each and to every index, so that expanding needs no checks.
    colors: [[u8; 4]; 256],
    indices: FxHashMap<Rgb, u8>,
}

impl Palette {
    /// The colours of `cells` and `background`, unless there are too many or a cell would blend into more.
    ///
    /// The background comes last, so the indices that a cell has cached hold for any background.
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a Cell>, background: Rgb) -> Option<Self> {
        let mut palette = Self { colors: [[0; 4]; 256], indices: FxHashMap::default() };
        for row in cells.into_iter().flat_map(Cell::distinct_rows) {
            for run in row.chunk_by(|a, b| a == b) {
                match run[0] {
                    [.., 0] => {}
                    [red, green, blue, 255] => palette.add([red, green, blue])?,
                    _ => return None,
                }
            }
        }
        palette.add(background)?;
        Some(palette)
    }

    fn add(&mut self, color: Rgb) -> Option<()> {
        if !self.indices.contains_key(&color) {
            let index = u8::try_from(self.indices.len()).ok()?;
            self.colors[usize::from(index)][..3].copy_from_slice(&color);
            self.indices.insert(color, index);
        }
        Some(())
    }

    /// The index of one of the palette's colours.
    pub fn index(&self, color: Rgb) -> u8 {
        self.indices[&color]
    }

    /// The index of a cell's pixel, or any if it is transparent.
    pub fn index_if_shown(&self, [red, green, blue, alpha]: [u8; 4]) -> u8 {
        if alpha == 0 { 0 } else { self.index([red, green, blue]) }
    }

    pub fn color(&self, index: u8) -> Rgb {
        let [red, green, blue, _] = self.colors[usize::from(index)];
        [red, green, blue]
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn colors(&self) -> impl Iterator<Item = Rgb> {
        (0..self.indices.len()).map(|index| self.color(index as u8))
    }

    /// Writes the colour of each of `indices` to `rgb`.
    pub fn expand(&self, indices: &[u8], rgb: &mut [u8]) {
        // Whole words are quicker to move than triples; each one's spare byte is overwritten by the next.
        let (quads, rest) = indices.as_chunks::<4>();
        let (dozens, tail) = rgb.as_chunks_mut::<12>();
        for (quad, dozen) in quads.iter().zip(dozens) {
            for pixel in 0..3 {
                dozen[pixel * 3..][..4].copy_from_slice(&self.colors[usize::from(quad[pixel])]);
            }
            dozen[9..].copy_from_slice(&self.color(quad[3]));
        }
        for (&index, pixel) in rest.iter().zip(tail.as_chunks_mut().0) {
            *pixel = self.color(index);
        }
    }
}
