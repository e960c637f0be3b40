//! Draws the frames of an Aseprite file.

use super::{
    blend::{LayerBlend, multiply},
    file::{AsepriteFile, AsepriteFrame, Cel, LayerKind, TileMasks},
    layers::{DrawStep, LayerChoice},
    pixels::{CelPixel, ColorMode},
};
use crate::{
    geometry::{Rect, Size},
    input::{Cause, Files, Locate, cause, check_size, limits},
};
use image::RgbaImage;
use rustc_hash::FxHashMap;

const BYTES_FOR_A_TILE: usize = 4;

pub(super) struct Composer<'a> {
    file: &'a AsepriteFile<'a>,
    layers: LayerChoice,
    /// By id, the size and the stored pixels of the tiles of each tileset that is drawn.
    tilesets: FxHashMap<u32, (Size, Vec<u8>)>,
}

impl<'a> Composer<'a> {
    /// Gets ready to draw the first `count` frames, and holds that work to the limits.
    pub fn new(file: &'a AsepriteFile, only: Option<&[String]>, count: usize, files: &Files) -> Result<Self, Cause> {
        let mut composer = Self { file, layers: LayerChoice::new(file, only)?, tilesets: FxHashMap::default() };
        let mut group_depth = 0;
        for (_, layer) in file.layers.iter().enumerate().filter(|&(place, _)| composer.layers.is_drawn(place)) {
            group_depth = group_depth.max(if file.composes_groups { layer.depth } else { 0 });
            if let LayerKind::Tilemap { tileset } = layer.kind
                && !composer.tilesets.contains_key(&tileset)
            {
                let tiles = unpack_tileset(file, tileset, files).context(format_args!("layer {:?}", layer.name))?;
                composer.tilesets.insert(tileset, tiles);
            }
        }
        check_size(file.size)?;
        files.reserve_area(file.size.area() * (count + group_depth) as u64)?;
        let mut work = 0;
        for frame in &file.frames[..count] {
            work += composer.work(&composer.layers.steps(file, frame));
            let limit = limits::CEL_PIXELS;
            Cause::unless(work <= limit, format_args!("its frames are over the limit of {limit} pixels of cels"))?;
        }
        Ok(composer)
    }

    /// The pixels that drawing these would go through.
    fn work(&self, steps: &[DrawStep]) -> u64 {
        let work = |step: &DrawStep| match step {
            DrawStep::Cel(cel) if cel.tile_masks.is_none() => cel.size.area(),
            DrawStep::Cel(cel) => cel.size.area() + self.file.size.area(),
            DrawStep::Group(_, steps) => self.work(steps) + self.file.size.area(),
        };
        steps.iter().map(work).sum()
    }

    pub fn frame(&self, number: usize) -> Result<RgbaImage, Cause> {
        let file = self.file;
        let frame = &file.frames[number];
        let has_background = file.layers.first().is_some_and(|layer| layer.is_background && self.layers.is_drawn(0));
        // Over a background, the transparent index is a colour like any other.
        let ground = match file.color_mode {
            ColorMode::Indexed if has_background => frame.colors[usize::from(file.transparent_index)],
            _ => [0; 4],
        };
        let mut image = RgbaImage::from_pixel(file.size.width, file.size.height, ground.into());
        let steps = self.layers.steps(file, frame);
        self.draw(&steps, frame, image.as_chunks_mut().0).context(format_args!("frame {number}"))?;
        Ok(image)
    }

    fn draw(&self, steps: &[DrawStep], frame: &AsepriteFrame, canvas: &mut [CelPixel]) -> Result<(), Cause> {
        for step in steps {
            match step {
                DrawStep::Cel(cel) => {
                    let name = &self.file.layers[cel.layer].name;
                    self.draw_cel(cel, frame, canvas).context(format_args!("layer {name:?}"))?;
                }
                DrawStep::Group(layer, steps) => {
                    let mut group = vec![[0; 4]; canvas.len()];
                    self.draw(steps, frame, &mut group)?;
                    self.blend(*layer, u8::MAX, canvas, &group);
                }
            }
        }
        Ok(())
    }

    fn draw_cel(&self, cel: &Cel, frame: &AsepriteFrame, canvas: &mut [CelPixel]) -> Result<(), Cause> {
        let pixel_bytes = self.file.color_mode.bytes_for_a_pixel();
        let tilemap = match (self.file.layers[cel.layer].kind, cel.tile_masks) {
            (LayerKind::Image, None) => None,
            (LayerKind::Tilemap { tileset }, Some(masks)) => {
                let (tile, tiles) = &self.tilesets[&tileset];
                Some(Tilemap { tile: *tile, tiles, pixel_bytes, masks })
            }
            _ => return Err(cause!("its cel is not of the layer's kind")),
        };
        // A stored row is one of pixels, or one of tiles.
        let (unit, unit_bytes) =
            tilemap.as_ref().map_or((Size::new(1, 1), pixel_bytes), |map| (map.tile, BYTES_FOR_A_TILE));
        let [left, top] = cel.position;
        let length = |count: u32, side: u32| (count * side).min(2 * limits::SIDE as u32) as i32;
        let area = Rect::from_xywh(left, top, length(cel.size.width, unit.width), length(cel.size.height, unit.height));
        let Some(shown) = area.intersection(self.file.size.rect()) else { return Ok(()) };

        let columns = (shown.left - left) as usize..(shown.right - left) as usize;
        let mut unpacker = cel.bytes.unpack();
        let mut stored = vec![0; cel.size.width as usize * unit_bytes];
        let mut rows_read = 0;
        let mut pixels = vec![[0; 4]; columns.len()];
        for y in shown.top..shown.bottom {
            let y_in_cel = (y - top) as u32;
            while rows_read <= y_in_cel / unit.height {
                unpacker.fill(&mut stored)?;
                rows_read += 1;
            }
            let row = match &tilemap {
                None if self.file.color_mode == ColorMode::Rgba => &stored.as_chunks().0[columns.clone()],
                None => {
                    let samples = stored.chunks(pixel_bytes).skip(columns.start);
                    pixels.iter_mut().zip(samples).for_each(|(pixel, sample)| *pixel = self.color(sample, frame));
                    &pixels
                }
                Some(tilemap) => {
                    for (pixel, x) in pixels.iter_mut().zip(columns.clone()) {
                        let sample = tilemap.sample(&stored, [x as u32, y_in_cel % unit.height]);
                        *pixel = sample.map_or([0; 4], |sample| self.color(sample, frame));
                    }
                    &pixels
                }
            };
            let start = y as usize * self.file.size.width as usize + shown.left as usize;
            self.blend(cel.layer, cel.opacity, &mut canvas[start..][..row.len()], row);
        }
        Ok(())
    }

    #[inline]
    fn color(&self, sample: &[u8], frame: &AsepriteFrame) -> CelPixel {
        match *sample {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [grey, alpha] => [grey, grey, grey, alpha],
            [index] if index != self.file.transparent_index => frame.colors[usize::from(index)],
            _ => [0; 4],
        }
    }

    fn blend(&self, layer: usize, opacity: u8, under: &mut [CelPixel], over: &[CelPixel]) {
        let layer = &self.file.layers[layer];
        let opacity = multiply(opacity.into(), layer.opacity.into()) as u8;
        match self.file.color_mode {
            // An indexed file exports as an indexed picture, in which one pixel replaces another.
            ColorMode::Indexed => {
                under
                    .iter_mut()
                    .zip(over)
                    .filter(|(_, over)| **over != [0; 4])
                    .for_each(|(under, over)| *under = *over);
            }
            ColorMode::Grey if layer.blend.needs_color() => LayerBlend::Normal.apply(under, over, opacity),
            _ => layer.blend.apply(under, over, opacity),
        }
    }
}

fn unpack_tileset(file: &AsepriteFile, id: u32, files: &Files) -> Result<(Size, Vec<u8>), Cause> {
    let tileset = file.tilesets.get(&id).ok_or_else(|| cause!("there is no tileset {id}"))?;
    let packed = tileset.bytes.ok_or_else(|| cause!("its tiles are in another file; embed the tileset"))?;
    Cause::unless(tileset.tile.area() > 0, "its tiles have no size")?;
    let area = tileset.tile.area() * u64::from(tileset.count);
    files.reserve_area(area)?;
    let mut bytes = vec![0; area as usize * file.color_mode.bytes_for_a_pixel()];
    packed.unpack().fill(&mut bytes).context("its tileset")?;
    Ok((tileset.tile, bytes))
}

/// How to find the pixels of a cel that is made of tiles.
struct Tilemap<'a> {
    tile: Size,
    tiles: &'a [u8],
    pixel_bytes: usize,
    masks: TileMasks,
}

impl Tilemap<'_> {
    /// The stored pixel at a place in a row of tiles, unless no tile covers it.
    #[inline]
    fn sample(&self, row: &[u8], [x, y]: [u32; 2]) -> Option<&[u8]> {
        let Size { width, height } = self.tile;
        let entry = u32::from_le_bytes(row.as_chunks().0[(x / width) as usize]);
        let x = if entry & self.masks.flip[0] != 0 { width - 1 - x % width } else { x % width };
        let y = if entry & self.masks.flip[1] != 0 { height - 1 - y } else { y };
        let [x, y] = if entry & self.masks.diagonal != 0 { [y, x] } else { [x, y] };
        let row = u64::from(entry & self.masks.id) * u64::from(height) + u64::from(y);
        let start = usize::try_from(row * u64::from(width) + u64::from(x)).ok()?.checked_mul(self.pixel_bytes)?;
        self.tiles.get(start..)?.get(..self.pixel_bytes).filter(|_| x < width && y < height)
    }
}
