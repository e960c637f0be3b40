//! Writes a capture from Rust.

use super::SENT_FILE;
use crate::{
    Error, Result,
    codec::{PngEffort, PngEncoder, Tuning},
    geometry::{Rect, Size},
    input::check_size,
    output::{self, FolderLock, FolderWriter, OutputFile},
    raster::Surface,
    report::FrameNames,
    text::legible_path,
};
use image::RgbImage;
use serde::Serialize;
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// Records the frames of your own engine, and the rects that it sent to the display, for `check --shots` and `audit`.
///
/// Give it a full redraw of each frame if you can: only then can a pixel that your rects missed be seen.
///
/// ```
/// use ronin_render::{capture::{Capture, Recorder}, geometry::{Rect, Size}};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let shots = folder.path();
/// let view = Size::new(4, 2);
/// let mut pixels = [0; 4 * 2 * 3];
/// let mut recorder = Recorder::create(shots, view)?;
/// recorder.frame(&pixels, [view.rect()])?;
/// pixels[0] = 255;
/// recorder.labelled_frame(&pixels, [(Rect::from_xywh(0, 0, 1, 1), "lamp")])?;
/// recorder.finish()?;
///
/// assert_eq!(Capture::open(shots)?.frames(), 2);
/// # Ok::<(), ronin_render::Error>(())
/// ```
pub struct Recorder {
    folder: PathBuf,
    next: u32,
    /// The last frame, so that only what changes is compressed again.
    canvas: Surface,
    encoder: Option<PngEncoder>,
    pictures: FolderWriter,
    log: OutputFile,
    _lock: FolderLock,
}

#[derive(Serialize)]
struct RecordedLine {
    frame: u32,
    rects: Vec<Rect>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    who: Vec<String>,
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("folder", &self.folder).field("frames", &self.next).finish_non_exhaustive()
    }
}

impl Recorder {
    /// Starts a capture in `folder`, in place of any that a recorder left there. It fails if the folder holds frames
    /// that came from anywhere else.
    pub fn create(folder: impl AsRef<Path>, view: Size) -> Result<Self> {
        let folder = folder.as_ref();
        check_size(view).map_err(|cause| Error::Usage(cause.to_string()))?;
        let lock = FolderLock::for_writing(folder)?;
        let earlier: Vec<PathBuf> = FrameNames::present_in(folder).map(|name| folder.join(name)).collect();
        if let Some(foreign) = earlier.iter().find(|path| !output::is_signed(path)) {
            return Err(Error::Usage(format!(
                "{} would be overwritten; record into another folder",
                legible_path(foreign)
            )));
        }
        earlier.iter().chain([&folder.join(SENT_FILE)]).try_for_each(|path| output::remove(path))?;
        Ok(Self {
            folder: folder.to_owned(),
            next: 0,
            canvas: Surface::new(view),
            encoder: None,
            pictures: FolderWriter::new(folder),
            log: OutputFile::replacing(&folder.join(SENT_FILE))?,
            _lock: lock,
        })
    }

    /// The size of its frames.
    pub fn view(&self) -> Size {
        self.canvas.size()
    }

    /// Adds a frame: packed rows of red, green and blue, and the rects that were sent.
    pub fn frame(&mut self, rgb: &[u8], rects: impl IntoIterator<Item = Rect>) -> Result<()> {
        self.add(rgb, rects.into_iter().collect(), Vec::new())
    }

    /// The same, with a label for each rect that audits and failures will name.
    pub fn labelled_frame(&mut self, rgb: &[u8], rects: impl IntoIterator<Item = (Rect, impl ToString)>) -> Result<()> {
        let (rects, who): (_, Vec<_>) = rects.into_iter().map(|(rect, label)| (rect, label.to_string())).unzip();
        self.add(rgb, rects, if who.iter().all(String::is_empty) { Vec::new() } else { who })
    }

    fn add(&mut self, rgb: &[u8], rects: Vec<Rect>, who: Vec<String>) -> Result<()> {
        let view = self.view();
        let picture =
            RgbImage::from_raw(view.width, view.height, rgb.to_vec()).filter(|_| rgb.len() as u64 == 3 * view.area());
        let picture = picture.ok_or_else(|| {
            Error::Usage(format!("a frame of {view} has {} bytes of RGB, not {}", 3 * view.area(), rgb.len()))
        })?;
        if let Some(rect) = rects.iter().find(|rect| rect.width() < 0 || rect.height() < 0) {
            return Err(Error::Usage(format!("the rect {rect:?} of frame {} ends before it starts", self.next)));
        }
        // The rects are what is under test, so they cannot tell the encoder what changed.
        let changed = self.canvas.update_from(&picture.into(), view.rect()).map(|(_, rect)| rect);
        let encoder = self.encoder.get_or_insert_with(|| PngEncoder::new(PngEffort::Fast, Tuning::of(&self.canvas)));
        let mut png = Vec::new();
        output::sign(encoder.encode(&self.canvas, changed.as_slice()), &mut png);
        self.pictures.save(&FrameNames::new(0).of(self.next), &png)?;

        let line = serde_json::to_string(&RecordedLine { frame: self.next, rects, who }).expect("rects are plain data");
        self.next += 1;
        self.log.write((line + "\n").as_bytes())
    }

    /// Writes the rects. A recorder that is dropped without this leaves only pictures.
    pub fn finish(mut self) -> Result<()> {
        self.log.commit()
    }
}
