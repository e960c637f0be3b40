//! The expected, actual and difference pictures of failures. They wait on disk, since a suite's would fill memory.

use super::{CheckResult, Finding, difference::highlight, spots};
use crate::{
    Result,
    capture::Shot,
    codec::{PngEffort, PngEncoder, Tuning},
    geometry::{Rect, Size},
    input::Locate,
    output::{self, Claims, OutputFile, Scratch},
    raster::{PixelMask, Surface},
};
use image::{ImageEncoder, codecs::png::PngEncoder as RgbaEncoder};
use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

/// What is added to a picture's name for each of its three files.
const SUFFIXES: [&str; 3] = [".expected.png", ".actual.png", ".diff.png"];

/// A failing picture as three PNG files: its golden, itself, and itself in pale grey with the differences in magenta.
#[derive(Clone, Debug)]
pub struct Pictures {
    /// The name of its golden, without `.png`.
    stem: PathBuf,
    sizes: [Size; 3],
    spots: Vec<Rect>,
    files: [PathBuf; 3],
    bytes: u64,
    _folder: Arc<Scratch>,
}

impl Pictures {
    pub(super) fn new(
        name: &Path,
        expected: &Shot,
        actual: &Shot,
        mask: &PixelMask,
        folder: &Arc<Scratch>,
    ) -> Result<Self> {
        let pngs = [png_of(expected), png_of(actual), opaque_png(&highlight(actual, mask))];
        let is_png = name.extension().is_some_and(|extension| extension == "png");
        Ok(Self {
            stem: if is_png { name.with_extension("") } else { name.to_owned() },
            sizes: [expected.size(), actual.size(), mask.size()],
            spots: spots(mask),
            files: [folder.save(&pngs[0])?, folder.save(&pngs[1])?, folder.save(&pngs[2])?],
            bytes: pngs.iter().map(|png| png.len() as u64).sum(),
            _folder: folder.clone(),
        })
    }

    /// Those of the expected, actual and difference pictures. The last is large enough to hold the other two.
    pub fn sizes(&self) -> [Size; 3] {
        self.sizes
    }

    /// The smallest rect around each cluster of differences, from the top down.
    pub fn spots(&self) -> &[Rect] {
        &self.spots
    }

    /// The length of the three files together.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The expected, actual and difference files.
    pub fn read(&self) -> Result<[Vec<u8>; 3]> {
        let [expected, actual, difference] = self.files.each_ref().map(|file| fs::read(file).at(&**file));
        Ok([expected?, actual?, difference?])
    }

    pub(super) fn save_in(&self, folder: &Path) -> Result<()> {
        for (path, png) in Self::paths(&folder.join(&self.stem)).iter().zip(self.read()?) {
            let mut signed = Vec::new();
            output::sign(&png, &mut signed);
            OutputFile::replacing(path)?.finish_with(&signed)?;
        }
        Ok(())
    }

    pub(super) fn paths(stem: &Path) -> [PathBuf; 3] {
        SUFFIXES.map(|suffix| {
            let mut path = stem.as_os_str().to_owned();
            path.push(suffix);
            path.into()
        })
    }
}

fn opaque_png(picture: &Surface) -> Vec<u8> {
    PngEncoder::new(PngEffort::Fast, Tuning::of(picture)).encode(picture, &[]).to_vec()
}

pub(super) fn png_of(shot: &Shot) -> Vec<u8> {
    if shot.alpha.is_none() {
        return opaque_png(&shot.color);
    }
    let Size { width, height } = shot.size();
    let mut png = Vec::new();
    let written =
        RgbaEncoder::new(&mut png).write_image(&shot.to_rgba(), width, height, image::ExtendedColorType::Rgba8);
    written.expect("a picture can be written to memory");
    png
}

impl CheckResult {
    /// Saves the failures' pictures as `NAME/frame_0000.expected.png`, `.actual.png` and `.diff.png`, in place of
    /// those that an earlier check saved for these scenes.
    pub fn save_pictures(&self, folder: &Path) -> Result<()> {
        let mut claims = Claims::new(&self.inputs);
        for scene in &self.scenes {
            let depth = if scene.is_shots { usize::MAX } else { 1 };
            let files = walkdir::WalkDir::new(folder.join(&scene.folder)).max_depth(depth).into_iter().flatten();
            let mut earlier = files.filter(|file| is_saved_picture(file.path()) && !claims.holds_file(file.path()));
            earlier.try_for_each(|file| output::remove(file.path()))?;
        }
        for scene in &self.scenes {
            let folder = folder.join(&scene.folder);
            for pictures in scene.failures.iter().filter_map(Finding::pictures) {
                Pictures::paths(&folder.join(&pictures.stem))
                    .iter()
                    .try_for_each(|path| claims.claim_own_file(path))?;
                pictures.save_in(&folder)?;
            }
        }
        Ok(())
    }
}

pub(super) fn is_saved_picture(path: &Path) -> bool {
    SUFFIXES.iter().any(|suffix| path.as_os_str().as_encoded_bytes().ends_with(suffix.as_bytes()))
        && output::is_signed(path)
}
