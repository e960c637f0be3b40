//! From the pixels of a group of segments to their tokens.

use super::{
    codes::MatchSource,
    columns::Column,
    grid::{Segment, SegmentGrid, Slide},
    group::Group,
    matcher::Matcher,
    neighbours::Neighbour,
    parser::Parser,
    repeats::Repeats,
};
use crate::{geometry::Point, raster::Surface};

pub(super) struct Tokeniser {
    pub grid: SegmentGrid,
    pub columns: Vec<Column>,
    pub matcher: Matcher,
    pub repeats: Repeats,
    /// These two hold the tokens of the last group.
    pub group: Box<Group>,
    pub parser: Box<Parser>,
}

impl Tokeniser {
    /// For pictures of the size and format of `canvas`. Its pieces are this wide, and look for repeats in the rows that
    /// are `repeat_rows` above.
    pub fn new(canvas: &Surface, piece: usize, neighbours: &[Neighbour], repeat_rows: &[usize]) -> Self {
        let grid = SegmentGrid::new(canvas.size(), piece);
        let matcher = Matcher::new(canvas, &grid, neighbours);
        let repeats = Repeats::new(canvas, &grid, repeat_rows);
        let parser = Parser::new(matcher.fixed.len(), repeats.is_on());
        Self { columns: Column::all(&grid, &matcher.fixed), grid, matcher, repeats, group: Group::new(), parser }
    }

    /// Every place that a token can copy from.
    pub fn sources(&self) -> impl Iterator<Item = (Neighbour, MatchSource)> {
        self.matcher.fixed.iter().copied().zip(0..).chain(self.repeats.places.iter().copied())
    }

    /// Moves the view. Returns `None` if it has nothing in common with the last.
    pub fn move_to(&mut self, origin: Point) -> Option<Slide> {
        let slide = self.grid.move_to(origin);
        self.columns = Column::all(&self.grid, &self.matcher.fixed);
        slide.inspect(|&slide| self.repeats.slide(&self.grid, slide))
    }

    /// Tokenises a group of the first of `segments`, and returns those.
    pub fn tokenise<'a>(&mut self, canvas: &Surface, segments: &'a [Segment]) -> &'a [Segment] {
        let Self { columns, matcher, repeats, group, parser, .. } = self;
        matcher.match_fixed(canvas, columns, segments, group, parser);
        let segments = &segments[..group.len];
        if repeats.is_on() {
            repeats.forget(segments);
            matcher.match_repeats(canvas, columns, repeats, &group.in_lanes, parser);
        }
        if !group.in_lanes.is_empty() {
            parser.cut(canvas.format());
        }
        segments
    }
}
