//! The files of one load: each is noted, each image is decoded once, and the totals are held to the limits.

use super::{Cause, JsonFile, Locate, TextFile, cause, decode_image, limits, read_still, text::read_bytes};
use crate::{Result, geometry::Size, system::memory};
use image::{DynamicImage, Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use std::{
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

type ImageSlot = Arc<Mutex<Option<Arc<RgbaImage>>>>;

/// Everything that one load reads.
#[derive(Default)]
pub(crate) struct Files {
    /// Every path read, with its pixels if it is an image.
    read: Mutex<FxHashMap<PathBuf, ImageSlot>>,
    pixels: AtomicU64,
    cells: AtomicU64,
    tiles: AtomicU64,
}

impl Files {
    pub fn text(&self, path: &Path) -> Result<TextFile> {
        self.note(path);
        TextFile::read(path)
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.note(path);
        read_bytes(path)
    }

    pub fn json(&self, path: &Path) -> Result<JsonFile> {
        self.text(path).map(JsonFile::new)
    }

    /// Counts a file among the inputs, whether or not it is read.
    pub fn note(&self, path: &Path) {
        self.slot(path);
    }

    /// What `decode` makes of a file's bytes, the first time that the file is asked for.
    pub fn image(&self, path: &Path, decode: impl FnOnce(&[u8]) -> Result<RgbaImage, Cause>) -> Result<Arc<RgbaImage>> {
        let slot = self.slot(path);
        let mut slot = crate::lock(&slot);
        if let Some(image) = &*slot {
            return Ok(image.clone());
        }
        let image = decode(&read_bytes(path)?).at(path)?;
        Ok(slot.insert(Arc::new(image)).clone())
    }

    /// One still image that is not kept, and counts towards no total.
    pub fn lone_image(path: &Path) -> Result<DynamicImage> {
        decode_image(&read_still(path)?, &mut check_size).at(path)
    }

    /// Counts an image that is about to be made.
    pub fn reserve_pixels(&self, size: Size) -> Result<(), Cause> {
        check_size(size)?;
        self.reserve_area(size.area())
    }

    /// Counts pixels that are about to be made, in any number of images.
    pub fn reserve_area(&self, pixels: u64) -> Result<(), Cause> {
        reserve(&self.pixels, pixels, limits::IMAGE_PIXELS, "pixels of images")?;
        memory::check(pixels * size_of::<Rgba<u8>>() as u64).map_err(Cause::new)
    }

    /// Counts cells that are about to be made.
    pub fn reserve_cells(&self, count: u64) -> Result<(), Cause> {
        reserve(&self.cells, count, limits::CELLS, "cells")
    }

    /// Counts grid places that are about to be made.
    pub fn reserve_tiles(&self, count: u64) -> Result<(), Cause> {
        reserve(&self.tiles, count, limits::TILES, "tiles")
    }

    /// The paths of all the inputs, so that no output replaces one.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.read.into_inner().unwrap_or_else(PoisonError::into_inner).into_keys().collect()
    }

    fn slot(&self, path: &Path) -> ImageSlot {
        crate::lock(&self.read).entry(path.to_owned()).or_default().clone()
    }
}

fn reserve(total: &AtomicU64, count: u64, limit: u64, what: &str) -> Result<(), Cause> {
    // What is refused is not counted, so that another file that is being loaded is not blamed for it.
    let add = |total: u64| Some(total.saturating_add(count)).filter(|&total| total <= limit);
    let fits = total.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok();
    Cause::unless(fits, format_args!("the scene is over the limit of {limit} {what}"))
}

/// Holds a view or an image to the limits.
pub(crate) fn check_size(size: Size) -> Result<(), Cause> {
    if size.area() == 0 {
        Err(cause!("a size of {size} holds no pixels"))
    } else if i64::from(size.width.max(size.height)) > limits::SIDE || size.area() > limits::AREA {
        Err(cause!("{size} is over the limit of {} pixels a side and {} in all", limits::SIDE, limits::AREA))
    } else {
        Ok(())
    }
}
