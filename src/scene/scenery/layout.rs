//! Which tile stands where in a piece of scenery.

use super::tiles::{EMPTY, Edit, Tiles};
use crate::{
    geometry::{Lattice, Point, Rect, RectTree, Site, Size},
    input::{Cause, cause, limits},
};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// The side of a sparse grid's blocks, in sites.
pub(crate) const BLOCK: u32 = 16;

/// Pixels that are quick to paint at any depth that we allow, so a heap of tiles on less is judged as if on these.
const LEAST_GROUND: u64 = 1 << 20;

pub(crate) enum Layout {
    Grid(SiteGrid),
    Scatter(Scatter),
}

/// Tiles on the sites of a lattice.
pub(crate) struct SiteGrid {
    pub lattice: Lattice,
    /// What users call the first column and row.
    pub first: Point,
    pub numbers: Numbers,
}

/// The number of each site's tile.
pub(crate) enum Numbers {
    /// Row by row.
    Dense(Vec<u32>),
    /// Only the blocks that hold any, so that the gaps of an infinite map take no room.
    Sparse(FxHashMap<[u32; 2], Box<[u32; (BLOCK * BLOCK) as usize]>>),
}

impl Numbers {
    fn all(&self) -> Box<dyn Iterator<Item = &u32> + '_> {
        match self {
            Self::Dense(numbers) => Box::new(numbers.iter()),
            Self::Sparse(blocks) => Box::new(blocks.values().flat_map(|block| block.iter())),
        }
    }
}

impl SiteGrid {
    /// A grid that counts from zero, with `numbers` row by row.
    pub fn dense(lattice: Lattice, numbers: Vec<u32>) -> Self {
        Self { lattice, first: Point::default(), numbers: Numbers::Dense(numbers) }
    }

    #[inline]
    fn get(&self, site: [u32; 2]) -> u32 {
        match &self.numbers {
            Numbers::Dense(numbers) => numbers[index(site, self.lattice.extent.width)],
            Numbers::Sparse(blocks) => {
                let (block, index) = in_blocks(site);
                blocks.get(&block).map_or(EMPTY, |block| block[index])
            }
        }
    }

    pub fn set(&mut self, site: [u32; 2], tile: u32) {
        match &mut self.numbers {
            Numbers::Dense(numbers) => numbers[index(site, self.lattice.extent.width)] = tile,
            Numbers::Sparse(blocks) => {
                let (block, index) = in_blocks(site);
                blocks.entry(block).or_insert_with(|| Box::new([EMPTY; _]))[index] = tile;
            }
        }
    }

    /// The site that users give this column and row.
    pub fn site(&self, [column, row]: [i64; 2]) -> Result<[u32; 2], Cause> {
        let (Point { x, y }, extent) = (Point::new(column, row) - self.first, self.lattice.extent);
        if (0..extent.width.into()).contains(&x) && (0..extent.height.into()).contains(&y) {
            return Ok([x as u32, y as u32]);
        }
        Err(cause!("[{column}, {row}] is outside the grid of {extent} tiles"))
    }

    /// The top-left and the bottom-right of the box around its sites; if it is sparse, around those with a tile.
    pub fn corners(&self) -> Option<[Point; 2]> {
        let Lattice { extent, pitch, .. } = self.lattice;
        let sites: Vec<[u32; 2]> = match &self.numbers {
            Numbers::Dense(_) => {
                // The second from each end may be the one that is staggered outward.
                let ends = |count: u32| (0..count.min(2)).chain(count.saturating_sub(2)..count);
                ends(extent.height).flat_map(|row| ends(extent.width).map(move |column| [column, row])).collect()
            }
            Numbers::Sparse(blocks) => {
                let site = |&[x, y]: &[u32; 2], index: u32| [x * BLOCK + index % BLOCK, y * BLOCK + index / BLOCK];
                let sites = blocks.keys().flat_map(|block| (0..BLOCK * BLOCK).map(move |index| site(block, index)));
                sites.filter(|&site| self.get(site) != EMPTY).collect()
            }
        };
        let corners = sites.into_iter().map(|[column, row]| self.lattice.corner(Point::new(column.into(), row.into())));
        let boxes = corners.map(|corner| [corner, corner + Point::new(pitch.width.into(), pitch.height.into())]);
        boxes.reduce(|[min, max], [from, to]| [min.min_each(from), max.max_each(to)])
    }

    pub fn edit(&mut self, edits: Vec<Edit>, tiles: &mut Tiles) {
        for (site, tile) in tiles.add_edits(edits, |site| self.get(site)) {
            self.set(site, tile);
        }
    }
}

fn index([column, row]: [u32; 2], columns: u32) -> usize {
    row as usize * columns as usize + column as usize
}

/// A site's block, and its index there.
fn in_blocks(site: [u32; 2]) -> ([u32; 2], usize) {
    (site.map(|index| index / BLOCK), index(site.map(|index| index % BLOCK), BLOCK))
}

/// Tiles that stand anywhere.
pub(crate) struct Scatter {
    /// In drawing order.
    spots: Vec<Spot>,
    /// What each may paint.
    tree: RectTree,
    /// One site for the whole, and its repeats.
    copies: Lattice,
}

pub(crate) struct Spot {
    /// What users call it.
    pub id: u32,
    pub corner: [i32; 2],
    pub tile: u32,
}

/// A stamp's id holds a spot's place in these low bits, and its copy's column and row in two halves of the rest.
const SPOT_BITS: u32 = 24;
const COPY_BITS: u32 = (u64::BITS - SPOT_BITS) / 2;

impl Scatter {
    pub fn new(spots: Vec<Spot>, tiles: &Tiles, copies: Lattice) -> Self {
        let reach = |&Spot { corner: [x, y], tile, .. }| tiles.reach(tile).translated(x, y);
        Self { tree: RectTree::of(spots.iter().map(reach)), spots, copies }
    }

    /// Gives each spot as a site of its copy, with its place in the list as the column.
    fn visit(&self, origin: Point, area: Rect, mut visit: impl FnMut(Site, u32)) {
        let hull = self.tree.hull();
        self.copies.visit(origin, hull, area, |copy| {
            let Some(query) = hull.clip(area.origin() - copy.corner, area.far_corner() - copy.corner) else {
                return;
            };
            for place in self.tree.overlapping(query) {
                let Spot { corner: [x, y], tile, .. } = self.spots[place as usize];
                visit(Site { wrapped: [place, 0], corner: copy.corner + Point::new(x.into(), y.into()), ..copy }, tile);
            }
        });
    }
}

impl Layout {
    /// Visits in drawing order each site with a tile that may touch `area`, and the number of that. No tile
    /// paints outside `reach`, measured from its site.
    #[inline]
    pub fn visit(&self, origin: Point, reach: Rect, area: Rect, mut visit: impl FnMut(Site, u32)) {
        match self {
            Self::Grid(grid) => grid.lattice.visit(origin, reach, area, |site| {
                let tile = grid.get(site.wrapped);
                if tile != EMPTY {
                    visit(site, tile);
                }
            }),
            Self::Scatter(scatter) => scatter.visit(origin, area, visit),
        }
    }

    /// A part of `view` that holds all that the tiles of a [`visit`](Self::visit) paint there.
    pub fn bounds(&self, origin: Point, reach: Rect, view: Rect) -> Option<Rect> {
        match self {
            Self::Grid(grid) => grid.lattice.bounds(origin, reach, view),
            Self::Scatter(scatter) => scatter.copies.bounds(origin, scatter.tree.hull(), view),
        }
    }

    /// The most sites that a visit finds in a view.
    pub fn most_sites(&self, reach: Rect, view: Size) -> u64 {
        match self {
            Self::Grid(grid) => grid.lattice.most_sites(reach, view),
            Self::Scatter(Scatter { spots, tree, copies }) => {
                copies.most_sites(tree.hull(), view).saturating_mul(spots.len() as u64)
            }
        }
    }

    /// Roughly how many times over its tiles cover the ground that they stand on, in a view of this size.
    pub fn overdraw(&self, tiles: &Tiles, view: Size) -> u64 {
        let (lattice, reach) = match self {
            Self::Grid(grid) => (&grid.lattice, tiles.furthest_reach()),
            Self::Scatter(scatter) => (&scatter.copies, scatter.tree.hull()),
        };
        let sites_on_a_pixel = lattice.most_sites(reach, Size::new(0, 0));
        let painted = |&tile: &u32| tiles.reach(tile).area().min(view.area());
        // A few large tiles among small ones do no harm, so where the bound is high, the tiles are added up.
        let (painted, ground): (u64, u64) = match self {
            _ if lattice.repeat != [false; 2] => return sites_on_a_pixel,
            Self::Grid(_) if sites_on_a_pixel <= limits::TILE_OVERDRAW => return sites_on_a_pixel,
            Self::Grid(SiteGrid { numbers, .. }) => {
                (numbers.all().map(painted).sum(), (numbers.all().count() as u64).saturating_mul(lattice.pitch.area()))
            }
            Self::Scatter(scatter) => (scatter.spots.iter().map(|spot| painted(&spot.tile)).sum(), reach.area()),
        };
        painted / ground.clamp(view.area().max(LEAST_GROUND), limits::AREA)
    }

    /// A number for a site that no other in the same view has.
    pub fn id(&self, site: Site) -> u64 {
        let fold = |index: i64| index.rem_euclid(1 << COPY_BITS) as u64;
        match self {
            Self::Grid(grid) => grid.lattice.id(site),
            Self::Scatter(_) => {
                (fold(site.index.y) << COPY_BITS | fold(site.index.x)) << SPOT_BITS | u64::from(site.wrapped[0])
            }
        }
    }

    /// Appends what reports call the site with this [`id`](Self::id).
    pub fn name(&self, id: u64, name: &mut String) {
        let written = match self {
            Self::Grid(SiteGrid { lattice, first, .. }) => {
                let [column, row] = lattice.wrapped(id).map(i64::from);
                write!(name, "[{},{}]", first.x + column, first.y + row)
            }
            Self::Scatter(scatter) => write!(name, "#{}", scatter.spots[(id % (1 << SPOT_BITS)) as usize].id),
        };
        written.expect("a string takes any text");
    }
}
