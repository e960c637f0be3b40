use crate::geometry::{Rect, Size};

/// A set of pixels of a view, a bit for each. Pixel `x` of a row is bit `x % 64` of its word `x / 64`.
pub(crate) struct PixelMask {
    size: Size,
    /// Words in a row, with one to spare for reads and writes that straddle two.
    stride: usize,
    words: Vec<u64>,
}

impl PixelMask {
    pub fn new(size: Size) -> Self {
        let stride = size.width.div_ceil(64) as usize + 1;
        Self { size, stride, words: vec![0; stride * size.height as usize] }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Adds the pixel at `x + n` for each bit `n` of `pixels`. Returns how many are new.
    #[inline(always)]
    pub fn insert(&mut self, x: usize, y: i32, pixels: u64) -> u32 {
        let spread = u128::from(pixels) << (x % 64);
        let low = spread as u64;
        let high = (spread >> 64) as u64;
        let pair = &mut self.words[y as usize * self.stride + x / 64..][..2];
        let new = (low & !pair[0]).count_ones() + (high & !pair[1]).count_ones();
        pair[0] |= low;
        pair[1] |= high;
        new
    }

    /// Adds the pixels of `rect`.
    pub fn fill(&mut self, rect: Rect) {
        self.edit(rect, |word, inside| word | inside);
    }

    /// Takes the pixels of `rect` out.
    pub fn remove(&mut self, rect: Rect) {
        self.edit(rect, |word, inside| word & !inside);
    }

    fn edit(&mut self, rect: Rect, edit: impl Fn(u64, u64) -> u64) {
        for column in rect.left / 64..=(rect.right - 1) / 64 {
            let from = (rect.left - column * 64).max(0);
            let to = (rect.right - column * 64).min(64);
            let inside = u64::MAX >> (64 - (to - from)) << from;
            for y in rect.top..rect.bottom {
                let word = &mut self.words[y as usize * self.stride + column as usize];
                *word = edit(*word, inside);
            }
        }
    }

    /// The words of each row.
    pub fn rows(&self) -> impl Iterator<Item = &[u64]> {
        self.words.chunks_exact(self.stride).map(|row| &row[..row.len() - 1])
    }

    /// Row `y` between the sides of `rect`, as words that start at its left.
    #[inline]
    fn row_in(&self, rect: Rect, y: i32) -> impl Iterator<Item = u64> {
        let pairs = self.words[y as usize * self.stride + rect.left as usize / 64..].windows(2);
        (0..rect.width()).step_by(64).zip(pairs).map(move |(done, pair)| {
            let word = ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (rect.left % 64)) as u64;
            word & u64::MAX >> (64 - (rect.width() - done).min(64))
        })
    }

    pub fn count_in(&self, rect: Rect) -> u64 {
        (rect.top..rect.bottom).flat_map(|y| self.row_in(rect, y)).map(|word| u64::from(word.count_ones())).sum()
    }

    /// Sets `columns` to the columns of `rect` that hold a pixel, counted from its left.
    pub fn columns_in(&self, rect: Rect, columns: &mut Vec<u64>) {
        columns.clear();
        columns.extend(self.row_in(rect, rect.top));
        for y in rect.top + 1..rect.bottom {
            columns.iter_mut().zip(self.row_in(rect, y)).for_each(|(column, word)| *column |= word);
        }
    }

    /// The smallest rect around the pixels in `rect`.
    pub fn hull_in(&self, rect: Rect) -> Option<Rect> {
        let mut hull = Rect { left: i32::MAX, top: i32::MAX, right: 0, bottom: 0 };
        for y in rect.top..rect.bottom {
            for (x, word) in (rect.left..).step_by(64).zip(self.row_in(rect, y)).filter(|&(_, word)| word != 0) {
                let left = x + word.trailing_zeros() as i32;
                let right = x + 64 - word.leading_zeros() as i32;
                hull = hull.hull(Rect { left, top: y, right, bottom: y + 1 });
            }
        }
        (!hull.is_empty()).then_some(hull)
    }

    /// The pixels of `rect`, moved to the origin.
    pub fn crop(&self, rect: Rect) -> Self {
        let mut cropped = Self::new(rect.size());
        for (row, y) in cropped.words.chunks_exact_mut(cropped.stride).zip(rect.top..) {
            row.iter_mut().zip(self.row_in(rect, y)).for_each(|(to, from)| *to = from);
        }
        cropped
    }

    /// A mask with one pixel for each block of `unit` that holds any.
    pub fn coarsened(&self, unit: Size) -> Self {
        let size = Size::new(self.size.width.div_ceil(unit.width), self.size.height.div_ceil(unit.height));
        let mut coarse = Self::new(size);
        for (y, row) in (0..).zip(self.rows()) {
            for (base, &(mut word)) in (0..).step_by(64).zip(row) {
                while word != 0 {
                    let column = (base + word.trailing_zeros()) / unit.width;
                    coarse.insert(column as usize, (y / unit.height) as i32, 1);
                    word &= u64::MAX.checked_shl((column + 1) * unit.width - base).unwrap_or(0);
                }
            }
        }
        coarse
    }

    /// The mask with x and y swapped.
    pub fn transposed(&self) -> Self {
        let mut turned = Self::new(Size::new(self.size.height, self.size.width));
        for (band, rows) in self.words.chunks(64 * self.stride).enumerate() {
            for (column, turned_rows) in turned.words.chunks_mut(64 * turned.stride).enumerate() {
                let mut block = [0; 64];
                block.iter_mut().zip(rows.chunks_exact(self.stride)).for_each(|(to, row)| *to = row[column]);
                transpose_block(&mut block);
                turned_rows.chunks_exact_mut(turned.stride).zip(block).for_each(|(row, from)| row[band] = from);
            }
        }
        turned
    }
}

/// Swaps the two off-diagonal quarters of the block, then those of each quarter, and so on down to bits.
fn transpose_block(block: &mut [u64; 64]) {
    let mut low_halves = u64::MAX;
    for half in [32, 16, 8, 4, 2, 1] {
        low_halves ^= low_halves << half;
        for square in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> half ^ *lower) & low_halves;
                *upper ^= differing << half;
                *lower ^= differing;
            }
        }
    }
}
