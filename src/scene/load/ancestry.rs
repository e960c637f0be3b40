//! Checks that no chain of parents is circular or too long.

use crate::input::{Cause, cause, limits};

/// Gives `0..count` in an order in which each comes after its parent, or the first that is at fault.
///
/// `parent` gives a member's parent, and how many generations lie between them.
pub(super) fn parents_first(
    count: usize,
    parent: impl Fn(usize) -> Option<(usize, u32)>,
) -> Result<Vec<usize>, (usize, Cause)> {
    let too_long = |member| (member, cause!("its chain of parents is over the limit of {}", limits::ANCESTORS));
    let mut depths: Vec<Option<u32>> = vec![None; count];
    let mut order = Vec::with_capacity(count);
    // From the member in hand up to the first ancestor whose depth is known, each with the step to the next.
    let mut chain: Vec<(usize, u32)> = Vec::new();
    for first in 0..count {
        let mut next = Some(first);
        while let Some(member) = next.filter(|&member| depths[member].is_none()) {
            if chain.iter().any(|&(descendant, _)| descendant == member) {
                return Err((member, cause!("its chain of parents leads back to itself")));
            } else if chain.len() > limits::ANCESTORS as usize {
                return Err(too_long(first));
            }
            let link = parent(member);
            chain.push((member, link.map_or(0, |(_, generations)| generations)));
            next = link.map(|(parent, _)| parent);
        }
        let mut depth = next.and_then(|known| depths[known]).unwrap_or(0);
        while let Some((member, generations)) = chain.pop() {
            depth += generations;
            if depth > limits::ANCESTORS {
                return Err(too_long(member));
            }
            depths[member] = Some(depth);
            order.push(member);
        }
    }
    Ok(order)
}
