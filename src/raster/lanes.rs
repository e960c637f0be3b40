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
