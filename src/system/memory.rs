//! Turns a shortage of memory into an error.
//!
//! Rust aborts when an allocation fails, and the large ones here are made deep inside calls that cannot otherwise
//! fail: a surface, a cell's layout, an encoder's buffer. So each is announced to [`expect`] first, which tries the
//! system and, if it refuses, unwinds to the nearest [`catch`].

use crate::{Error, Result};
use memmap2::MmapMut;
use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Mutex,
};

/// Kept free for all the small allocations that are not announced.
const HEADROOM: u64 = 96 << 20;
/// A thread announces this much between two tries, so that small work makes no system call.
const BYTES_PER_TRY: u64 = 16 << 20;

thread_local! {
    static IS_CAUGHT: Cell<bool> = const { Cell::new(false) };
    static UNTRIED_BYTES: Cell<u64> = const { Cell::new(0) };
}

/// What [`expect`] unwinds with.
struct Refusal(Error);

/// Fails if the system would not give `bytes` more.
pub(crate) fn check(bytes: u64) -> Result<()> {
    let untried = UNTRIED_BYTES.take() + bytes;
    if untried < BYTES_PER_TRY {
        UNTRIED_BYTES.set(untried);
    } else if times_available(bytes + HEADROOM, 1) == 0 {
        return Err(Error::OutOfMemory { bytes: bytes + HEADROOM });
    }
    Ok(())
}

/// The same for code that has no way to fail. Outside a [`catch`] it does nothing.
pub(crate) fn expect(bytes: usize) {
    if IS_CAUGHT.get()
        && let Err(error) = check(bytes as u64)
    {
        resume_unwind(Box::new(Refusal(error)));
    }
}

/// Reserves room for `count` more items, and [`expect`]s what that takes.
#[inline]
pub(crate) fn make_room<T>(list: &mut Vec<T>, count: usize) {
    if list.capacity() - list.len() < count {
        // It grows to at least twice its size.
        expect(list.capacity().max(count) * size_of::<T>());
        list.reserve(count);
    }
}

/// Runs `work`, and fails if the memory that it [`expect`]s cannot be had.
pub(crate) fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_caught = IS_CAUGHT.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_CAUGHT.set(was_caught);
    outcome.unwrap_or_else(|payload| match payload.downcast::<Refusal>() {
        Ok(refusal) => Err(refusal.0),
        Err(panic) => resume_unwind(panic),
    })
}

/// How many times over, up to `most`, the system would give `bytes`.
pub(crate) fn times_available(bytes: u64, most: usize) -> usize {
    // A try holds its memory for a moment, which must not make another's fail.
    static TRYING: Mutex<()> = Mutex::new(());
    let _turn = crate::lock(&TRYING);
    let held: Vec<MmapMut> = (0..most).map_while(|_| reserve(bytes)).collect();
    held.len()
}

/// Address space that is never touched, and so costs no real memory.
fn reserve(bytes: u64) -> Option<MmapMut> {
    MmapMut::map_anon(bytes.try_into().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_than_any_address_space_holds_is_an_error_only_where_it_is_caught() {
        let outcome = |bytes| {
            catch(|| {
                expect(bytes);
                Ok(())
            })
        };
        assert!(outcome(32 << 20).is_ok());
        assert!(matches!(outcome(usize::MAX / 2), Err(Error::OutOfMemory { .. })));
        expect(usize::MAX / 2);
    }
}
