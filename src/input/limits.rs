//! The most that we accept. `docs/limits.md` lists them for users.

/// Bytes in any file that we read.
pub const FILE_BYTES: u64 = 512 << 20;
/// Pixels along a side of the view, an image or a cell.
pub const SIDE: i64 = 32_768;
/// Pixels in the view or in one image.
pub const AREA: u64 = 1 << 27;
/// Pixels in all the images of a scene.
pub const IMAGE_PIXELS: u64 = 1 << 28;
/// Pixels in the cels of one Aseprite file, counted again on each frame that draws them.
pub const CEL_PIXELS: u64 = 1 << 31;
pub const FRAMES: i64 = 10_000_000;
/// Frames of a scene whose goldens are written. Their index then fits in [`FILE_BYTES`] whatever its counts are.
pub const GUARDED_FRAMES: u32 = 1_000_000;
pub const SPRITES: usize = 1_000_000;
/// Cells, glyphs and pieces of nine-slices that sprites may show on one frame.
pub const STAMPS: usize = 1 << 22;
/// Characters in one text.
pub const TEXT: usize = 10_000;
/// Ancestors of one sprite.
pub const ANCESTORS: u32 = 64;
/// Pixels to the em of a TrueType or OpenType font.
pub const FONT_SIZE: i64 = 2048;
pub const LAYERS: usize = 4096;
/// Cells in all the sheets of a scene.
pub const CELLS: u64 = 1 << 20;
/// Tiles in all the grids of a scene.
pub const TILES: u64 = 1 << 26;
/// Tiles of one grid that the view may show at once.
pub const TILES_IN_VIEW: u64 = 1 << 22;
/// Tiles of all the scenery in `layers` that it may show at once.
pub const SPRITE_TILES: usize = 1 << 21;
/// How many times over the tiles of one grid may cover a pixel.
pub const TILE_OVERDRAW: u64 = 1024;
/// The size of a position, offset or angle. Times any parallax, it is still exact in an `f64`.
pub const COORDINATE: i64 = 1_000_000_000_000;
pub const PARALLAX: i64 = 1000;
/// How far an anchor lies from its cell's corner.
pub const ANCHOR: i64 = 1_000_000;
/// Elements and attributes, or JSON objects and keys, in one Tiled file. The tiles of layers do not count.
pub const MAP_ITEMS: usize = 1 << 22;
/// How deep those may lie within each other, and Aseprite's groups and tags.
pub const NESTING: usize = 64;
/// Tilesets in one map.
pub const TILESETS: usize = 4096;
/// How far from a map's origin a chunk lies, in tiles, and a layer or an object, in pixels.
pub const MAP_COORDINATE: i64 = 500_000_000;
