//! The segments that are tokenised together.

use super::{codes::MatchSource, grid::Segment, transpose::LANES};

/// The most segments in a group. It ends sooner if the parser's lanes are full.
pub(super) const MAX_GROUP: usize = 4 * LANES;

/// A segment that one fixed neighbour matches whole is a single token. Each of the others takes a lane of the parser.
pub(super) struct Group {
    /// For each segment, the slots that match all of it.
    whole_slots: [u8; MAX_GROUP],
    pub len: usize,
    /// With one to spare, so that a segment can be put there before it is known to need a lane.
    in_lanes: [Segment; LANES + 1],
    pub lanes: usize,
}

/// Where the tokens of a segment are.
pub(super) enum Tokens {
    Whole(MatchSource),
    InLane(usize),
}

impl Group {
    pub fn new() -> Self {
        Self { whole_slots: [0; _], len: 0, in_lanes: [Segment::default(); _], lanes: 0 }
    }

    pub fn clear(&mut self) {
        (self.len, self.lanes) = (0, 0);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len >= MAX_GROUP || self.lanes >= LANES
    }

    #[inline(always)]
    pub fn push(&mut self, segment: Segment, whole_slots: u8) {
        self.whole_slots[self.len] = whole_slots;
        self.in_lanes[self.lanes] = segment;
        self.len += 1;
        self.lanes += usize::from(whole_slots == 0);
    }

    /// The segment in each lane.
    pub fn in_lanes(&self) -> &[Segment] {
        &self.in_lanes[..self.lanes]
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
