//! The limits on the tree that a Tiled file may become.

use crate::input::{Cause, limits};

/// Refuses what lies within too many others.
pub(super) fn check_nesting(depth: usize) -> Result<(), Cause> {
    let limit = limits::NESTING;
    Cause::unless(depth <= limit, format_args!("the nesting is over the limit of {limit} deep"))
}

/// The elements and attributes of a tree so far.
#[derive(Default)]
pub(super) struct ItemCount(usize);

impl ItemCount {
    pub fn add_one(&mut self) -> Result<(), Cause> {
        let limit = limits::MAP_ITEMS;
        self.0 += 1;
        Cause::unless(self.0 <= limit, format_args!("the file is over the limit of {limit} elements and attributes"))
    }
}
