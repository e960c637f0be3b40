//! A folder with a PNG for each frame.

use super::{
    held::HeldFiles,
    scale::{Enlarger, Scale},
};
use crate::{
    Result,
    codec::{PngEffort, PngEncoder, Tuning},
    geometry::Rect,
    pipeline::{Frame, Sink, Worker},
    raster::Surface,
    report::FrameNames,
};
use std::path::PathBuf;

/// How a run's pictures are to be written.
#[derive(Clone)]
pub(crate) struct Encoding {
    pub effort: PngEffort,
    /// For the pictures at their scale.
    pub tuning: Tuning,
    pub scale: Scale,
}

/// Turns each frame that a lane sees into a file.
pub(crate) trait FrameEncoder: Send {
    fn png(&mut self, frame: &Frame) -> &[u8];
}

/// A [`PngEncoder`] that enlarges first.
pub(crate) struct ScaledEncoder {
    enlarger: Enlarger,
    encoder: PngEncoder,
}

impl ScaledEncoder {
    pub fn new(encoding: &Encoding) -> Self {
        Self {
            enlarger: Enlarger::new(encoding.scale),
            encoder: PngEncoder::new(encoding.effort, encoding.tuning.clone()),
        }
    }

    /// `changes` must hold every pixel that differs from the last call's canvas, and so at first the whole of it.
    pub fn encode(&mut self, canvas: &Surface, changes: &[Rect]) -> &[u8] {
        let (canvas, changes) = self.enlarger.enlarge(canvas, changes);
        self.encoder.encode(canvas, changes)
    }
}

impl FrameEncoder for ScaledEncoder {
    fn png(&mut self, frame: &Frame) -> &[u8] {
        let scale = self.enlarger.scale;
        let (origin, in_plane) = frame.unseen_in_plane();
        let in_plane: Vec<Rect> = in_plane.iter().map(|&rect| scale.rect(rect)).collect();
        let (canvas, _) = self.enlarger.enlarge(frame.canvas, frame.unseen);
        self.encoder.encode_at(canvas, scale.point(origin), &in_plane)
    }
}

pub(super) struct PictureSink<F> {
    pub folder: PathBuf,
    pub names: FrameNames,
    pub new_encoder: F,
}

impl<'a, E: FrameEncoder + 'a, F: Fn() -> E + Send> Sink<'a> for PictureSink<F> {
    type Part = ();

    fn worker(&self) -> Worker<'a, ()> {
        let mut encoder = (self.new_encoder)();
        let mut files = HeldFiles::new(&self.folder, self.names);
        Box::new(move |frame| files.add(frame, encoder.png(frame)))
    }

    fn receive(&mut self, _frame: u32, (): ()) -> Result<()> {
        Ok(())
    }
}
