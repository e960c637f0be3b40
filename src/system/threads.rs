//! The pool that loading, checking and often a run's lanes share. In the command it is one of our own, of which the
//! main thread is a member. Otherwise it is rayon's global one, which panics when used if its threads could not be
//! started.

use super::memory;
use crate::lock;
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use std::{
    error::Error,
    num::NonZeroUsize,
    sync::{LazyLock, Mutex, OnceLock},
};

/// The address space to allow a thread: glibc reserves 64 MB for its heap, and twice that while setting it up. The
/// rest leaves most of a tight limit to the work itself.
const BYTES_PER_THREAD: u64 = 384 << 20;

/// The command's pool, once it has tried to start one.
static OWN_POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
/// An error with no source says that the program had started it already.
static HAS_GLOBAL_POOL: LazyLock<bool> =
    LazyLock::new(|| ThreadPoolBuilder::new().build_global().err().is_none_or(|error| error.source().is_none()));

/// Makes this thread one of a new pool of at most so many, and no more than there are cores. It does nothing the second
/// time.
pub(crate) fn start_own_pool(most: Option<NonZeroUsize>) {
    OWN_POOL.get_or_init(|| {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let wanted = most.map_or(cores, |most| cores.min(most.get()));
        let threads = memory::times_available(BYTES_PER_THREAD, wanted).max(1);
        ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build().ok()
    });
}

/// The command's pool, if this is the thread that started it.
pub(crate) fn own_pool() -> Option<&'static ThreadPool> {
    OWN_POOL.get()?.as_ref().filter(|pool| pool.current_thread_index() == Some(0))
}

/// Runs `work` on each item and its index: in parallel, unless the system will start no threads.
pub(crate) fn map<'a, T: Sync, U: Send>(items: &'a [T], work: impl Fn(usize, &'a T) -> U + Sync) -> Vec<U> {
    let results: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), &|index| *lock(&results[index]) = Some(work(index, &items[index])));
    results.into_iter().filter_map(|result| result.into_inner().ok()?).collect()
}

/// Runs two jobs, in parallel in the same way.
pub(crate) fn join<A: Send, B: Send>(first: impl Fn() -> A + Sync, second: impl Fn() -> B + Sync) -> (A, B) {
    let results = Mutex::new((None, None));
    for_each_index(2, &|index| {
        if index == 0 {
            let result = first();
            lock(&results).0 = Some(result);
        } else {
            let result = second();
            lock(&results).1 = Some(result);
        }
    });
    let (first, second) = std::mem::take(&mut *lock(&results));
    first.zip(second).expect("both have run")
}

/// It is not generic, so that rayon's machinery is compiled once.
fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    if rayon::current_thread_index().is_some() || *HAS_GLOBAL_POOL {
        (0..count).into_par_iter().for_each(work);
    } else {
        (0..count).for_each(work);
    }
}
