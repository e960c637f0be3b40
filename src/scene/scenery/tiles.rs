//! The distinct tiles of one piece of scenery, and what each shows on any frame.

use crate::{
    geometry::{Point, Rect},
    raster::{Cell, Placement, Transform},
    scene::sprites::{Animation, Sheet},
};
use std::{collections::BTreeMap, sync::Arc};

/// The number of the tile that shows nothing.
pub(crate) const EMPTY: u32 = 0;

/// A cell as it stands at a site.
pub(crate) struct Figure {
    pub sheet: Arc<Sheet>,
    pub cell: u32,
    /// From the site's corner to the cell's, in whole pixels and a rest.
    pub offset: Point,
    pub nudge: [f64; 2],
    pub transform: Transform,
    /// Around all that it paints, from the site's corner.
    pub reach: Rect,
}

impl Figure {
    /// A cell that hangs from the corner as it is, but for its tint and opacity.
    pub fn upright(sheet: &Arc<Sheet>, cell: u32, transform: Transform) -> Self {
        let reach = sheet.cells[cell as usize].size().rect();
        Self { sheet: sheet.clone(), cell, offset: Point::default(), nudge: [0.0; 2], transform, reach }
    }

    fn cell(&self) -> &Cell {
        &self.sheet.cells[self.cell as usize]
    }

    /// `opacity` is that of its scenery as a whole.
    #[inline]
    pub fn place(&self, corner: Point, opacity: u8, view: Rect) -> Option<Placement<'_>> {
        let place = |transform| Placement::nudged(self.cell(), corner + self.offset, self.nudge, transform, view);
        if opacity == u8::MAX {
            return place(&self.transform);
        }
        let opacity = (u32::from(self.transform.opacity) * u32::from(opacity) + 127) / 255;
        place(&Transform { opacity: opacity as u8, ..self.transform })
    }

    fn looks_like(&self, other: &Self) -> bool {
        (self.offset, self.nudge, self.transform) == (other.offset, other.nudge, other.transform)
            && self.cell().looks_like(other.cell())
    }
}

enum Tile {
    Empty,
    Still(Figure),
    /// Its cells are the numbers of still tiles.
    Animated(Animation),
    /// Other tiles, by number, each from its frame on. The first is from frame 0.
    Edited(Vec<(u32, u32)>),
}

/// Tiles, numbered as they are added.
pub(crate) struct Tiles {
    /// Each with the box around all that it ever paints.
    all: Vec<(Tile, Option<Rect>)>,
    /// The numbers of those that are animated or edited.
    changing: Vec<u32>,
}

/// A change of the tile at a column and row of a grid.
pub(crate) struct Edit {
    pub frame: u32,
    pub site: [u32; 2],
    pub tile: u32,
}

impl Tiles {
    pub fn new() -> Self {
        Self { all: vec![(Tile::Empty, None)], changing: Vec::new() }
    }

    pub fn add_still(&mut self, figure: Figure) -> u32 {
        let reach = Some(figure.reach);
        self.all.push((Tile::Still(figure), reach));
        self.all.len() as u32 - 1
    }

    /// Adds an animation whose cells are the numbers of still tiles.
    pub fn add_animated(&mut self, animation: Animation) -> u32 {
        let reach = self.reach_of(animation.cells());
        self.add_changing(Tile::Animated(animation), reach)
    }

    /// Adds a tile for each site that is edited, and gives them by site. `first` is what a site starts with.
    pub fn add_edits(&mut self, edits: Vec<Edit>, first: impl Fn([u32; 2]) -> u32) -> Vec<([u32; 2], u32)> {
        let mut histories = BTreeMap::new();
        for Edit { frame, site, tile } in edits {
            histories.entry(site).or_insert_with(|| vec![(0, first(site))]).push((frame, tile));
        }
        let add = |(site, mut history): (_, Vec<(u32, u32)>)| {
            history.sort_by_key(|&(frame, _)| frame);
            let reach = self.reach_of(history.iter().map(|&(_, tile)| tile));
            (site, self.add_changing(Tile::Edited(history), reach))
        };
        histories.into_iter().map(add).collect()
    }

    fn add_changing(&mut self, tile: Tile, reach: Option<Rect>) -> u32 {
        let number = self.all.len() as u32;
        self.all.push((tile, reach));
        self.changing.push(number);
        number
    }

    fn reach_of(&self, tiles: impl Iterator<Item = u32>) -> Option<Rect> {
        tiles.filter_map(|tile| self.all[tile as usize].1).reduce(Rect::hull)
    }

    /// The box around all that a tile ever paints, from its site's corner.
    pub fn reach(&self, tile: u32) -> Rect {
        self.all[tile as usize].1.unwrap_or_default()
    }

    /// The same for all the tiles.
    pub fn furthest_reach(&self) -> Rect {
        self.reach_of(0..self.all.len() as u32).unwrap_or_default()
    }

    /// What a tile shows on `frame`.
    #[inline]
    pub fn figure(&self, mut tile: u32, frame: u32) -> Option<&Figure> {
        loop {
            tile = match &self.all[tile as usize].0 {
                Tile::Empty => return None,
                Tile::Still(figure) => return Some(figure),
                Tile::Animated(animation) => animation.cell(frame),
                Tile::Edited(edits) => edits[edits.partition_point(|&(from, _)| from <= frame) - 1].1,
            };
        }
    }

    /// The numbers of the tiles that are animated or edited.
    pub fn changing(&self) -> &[u32] {
        &self.changing
    }

    pub fn is_changing(&self, tile: u32) -> bool {
        matches!(self.all[tile as usize].0, Tile::Animated(_) | Tile::Edited(_))
    }

    /// Whether a tile looks different on the two frames.
    pub fn differs(&self, tile: u32, frames: [u32; 2]) -> bool {
        match frames.map(|frame| self.figure(tile, frame)) {
            [Some(old), Some(new)] => !old.looks_like(new),
            [old, new] => old.is_some() != new.is_some(),
        }
    }

    /// Every figure that any tile can show.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        (0..self.all.len() as u32).filter_map(|tile| self.still(tile))
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// The figure of a tile that never changes.
    pub fn still(&self, tile: u32) -> Option<&Figure> {
        if let Tile::Still(figure) = &self.all[tile as usize].0 { Some(figure) } else { None }
    }

    /// The tiles that one shows in turn. They were added before it.
    pub fn stood_for(&self, tile: u32) -> Vec<u32> {
        match &self.all[tile as usize].0 {
            Tile::Empty | Tile::Still(_) => Vec::new(),
            Tile::Animated(animation) => animation.cells().collect(),
            Tile::Edited(edits) => edits.iter().map(|&(_, tile)| tile).collect(),
        }
    }
}
