//! Constant vectors.

/// `lanes!(COUNT, |lane| value)` is a constant array. A vector's `from_fn` does the same, but a test build would work it
/// out again on every use.
macro_rules! lanes {
    ($count:literal, |$lane:ident| $value:expr) => {
        &const {
            let mut lanes = [0; $count];
            let mut $lane = 0;
            while $lane < $count {
                lanes[$lane] = $value;
                $lane += 1;
            }
            lanes
        }
    };
}
pub(crate) use lanes;

/// The bytes of 64 RGB pixels.
const LONGEST_MASK: usize = 192;
static EDGE: [[u8; LONGEST_MASK]; 2] = [[u8::MAX; _], [0; _]];

/// A mask of `length` bytes, of which the first `count` are all ones and the rest are zero.
#[inline(always)]
pub(crate) fn leading_ones(count: usize, length: usize) -> &'static [u8] {
    &EDGE.as_flattened()[LONGEST_MASK - count.min(length)..][..length]
}
