//! Which failures of a set get pictures. More of one fault would only show it again.

use super::Finding;
use crate::lock;
use rustc_hash::FxHashSet;
use std::sync::Mutex;

/// So many get them, and then up to as many again that each have a new culprit.
pub(crate) const MAX_PICTURED: usize = 50;

/// It only fills up, so a thread that asks ahead of its turn may make pictures in vain, but never lacks any.
#[derive(Default)]
pub(super) struct Quota(Mutex<Taken>);

#[derive(Default)]
struct Taken {
    count: usize,
    /// The first culprit of each.
    culprits: FxHashSet<Option<String>>,
}

impl Taken {
    fn has_room_for(&self, culprit: &Option<String>) -> bool {
        self.count < MAX_PICTURED || self.count < 2 * MAX_PICTURED && !self.culprits.contains(culprit)
    }
}

impl Quota {
    pub fn has_room_for(&self, failure: &Finding) -> bool {
        lock(&self.0).has_room_for(&failure.culprits().first().cloned())
    }

    /// Takes a place for `failure` if there is one. Failures must come here in order.
    pub fn take(&self, failure: &Finding) -> bool {
        let mut taken = lock(&self.0);
        let culprit = failure.culprits().first().cloned();
        let has_room = taken.has_room_for(&culprit);
        if has_room {
            taken.count += 1;
            taken.culprits.insert(culprit);
        }
        has_room
    }
}
