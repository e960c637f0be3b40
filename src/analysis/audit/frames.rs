//! The pictures that an audit reads.

use crate::{
    InputError, Result,
    geometry::{Rect, Size},
    input::Files,
    raster::{PixelMask, Surface},
};
use image::RgbImage;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub(super) struct FrameFile {
    pub path: PathBuf,
    pub name: String,
    pub number: u64,
    pub claimed: Option<Vec<Rect>>,
}

/// The PNGs in `folder` in natural order, numbered from 0. There is at least one.
pub(super) fn list(folder: &Path) -> Result<Vec<FrameFile>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.map_err(|cause| InputError::whole(folder, format!("cannot be read as a folder: {cause}")))?;
    let mut files: Vec<_> =
        entries.iter().map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path())).collect();
    files
        .retain(|(name, path)| !name.starts_with('.') && name.to_ascii_lowercase().ends_with(".png") && !path.is_dir());
    if files.is_empty() {
        return Err(InputError::whole(folder, "holds no PNG files"));
    }
    files.sort_by_cached_key(|(name, _)| (natural_key(name), name.clone()));
    Ok(files
        .into_iter()
        .zip(0..)
        .map(|((name, path), number)| FrameFile { path, name, number, claimed: None })
        .collect())
}

fn runs(name: &str) -> impl DoubleEndedIterator<Item = &[u8]> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
}

/// Sorts `2.png` before `10.png`: of two numbers, the one with more digits is larger.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let part = |run: &[u8]| {
        let significant: Vec<u8> = run.iter().copied().skip_while(|&byte| byte == b'0').collect();
        (if run[0].is_ascii_digit() { significant.len() } else { usize::MAX }, significant)
    };
    runs(name).map(part).collect()
}

impl FrameFile {
    /// The last number in its name.
    pub fn number_in_name(&self) -> Option<u64> {
        str::from_utf8(runs(&self.name).rfind(|run| run[0].is_ascii_digit())?).ok()?.parse().ok()
    }
}

/// A decoded frame.
pub(super) struct Shot {
    color: Surface,
    /// How transparent each pixel is, as a grey; unless none is.
    transparency: Option<Surface>,
}

impl Shot {
    pub fn load(path: &Path) -> Result<Self> {
        let image = Files::lone_image(path)?;
        let rgba = image.has_alpha().then(|| image.to_rgba8()).filter(|rgba| rgba.pixels().any(|pixel| pixel[3] < 255));
        let grey =
            rgba.map(|rgba| RgbImage::from_fn(rgba.width(), rgba.height(), |x, y| [255 - rgba[(x, y)][3]; 3].into()));
        Ok(Self { color: image.into_rgb8().into(), transparency: grey.map(Surface::from) })
    }

    pub fn size(&self) -> Size {
        self.color.size()
    }

    pub fn differences_from(&self, other: &Self) -> PixelMask {
        let (view, mut mask) = (self.size().rect(), PixelMask::new(self.size()));
        self.color.mark_differences([&other.color], view, &mut mask);
        if self.transparency.is_some() || other.transparency.is_some() {
            let opaque = Surface::new(self.size());
            let [this, other] = [self, other].map(|shot| shot.transparency.as_ref().unwrap_or(&opaque));
            this.mark_differences([other], view, &mut mask);
        }
        mask
    }
}
