//! Learns from a sample picture how far apart its equal pixels lie.
//!
//! Hashes of short runs of pixels vote for the distances at which the picture repeats, along a row and between rows.
//! The winners and some near places are then tried as neighbours, and those that save enough tokens are taken.

use super::{
    grid::MAX_SEGMENT,
    keys::{first_word, mix},
    neighbours::{MAX_FIXED, Neighbour, Picture},
};
use crate::raster::{Surface, for_format, low_bits};
use fearless_simd::dispatch;
use std::cmp::Reverse;

/// Rows of a sample that are read. More would not change the choice.
const ROWS: usize = 48;
/// The pixels that are hashed together. Fewer would repeat by chance in a texture of few colours.
const RUN: usize = 8;
/// The tallest tile that is looked for. Only a narrow picture has more rows than this within a match's reach.
const TALLEST_TILE: i32 = 64;
/// The runs of a row that vote on a tile's height.
const RUNS_IN_ROW: usize = 12;

/// The widths that a piece may have, with those first that make the widest segments. Most tiles are a multiple of one.
const PIECES: [usize; 14] = [USUAL_PIECE, 21, 31, 12, 15, 10, 29, 19, 14, 11, 18, 13, 17, 25];
pub(super) const USUAL_PIECE: usize = 16;
/// Fewer votes than this may be chance.
const FEWEST_VOTES: u32 = 32;

/// So many of the distances along a row that get most votes are tried, the first few as the width of a tile.
const PERIODS: usize = 10;
const TILE_WIDTHS: usize = 3;
/// They follow edges at common slopes, and dithering.
const NEAR: [(i32, i32); 11] =
    [(1, 1), (-1, 1), (2, 1), (-2, 1), (3, 1), (-3, 1), (2, 0), (4, 0), (0, 2), (1, 2), (-1, 2)];
/// A neighbour has to save one token in this many. The further it is, the more segments each change spoils.
const NEAR_SAVING: u32 = 32;
const BESIDE_SAVING: u32 = 10;
const FAR_SAVING: u32 = 6;
/// Up to this far aside, a further tile spoils few segments that the first does not.
const NEAR_TILES: i32 = 2 * MAX_SEGMENT as i32;

pub(super) struct Survey {
    /// Those whose distances take the fewest bits and that most often match a whole segment come first.
    pub neighbours: Vec<Neighbour>,
    pub piece: usize,
    pub tile_height: Option<usize>,
}

impl Survey {
    pub fn of(sample: &Surface) -> Self {
        let votes = votes_along_rows(sample);
        let mut distances: Vec<usize> = (RUN / 2 + 1..votes.len()).filter(|&left| votes[left] > 0).collect();
        distances.sort_by_key(|&left| Reverse(votes[left]));
        let periods: Vec<_> = distances.iter().take(PERIODS).map(|&left| Neighbour::new(left as i32, 0)).collect();
        let likeliest = &periods[..periods.len().min(TILE_WIDTHS)];

        let mut trial = Trial::new(sample);
        let mut neighbours = vec![Neighbour::LEFT, Neighbour::ABOVE];
        let saving = if periods.first().is_some_and(|period| period.is_far()) { FAR_SAVING } else { BESIDE_SAVING };
        let beside = trial.take_best(&trial.candidates(likeliest), |_| saving);
        if let Some(beside) = beside {
            // A segment that copies the one above whole is then spared the changes around a far one.
            neighbours.insert(if beside.is_far() { 2 } else { 1 }, beside);
        }
        let mut above = None;
        // With a palette a file is small already, and a literal is about as short as the matches that more would add.
        if sample.format().palette.is_none() {
            above = tile_above(sample, periods.first().map_or(0, |period| period.left));
            neighbours.extend(trial.take_best(&trial.candidates(above.as_slice()), |_| FAR_SAVING));
            let mut others = trial.candidates(&NEAR.map(|(left, up)| Neighbour::new(left, up)));
            if beside.is_some_and(|beside| !beside.is_far()) {
                others.extend(trial.candidates(&periods));
            }
            let room = MAX_FIXED - neighbours.len();
            let saving = |place: Neighbour| if place.left > NEAR_TILES { BESIDE_SAVING } else { NEAR_SAVING };
            neighbours.extend(std::iter::from_fn(|| trial.take_best(&others, saving)).take(room));
        }
        Self { neighbours, piece: piece(&votes), tile_height: above.map(|above| above.up as usize) }
    }
}

/// About `count` rows, spread over a sample. An odd step meets every row of a tile.
pub(super) fn spread_rows(sample: &Surface, count: usize) -> impl Iterator<Item = usize> + use<> {
    let height = sample.size().height as usize;
    (0..height).rev().step_by((height / count) | 1)
}

/// The runs of row `y` that start at a change of colour, each with its place.
fn runs(sample: &Surface, y: usize) -> impl Iterator<Item = (usize, &[u8])> {
    let pixel_bytes = sample.format().pixel_bytes();
    let row = sample.span(sample.size().rect(), y as i32);
    let runs = row.windows(RUN * pixel_bytes).step_by(pixel_bytes).enumerate();
    let pixel_bits = 8 * pixel_bytes;
    runs.filter(move |(_, run)| (first_word(run) ^ first_word(run) >> pixel_bits) & low_bits(pixel_bits) != 0)
}

/// For each distance, how many runs last came that far to the left.
fn votes_along_rows(sample: &Surface) -> Vec<u32> {
    const HASH_BITS: u32 = 12;
    let mut votes = vec![0; sample.size().width as usize];
    let mut last_seen = vec![(0, 0); 1 << HASH_BITS];
    for y in spread_rows(sample, ROWS) {
        for (x, run) in runs(sample, y) {
            let hash = run.chunks_exact(8).map(first_word).fold(y as u64 + 1, mix);
            let (seen, there) = std::mem::replace(&mut last_seen[(hash >> (64 - HASH_BITS)) as usize], (hash, x));
            if seen == hash && there < x {
                votes[x - there] += 1;
            }
        }
    }
    votes
}

/// The width that most of the distances are multiples of.
fn piece(votes: &[u32]) -> usize {
    let support = |piece: usize| votes.iter().step_by(piece).sum::<u32>();
    let most = PIECES.into_iter().map(support).max().unwrap_or(0);
    let good_enough = |&piece: &usize| most >= FEWEST_VOTES && support(piece) >= most - most / 4;
    let piece = PIECES.into_iter().find(good_enough).unwrap_or(USUAL_PIECE);
    // Pieces as wide as the tiles would each straddle two, unless the tiles happened to start where they do.
    let is_a_tile = most >= FEWEST_VOTES && support(2 * piece) < support(piece) - support(piece) / 4;
    if is_a_tile && piece.is_multiple_of(2) && piece / 2 >= RUN { piece / 2 } else { piece }
}

/// The likeliest place for the same tile in the row of tiles above: straight up, or half a tile aside.
fn tile_above(sample: &Surface, tile_width: i32) -> Option<Neighbour> {
    let places = (RUN as i32..=TALLEST_TILE).flat_map(|up| [0, tile_width / 2].map(|left| Neighbour::new(left, up)));
    let mut places = places.filter(|place| place.distance(sample).is_some()).peekable();
    places.peek()?;
    let mut voters = Vec::new();
    for y in spread_rows(sample, ROWS) {
        let row: Vec<_> = runs(sample, y).collect();
        voters.extend(row.iter().step_by(row.len() / RUNS_IN_ROW + 1).map(|&(x, run)| (x, y, run)));
    }
    let votes = |place: Neighbour| {
        let agrees = |&&(x, y, run): &&(usize, usize, &[u8])| {
            let x = x as i32 - place.left;
            let y = y as i32 - place.up;
            x >= 0 && y >= 0 && {
                let theirs = &sample.padded_bytes()[sample.offset(x, y)..];
                first_word(theirs) == first_word(run) && theirs.starts_with(run)
            }
        };
        voters.iter().filter(agrees).count()
    };
    let places: Vec<_> = places.map(|place| (place, votes(place))).collect();
    let mut counts: Vec<usize> = places.iter().map(|&(_, votes)| votes).collect();
    counts.sort_unstable();
    let most = *counts.last()?;
    // Upright edges vote for every height alike. Two tiles up may by chance get more votes than one, which is better.
    let enough = (2 * counts[counts.len() / 2]).max(voters.len() / 32).max(most / 4);
    places.into_iter().find(|&(_, votes)| votes > enough).map(|(place, _)| place)
}

/// A neighbour, and its matches in each segment of a [`Trial`].
type TriedNeighbour = (Neighbour, Vec<u64>);

/// Estimates the tokens that some segments of a sample take with the neighbours chosen so far.
struct Trial<'a> {
    sample: &'a Surface,
    /// The column and row at which each starts.
    segments: Vec<[usize; 2]>,
    /// For each, the pixels that no neighbour matches,
    literals: Vec<u64>,
    /// and those at which a token has to start, as no neighbour matches both them and the pixel before.
    breaks: Vec<u64>,
}

impl<'a> Trial<'a> {
    /// With the pixel to the left and the one above chosen.
    fn new(sample: &'a Surface) -> Self {
        let columns = (0..sample.size().width as usize).step_by(MAX_SEGMENT);
        let segments: Vec<_> = spread_rows(sample, ROWS).flat_map(|y| columns.clone().map(move |x| [x, y])).collect();
        let width = sample.size().width as usize;
        let pixels: Vec<u64> = segments.iter().map(|[x, _]| low_bits(MAX_SEGMENT.min(width - x))).collect();
        let mut trial = Self { sample, segments, literals: pixels.clone(), breaks: pixels };
        for (_, matches) in trial.candidates(&[Neighbour::LEFT, Neighbour::ABOVE]) {
            trial.take(&matches);
        }
        trial
    }

    fn candidates(&self, places: &[Neighbour]) -> Vec<TriedNeighbour> {
        let width = self.sample.size().width as usize;
        let picture = Picture::of(self.sample);
        let candidate = |&place: &Neighbour| {
            let bytes_back = place.bytes_back(self.sample);
            let mut matches = Vec::with_capacity(self.segments.len());
            for_format!(self.sample.format(), simd, P => for &[x, y] in &self.segments {
                let span = x..width.min(x + MAX_SEGMENT);
                let within = if y < place.up as usize { 0..0 } else { place.within_sides(&span, &(0..width)) };
                matches.push(picture.matches::<_, P>(simd, picture.offset::<P>(x, y), bytes_back, within));
            });
            (place, matches)
        };
        places.iter().filter(|place| place.distance(self.sample).is_some()).map(candidate).collect()
    }

    /// Each candidate has to save one token in `one_in`. Chooses the one that does so by most, if any does.
    fn take_best(&mut self, candidates: &[TriedNeighbour], one_in: impl Fn(Neighbour) -> u32) -> Option<Neighbour> {
        let worth = |(place, matches): &TriedNeighbour| self.saving(matches) * one_in(*place);
        let (worth, (place, matches)) = candidates
            .iter()
            .map(|candidate| (worth(candidate), candidate))
            .min_by_key(|&(worth, _)| Reverse(worth))?;
        let cost: u32 = self.literals.iter().chain(&self.breaks).map(|pixels| pixels.count_ones()).sum();
        (worth > cost).then(|| self.take(matches)).map(|()| *place)
    }

    /// A literal counts twice, since it takes about twice the bits of a match.
    fn saving(&self, matches: &[u64]) -> u32 {
        // The levels that have vectors also count bits in one step.
        dispatch!(self.sample.format().simd, _simd => {
            let mut sum = 0;
            for (index, matches) in matches.iter().enumerate() {
                let starts = self.breaks[index] & matches & matches << 1;
                sum += (self.literals[index] & matches).count_ones() + starts.count_ones();
            }
            sum
        })
    }

    fn take(&mut self, matches: &[u64]) {
        for ((literals, breaks), matches) in self.literals.iter_mut().zip(&mut self.breaks).zip(matches) {
            *literals &= !matches;
            *breaks &= !(matches & matches << 1);
        }
    }
}
