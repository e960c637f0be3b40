//! Finds, for every pixel of a group of segments, the places that it could be copied from.
//!
//! Whether a segment needs a search, and whether that finds anything, cannot be foreseen. So each step goes through the
//! set of lanes that need it, which a lane joins or leaves without a branch.

use super::{
    codes::MatchSource,
    columns::Column,
    grid::{MAX_SEGMENT, Segment, SegmentGrid, ones},
    group::{Group, MAX_GROUP},
    keys::NOT_FOUND,
    neighbours::{Neighbour, Picture},
    parser::{FIRST_FREE_SLOT, Parser, SLOTS},
    repeats::{Findings, Repeats},
    transpose::LANES,
};
use crate::raster::{Pixel, Surface, for_format};
use fearless_simd::{Simd, mask8x64, prelude::*, u8x64};

/// Far enough for memory to answer in time.
const SEGMENTS_AHEAD: usize = 6;

pub(super) struct Matcher {
    /// The neighbours that every segment tries. The number of each is both its slot and its [`MatchSource`].
    pub fixed: Vec<Neighbour>,
    /// How far back in the surface each lies.
    bytes_back: Vec<usize>,
    /// The same for the first that is far. Nothing else has brought its pixels into the cache.
    far_back: Option<usize>,
    /// For each row, the slots of those that do not lie above the view.
    slots_by_row: Vec<u8>,
    /// The piece that each pixel of a whole segment is in.
    piece_of: [u8; MAX_SEGMENT],
}

/// How far a segment has come in looking for repeats.
#[derive(Clone, Copy, Default)]
struct Search {
    /// A bit at the last pixel of each piece that has yet to look.
    waiting: u64,
    findings: Findings,
    /// What the last piece found, and the slot for it.
    source: MatchSource,
    slot: u8,
}

impl Matcher {
    /// It leaves out the `neighbours` that are out of reach in `canvas`.
    pub fn new(canvas: &Surface, grid: &SegmentGrid, neighbours: &[Neighbour]) -> Self {
        let fixed: Vec<_> = neighbours.iter().copied().filter(|place| place.distance(canvas).is_some()).collect();
        let slots_in_row = |y| fixed.iter().rfold(0, |slots, place| slots << 1 | u8::from(place.up <= y));
        Self {
            bytes_back: fixed.iter().map(|place| place.bytes_back(canvas)).collect(),
            far_back: fixed.iter().find(|place| place.is_far()).map(|place| place.bytes_back(canvas)),
            slots_by_row: (0..grid.view.height as i32).map(slots_in_row).collect(),
            piece_of: std::array::from_fn(|pixel| (pixel / grid.piece) as u8),
            fixed,
        }
    }

    /// Makes a `group` of the first of `segments`, and gives the `parser` the matches of the fixed neighbours.
    pub fn match_fixed(
        &self,
        canvas: &Surface,
        columns: &[Column],
        segments: &[Segment],
        group: &mut Group,
        parser: &mut Parser,
    ) {
        let picture = Picture::of(canvas);
        let (bytes_back, far_back, slots_by_row) = (&self.bytes_back[..], self.far_back, &self.slots_by_row[..]);
        for_format!(canvas.format(), simd, P => {
            let start_of = |segment: Segment| picture.offset::<P>(columns[segment.column()].span.start, segment.y());
            let (mut taken, mut lanes) = (0, 0);
            while taken < segments.len().min(MAX_GROUP) && lanes < LANES {
                let segment = segments[taken];
                let column = &columns[segment.column()];
                if let Some((bytes_back, &later)) = far_back.zip(segments.get(taken + SEGMENTS_AHEAD)) {
                    picture.prefetch::<_, P>(simd, start_of(later).saturating_sub(bytes_back));
                }
                let allowed = u8x64::from_slice(simd, &column.allowed) & slots_by_row[segment.y()];
                let slots = picture.equal_places::<_, P>(simd, start_of(segment), bytes_back) & allowed;
                let whole_slots = column.slots_of_all(simd, slots);
                group.set(taken, slots, whole_slots);
                taken += 1;
                lanes += usize::from(whole_slots == 0);
            }
            group.close(simd, &segments[..taken], #[inline(always)] |lane, segment, slots| {
                parser.set_slots(lane, slots);
                if P::IS_INDEX {
                    parser.set_indices(lane, picture.segment::<P>(start_of(segment)));
                }
            });
        });
    }

    /// Then has each piece in which two literals stand together look for a repeat, for as long as its segment has a
    /// free slot. A lone literal would seldom repay the search.
    pub fn match_repeats(
        &self,
        canvas: &Surface,
        columns: &[Column],
        repeats: &mut Repeats,
        in_lanes: &[Segment],
        parser: &mut Parser,
    ) {
        let picture = Picture::of(canvas);
        let slot = self.fixed.len().max(FIRST_FREE_SLOT) as u8;
        let mut searches = [Search { slot, ..Search::default() }; LANES];
        let mut waiting = 0;
        for (lane, (search, segment)) in searches.iter_mut().zip(in_lanes).enumerate() {
            let literals = parser.unmatched(lane);
            search.waiting = columns[segment.column()].pieces_with(literals & literals << 1);
            waiting |= u64::from(search.waiting != 0) << lane;
        }
        for_format!(canvas.format(), simd, P => while waiting != 0 {
            let mut found = 0;
            for lane in ones(waiting) {
                let (search, segment) = (&mut searches[lane], in_lanes[lane]);
                let pixel = search.waiting.trailing_zeros() as usize + columns[segment.column()].hidden;
                let piece = self.piece_of[pixel % MAX_SEGMENT].into();
                search.source = repeats.search(simd, segment, piece, &mut search.findings);
                search.waiting &= search.waiting - 1;
                found |= u64::from(search.source != NOT_FOUND) << lane;
                waiting ^= u64::from(search.waiting == 0) << lane;
            }
            for lane in ones(found) {
                let (search, segment) = (&mut searches[lane], in_lanes[lane]);
                let column = &columns[segment.column()];
                let matched = repeats.matches::<_, P>(simd, picture, column, segment, search.source);
                add_repeat(simd, parser, lane, search, matched);
                let has_free_slot = u64::from(usize::from(search.slot) < SLOTS).wrapping_neg();
                search.waiting &= column.pieces_with(!matched) & has_free_slot;
                waiting &= !(u64::from(search.waiting == 0) << lane);
            }
        });
        repeats.keep(in_lanes, searches.iter().map(|search| search.findings));
    }
}

/// Gives the next slot of a lane to what its search found, which has a bit for each pixel that it `matched`.
#[inline(always)]
fn add_repeat<S: Simd>(simd: S, parser: &mut Parser, lane: usize, search: &mut Search, matched: u64) {
    let slots = parser.slots(simd, lane);
    let added =
        mask8x64::from_bitmask(simd, matched).select(u8x64::splat(simd, 1 << search.slot), u8x64::splat(simd, 0));
    parser.set_slots(lane, slots | added);
    parser.set_source(lane, search.slot.into(), search.source);
    search.slot += 1;
}
