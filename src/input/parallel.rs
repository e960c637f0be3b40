use crate::{Result, system::threads};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs `work` on each item and its index, in parallel. Of several errors, it is always the first that is reported.
pub(crate) fn try_map<'a, T: Sync, U: Send>(
    items: &'a [T],
    work: impl Fn(usize, &'a T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    // Placing an error takes a pass over its file, so items after one that has failed are not tried.
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |index, item| {
        let is_needed = index < first_failure.load(Ordering::Relaxed);
        is_needed.then(|| work(index, item).inspect_err(|_| _ = first_failure.fetch_min(index, Ordering::Relaxed)))
    };
    threads::map(items, attempt).into_iter().flatten().collect()
}
