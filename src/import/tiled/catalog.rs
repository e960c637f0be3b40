//! Global tile ids: which tileset one points into, and how it flips its tile.

use super::{Tileset, node::Node, tileset::IDS};
use crate::{
    Result,
    input::{Files, limits, try_map},
};
use std::path::PathBuf;

/// The top four bits of a global id are flips.
const ID_BITS: u32 = 28;

/// A tile as a layer or an object shows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TileUse {
    /// Its place in the catalog.
    pub tileset: usize,
    /// Its place in the tileset's pictures.
    pub picture: u32,
    pub flip: [bool; 2],
    /// Swaps x and y before the other flips. On a hexagonal map, turns it by 60° after them instead.
    pub diagonal: bool,
    /// Turns it by 120°, on a hexagonal map only.
    pub third_turn: bool,
}

/// How one file numbers its tiles: by rising first id, the places of its tilesets in the catalog.
#[derive(Default)]
pub(super) struct Numbering(Vec<(u32, usize)>);

/// The tilesets of a map and of its templates.
#[derive(Default)]
pub(crate) struct Catalog {
    pub tilesets: Vec<Tileset>,
    /// The file of each, if it has one.
    paths: Vec<Option<PathBuf>>,
    /// The map's own.
    numbering: Numbering,
}

impl Catalog {
    pub(super) fn of(map: &Node, files: &Files) -> Result<Self> {
        let mut catalog = Self::default();
        catalog.numbering = catalog.add(map, files)?;
        Ok(catalog)
    }

    /// Adds the tilesets of a map or a template, apart from files that it holds already.
    pub(super) fn add(&mut self, owner: &Node, files: &Files) -> Result<Numbering> {
        let (mut numbering, mut new) = (Vec::new(), Vec::new());
        for node in owner.all("tileset") {
            let too_many = format_args!("the map is over the limit of {} tilesets", limits::TILESETS);
            node.ensure(self.paths.len().max(numbering.len()) < limits::TILESETS, "", too_many)?;
            let path = node.text("source").and_then(|source| node.resolve(source).canonicalize().ok());
            let place = self.paths.iter().position(|known| known.is_some() && *known == path).unwrap_or_else(|| {
                new.push(node);
                self.paths.push(path);
                self.paths.len() - 1
            });
            numbering.push((node.whole("firstgid", IDS)?.unwrap_or(1), place));
        }
        self.tilesets.extend(try_map(&new, |_, node| Tileset::read(node, files))?);
        numbering.sort_by_key(|&(first, _)| first);
        Ok(Numbering(numbering))
    }

    /// What a global id of the map shows. The error is the cause.
    #[inline]
    pub fn find(&self, gid: u32) -> Result<Option<TileUse>, String> {
        self.find_by(&self.numbering, gid)
    }

    /// The same for any file.
    #[inline]
    pub(super) fn find_by(&self, Numbering(firsts): &Numbering, gid: u32) -> Result<Option<TileUse>, String> {
        let id = gid % (1 << ID_BITS);
        if id == 0 {
            return Ok(None);
        }
        let [.., (first, tileset)] = firsts[..firsts.partition_point(|&(first, _)| first <= id)] else {
            return Err(format!("gid {id} is in no tileset"));
        };
        let picture = self.tilesets[tileset].picture(id - first).map_err(|cause| format!("gid {id}: {cause}"))?;
        let [flip_x, flip_y, diagonal, third_turn] = [3, 2, 1, 0].map(|bit| gid >> (ID_BITS + bit) & 1 == 1);
        Ok(Some(TileUse { tileset, picture, flip: [flip_x, flip_y], diagonal, third_turn }))
    }
}
