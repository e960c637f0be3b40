//! The segments that are tokenised together.

use super::{
    codes::MatchSource,
    grid::{MAX_SEGMENT, Segment, ones},
    transpose::LANES,
};
use fearless_simd::{Simd, prelude::*, u8x64};

/// The most segments in a group. It ends sooner if the parser's lanes are full.
pub(super) const MAX_GROUP: usize = 4 * LANES;

/// A segment that one fixed neighbour matches whole is a single token. Each of the others takes a lane of the parser.
#[repr(align(64))]
pub(super) struct Group {
    /// For each segment, the slots that match each of its pixels,
    slots: [[u8; MAX_SEGMENT]; MAX_GROUP],
    /// and those that match all.
    whole_slots: [u8; MAX_GROUP],
    pub len: usize,
    /// The segment in each lane.
    pub in_lanes: Vec<Segment>,
}

/// Where the tokens of a segment are.
pub(super) enum Tokens {
    Whole(MatchSource),
    InLane(usize),
}

impl Group {
    pub fn new() -> Box<Self> {
        Box::new(Self { slots: [[0; _]; _], whole_slots: [0; _], len: 0, in_lanes: Vec::with_capacity(LANES) })
    }

    /// Keeps the matches of the segment at this place in the group.
    ///
    /// They are not put in a lane yet. Which lane is known only once the segments before have been compared, and the
    /// processor would wait for that before it read the pixels of the next.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, place: usize, slots: u8x64<S>, whole_slots: u8) {
        slots.store_slice(&mut self.slots[place]);
        self.whole_slots[place] = whole_slots;
    }

    /// Ends the group with these `segments`, and gives the slots of each that needs a lane to `fill`, with that lane.
    #[inline(always)]
    pub fn close<S: Simd>(&mut self, simd: S, segments: &[Segment], mut fill: impl FnMut(usize, Segment, u8x64<S>)) {
        self.len = segments.len();
        self.whole_slots[self.len..].fill(u8::MAX);
        self.in_lanes.clear();
        for (first, whole_slots) in (0..).step_by(64).zip(self.whole_slots.as_chunks::<64>().0) {
            for further in ones(u8x64::from_slice(simd, whole_slots).simd_eq(0).to_bitmask()) {
                let segment = segments[first + further];
                fill(self.in_lanes.len(), segment, u8x64::from_slice(simd, &self.slots[first + further]));
                self.in_lanes.push(segment);
            }
        }
    }

    /// For each segment in turn.
    #[inline(always)]
    pub fn tokens(&self) -> impl Iterator<Item = Tokens> {
        let mut lanes = 0;
        self.whole_slots[..self.len].iter().map(move |&slots| {
            lanes += usize::from(slots == 0);
            if slots == 0 { Tokens::InLane(lanes - 1) } else { Tokens::Whole(slots.trailing_zeros() as MatchSource) }
        })
    }
}
