use super::{Cell, Rgb};
use crate::geometry::Rect;

/// Every pixel of the art is looked up, so the table is sparse enough that the first slot is nearly always the one.
const SLOTS: usize = 4096;

/// The at most 256 colours that a run can show.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    /// Padded to a word each and to every index, so that expanding needs no checks.
    colors: [[u8; 4]; 256],
    len: usize,
    /// A hash table of the colours.
    slots: Box<[ColorSlot; SLOTS]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct ColorSlot {
    color: [u8; 4],
    index: u8,
}

impl ColorSlot {
    fn is_vacant(self) -> bool {
        self.color[3] == 0
    }
}

fn opaque([red, green, blue]: Rgb) -> [u8; 4] {
    [red, green, blue, u8::MAX]
}

impl Palette {
    /// The colours in these parts of cells and `background`, unless there are too many or some would blend into more.
    ///
    /// The background comes last, so the indices that a cell has cached hold for any background.
    pub fn of_parts<'a>(parts: impl IntoIterator<Item = (&'a Cell, Rect)>, background: Rgb) -> Option<Self> {
        let mut palette = Self { colors: [[0; 4]; 256], len: 0, slots: Box::new([ColorSlot::default(); _]) };
        for (cell, rect) in parts {
            for row in cell.distinct_rows_in(rect) {
                for &pixel in row {
                    if palette.slot(pixel).color != pixel && pixel[3] != 0 {
                        palette.add(pixel)?;
                    }
                }
            }
        }
        palette.add(opaque(background))?;
        Some(palette)
    }

    #[cfg(test)]
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a Cell>, background: Rgb) -> Option<Self> {
        Self::of_parts(cells.into_iter().map(|cell| (cell, cell.size().rect())), background)
    }

    fn add(&mut self, color: [u8; 4]) -> Option<()> {
        let place = self.place_of(color);
        if self.slots[place].is_vacant() {
            let index = u8::try_from(self.len).ok().filter(|_| color[3] == u8::MAX)?;
            self.colors[self.len] = color;
            self.slots[place] = ColorSlot { color, index };
            self.len += 1;
        }
        Some(())
    }

    /// The slot that holds a colour, or else the vacant one that would.
    #[inline]
    fn place_of(&self, color: [u8; 4]) -> usize {
        /// 2^32 divided by the golden ratio.
        const FACTOR: u32 = 0x9e37_79b9;
        let mut place = (u32::from_le_bytes(color).wrapping_mul(FACTOR) >> (u32::BITS - SLOTS.ilog2())) as usize;
        while self.slots[place].color != color && !self.slots[place].is_vacant() {
            place = (place + 1) % SLOTS;
        }
        place
    }

    #[inline]
    fn slot(&self, color: [u8; 4]) -> ColorSlot {
        self.slots[self.place_of(color)]
    }

    /// The index of one of the palette's colours.
    pub fn index(&self, color: Rgb) -> u8 {
        let slot = self.slot(opaque(color));
        assert!(!slot.is_vacant(), "{color:?} is not in the palette");
        slot.index
    }

    /// The index of a cell's pixel, or any if it is transparent or in a part that is never shown.
    #[inline]
    pub fn index_if_shown(&self, pixel: [u8; 4]) -> u8 {
        self.slot(pixel).index
    }

    pub fn color(&self, index: u8) -> Rgb {
        let [red, green, blue, _] = self.colors[usize::from(index)];
        [red, green, blue]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn colors(&self) -> impl Iterator<Item = Rgb> {
        (0..self.len).map(|index| self.color(index as u8))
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
