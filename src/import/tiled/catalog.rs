//! Global tile ids: which tileset one points into, and how it flips its tile.
//!
//! The catalog gives each distinct tile a number when a layer first shows it, and looks them all up at the end.

use super::{
    MapContext, document,
    node::{IDS, Node},
    tileset::{self, Lookup},
};
use crate::{
    Result,
    import::map::{Chunk, MapTile, NO_TILE},
    input::{Cause, Document, Locate, cause, limits, try_map},
};
use rustc_hash::FxHashMap;
use std::path::PathBuf;

/// The top four bits of a global id are flips.
const ID_BITS: u32 = 28;

/// A tile of a tileset, flipped in some way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TileId {
    /// Its place in the catalog.
    tileset: usize,
    /// The tile's id in the tileset.
    local: u32,
    /// As the file that showed it wrote it.
    gid: u32,
}

/// How one file numbers its tiles: by rising first id, the places of its tilesets in the catalog.
#[derive(Default)]
pub(super) struct Numbering(Vec<(u32, usize)>);

impl Numbering {
    pub fn find(&self, gid: u32) -> Result<Option<TileId>, Cause> {
        let id = gid % (1 << ID_BITS);
        match self.0[..self.0.partition_point(|&(first, _)| first <= id)] {
            _ if id == 0 => Ok(None),
            [.., (first, tileset)] => Ok(Some(TileId { tileset, local: id - first, gid })),
            [] => Err(cause!("gid {id} is in no tileset")),
        }
    }
}

/// Where to find a tileset.
enum Mention<'a> {
    InMap(&'a Node<'a>),
    /// The one at this place in the template of this object.
    InTemplate(&'a Node<'a>, usize),
}

/// What first showed a tile, and is to blame if there is no such tile.
#[derive(Clone, Copy)]
pub(super) enum ShownBy<'a> {
    /// A layer's data, at a column and row.
    Data(&'a Node<'a>, [i32; 2]),
    Object(&'a Node<'a>),
    Request,
}

/// The tiles by number, and the number of each extra tile of the request.
type LoadedTiles = (Vec<Option<MapTile>>, Vec<Result<u32, Cause>>);

/// The tilesets of a map and of its templates, and the tiles that are wanted of them.
pub(super) struct Catalog<'a> {
    pub context: MapContext<'a>,
    /// The map's own.
    pub numbering: Numbering,
    tilesets: Vec<Mention<'a>>,
    /// The places of those that have a file.
    places: FxHashMap<PathBuf, usize>,
    /// By number, from 1.
    wanted: Vec<(TileId, ShownBy<'a>)>,
    numbers: FxHashMap<TileId, u32>,
    numbers_by_gid: FxHashMap<u32, u32>,
}

impl<'a> Catalog<'a> {
    pub fn of(map: &'a Node<'a>, context: MapContext<'a>) -> Result<Self> {
        let mut catalog = Self {
            context,
            numbering: Numbering::default(),
            tilesets: Vec::new(),
            places: FxHashMap::default(),
            wanted: Vec::new(),
            numbers: FxHashMap::default(),
            numbers_by_gid: FxHashMap::default(),
        };
        catalog.numbering = catalog.add(map.all("tileset").map(|node| (node, Mention::InMap(node))))?;
        Ok(catalog)
    }

    /// Adds the tilesets of the template that `object` names.
    pub fn add_template(&mut self, template: &Node, object: &'a Node<'a>) -> Result<Numbering> {
        self.add(template.all("tileset").zip(0..).map(|(node, place)| (node, Mention::InTemplate(object, place))))
    }

    fn add<'n>(&mut self, tilesets: impl Iterator<Item = (&'n Node<'n>, Mention<'a>)>) -> Result<Numbering> {
        let mut firsts = Vec::new();
        for (node, mention) in tilesets {
            let too_many = format_args!("the map is over the limit of {} tilesets", limits::TILESETS);
            node.ensure(self.tilesets.len().max(firsts.len()) < limits::TILESETS, "", too_many)?;
            let path = node.text("source").map(|source| node.resolve(source));
            path.iter().for_each(|path| self.context.files.note(path));
            let next = self.tilesets.len();
            let real_path = path.and_then(|path| path.canonicalize().ok());
            let place = real_path.map_or(next, |path| *self.places.entry(path).or_insert(next));
            if place == next {
                self.tilesets.push(mention);
            }
            firsts.push((node.whole("firstgid", IDS)?.unwrap_or(1), place));
        }
        firsts.sort_by_key(|&(first, _)| first);
        Ok(Numbering(firsts))
    }

    pub fn number(&mut self, tile: TileId, shown_by: ShownBy<'a>) -> u32 {
        *self.numbers.entry(tile).or_insert_with(|| {
            self.wanted.push((tile, shown_by));
            self.wanted.len() as u32
        })
    }

    fn number_of_gid(&mut self, gid: u32, shown_by: ShownBy<'a>) -> Result<u32, Cause> {
        let number = self.numbering.find(gid)?.map_or(NO_TILE, |tile| self.number(tile, shown_by));
        self.numbers_by_gid.insert(gid, number);
        Ok(number)
    }

    /// Replaces the global ids of a chunk, which `holder` holds, with numbers.
    pub fn renumber(&mut self, chunk: &mut Chunk, holder: &'a Node<'a>) -> Result<()> {
        let Chunk { area, tiles } = chunk;
        for (tile, index) in tiles.iter_mut().zip(0..).filter(|(gid, _)| **gid != 0) {
            *tile = match self.numbers_by_gid.get(tile) {
                Some(&number) => number,
                None => {
                    let site = [area.left + index % area.width(), area.top + index / area.width()];
                    let numbered = self.number_of_gid(*tile, ShownBy::Data(holder, site));
                    numbered.map_err(|cause| at_site(site, &cause)).at(holder)?
                }
            };
        }
        Ok(())
    }

    /// Opens the tilesets of which any tile is wanted.
    pub fn load(mut self) -> Result<LoadedTiles> {
        let extra_gids = self.context.request.extra_tiles.iter();
        let extra: Vec<_> = extra_gids.map(|&gid| self.number_of_gid(gid, ShownBy::Request)).collect();
        let mut ids = vec![Vec::new(); self.tilesets.len()];
        self.wanted.iter().for_each(|(tile, _)| ids[tile.tileset].push(tile.local));
        let found = try_map(&self.tilesets, |place, mention| self.look_up(mention, &ids[place]))?;

        let find = |tile: &TileId| {
            let plain = found[tile.tileset][&tile.local].clone();
            let plain = plain.context(format_args!("gid {}", tile.gid % (1 << ID_BITS)))?;
            Ok(plain.map(|plain| self.flipped(plain, tile.gid)))
        };
        let mut tiles = vec![None];
        for (tile, shown_by) in &self.wanted {
            tiles.push(match *shown_by {
                ShownBy::Data(holder, site) => find(tile).map_err(|cause| at_site(site, &cause)).at(holder)?,
                ShownBy::Object(object) => find(tile).at(object.key("gid"))?,
                ShownBy::Request => find(tile).unwrap_or(None),
            });
        }
        let checked = |number: Result<u32, Cause>| match number? {
            NO_TILE => Ok(NO_TILE),
            number => find(&self.wanted[number as usize - 1].0).map(|_| number),
        };
        Ok((tiles, extra.into_iter().map(checked).collect()))
    }

    fn look_up(&self, mention: &Mention, ids: &[u32]) -> Result<Lookup> {
        match *mention {
            _ if ids.is_empty() => Ok(Lookup::default()),
            Mention::InMap(node) => tileset::look_up(node, ids, self.context),
            Mention::InTemplate(object, place) => object.follow("template", |path| {
                let document = Document::open(path, self.context.files)?;
                let template = document::root(&document, "template")?;
                let node = template.all("tileset").nth(place).ok_or_else(|| template.missing("tileset"))?;
                tileset::look_up(node, ids, self.context)
            }),
        }
    }

    /// On a hexagonal map, the two lower flips are turns by a sixth and a third instead.
    fn flipped(&self, plain: MapTile, gid: u32) -> MapTile {
        let [flip_x, flip_y, diagonal, third_turn] = [3, 2, 1, 0].map(|bit| gid >> (ID_BITS + bit) & 1 == 1);
        let flip = [flip_x, flip_y];
        match self.context.projection.is_hexagonal {
            true => MapTile { flip, turn: 60.0 * f64::from(u8::from(diagonal) + 2 * u8::from(third_turn)), ..plain },
            false => MapTile { flip, is_transposed: diagonal, ..plain },
        }
    }
}

fn at_site([column, row]: [i32; 2], cause: &Cause) -> Cause {
    cause!("at column {column}, row {row}, {cause}")
}
