use super::{JsonFile, TextFile, limits, text::read_bytes};
use crate::{InputError, Result, geometry::Size, raster::Rgb};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};
use rustc_hash::FxHashMap;
use std::{
    io::Cursor,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

/// The path that `named` means in the file at `asker`, whichever system it was typed on.
pub(crate) fn beside(asker: &Path, named: &str) -> PathBuf {
    asker.parent().unwrap_or(Path::new("")).join(named.replace('\\', "/"))
}

type Slot = Arc<Mutex<Option<Arc<RgbaImage>>>>;

/// Everything that one load reads. It decodes each image once, and keeps the totals within the limits.
#[derive(Default)]
pub(crate) struct Files {
    /// Every path read, with its pixels if it is an image.
    read: Mutex<FxHashMap<PathBuf, Slot>>,
    pixels: AtomicU64,
    cells: AtomicU64,
    tiles: AtomicU64,
}

impl Files {
    pub fn text(&self, path: &Path) -> Result<TextFile> {
        self.slot(path);
        TextFile::read(path)
    }

    pub fn json(&self, path: &Path) -> Result<JsonFile> {
        self.text(path).map(JsonFile::new)
    }

    /// Any image format that we know, told by content, as 8-bit straight RGBA.
    fn image(&self, path: &Path) -> Result<Arc<RgbaImage>> {
        let slot = self.slot(path);
        let mut slot = crate::lock(&slot);
        if let Some(image) = &*slot {
            return Ok(image.clone());
        }
        let image = decode_image(path, |size| self.reserve_pixels(size))?;
        Ok(slot.insert(Arc::new(image.into_rgba8())).clone())
    }

    /// The same, with the pixels of one colour made transparent.
    pub fn keyed_image(&self, path: &Path, color_key: Option<Rgb>) -> Result<Arc<RgbaImage>> {
        let mut image = self.image(path)?;
        if let Some(key) = color_key {
            self.reserve_pixels(Size::new(image.width(), image.height()))
                .map_err(|cause| InputError::whole(path, cause))?;
            Arc::make_mut(&mut image).pixels_mut().filter(|pixel| pixel.0[..3] == key).for_each(|pixel| pixel.0[3] = 0);
        }
        Ok(image)
    }

    /// One image that is not kept, and counts towards no total.
    pub fn lone_image(path: &Path) -> Result<DynamicImage> {
        decode_image(path, check_size)
    }

    /// Counts an image that is about to be made. The error is the cause.
    pub fn reserve_pixels(&self, size: Size) -> Result<(), String> {
        check_size(size)?;
        reserve(&self.pixels, size.area(), limits::IMAGE_PIXELS, "pixels of images")
    }

    /// Counts cells that are about to be made. The error is the cause.
    pub fn reserve_cells(&self, count: u64) -> Result<(), String> {
        reserve(&self.cells, count, limits::CELLS, "cells")
    }

    /// Counts grid places that are about to be made. The error is the cause.
    pub fn reserve_tiles(&self, count: u64) -> Result<(), String> {
        reserve(&self.tiles, count, limits::TILES, "tiles")
    }

    /// The paths of all that was read, so that no output replaces one.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.read.into_inner().unwrap_or_else(PoisonError::into_inner).into_keys().collect()
    }

    fn slot(&self, path: &Path) -> Slot {
        crate::lock(&self.read).entry(path.to_owned()).or_default().clone()
    }
}

fn reserve(total: &AtomicU64, count: u64, limit: u64, what: &str) -> Result<(), String> {
    let count = count.min(limit + 1);
    if total.fetch_add(count, Ordering::Relaxed) + count > limit {
        return Err(format!("the scene is over the limit of {limit} {what}"));
    }
    Ok(())
}

/// Holds a view or an image to the limits. The error is the cause.
pub(crate) fn check_size(size: Size) -> Result<(), String> {
    if size.area() == 0 {
        Err(format!("a size of {size} holds no pixels"))
    } else if i64::from(size.width.max(size.height)) > limits::SIDE || size.area() > limits::AREA {
        Err(format!("{size} is over the limit of {} pixels a side and {} in all", limits::SIDE, limits::AREA))
    } else {
        Ok(())
    }
}

fn decode_image(path: &Path, admit: impl FnOnce(Size) -> Result<(), String>) -> Result<DynamicImage> {
    let bytes = read_bytes(path)?;
    let broken = |cause: ImageError| InputError::whole(path, format!("is a broken image: {cause}"));
    let format = image::guess_format(&bytes)
        .ok()
        .filter(|format| format.reading_enabled())
        .ok_or_else(|| InputError::whole(path, "is not a PNG, GIF, BMP, JPEG or WebP image"))?;
    let decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder().map_err(broken)?;
    let (width, height) = decoder.dimensions();
    admit(Size::new(width, height)).map_err(|cause| InputError::whole(path, cause))?;
    DynamicImage::from_decoder(decoder).map_err(broken)
}
