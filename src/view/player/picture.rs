//! A frame's pixels: now and then the whole view, and in between only the rects that changed, packed together.
//!
//! Which of the two a frame gets depends on its number and its update, never on what its lane saw before.

use crate::{
    codec::{PngEffort, PngEncoder, Tuning},
    geometry::{Rect, Size},
    pipeline::Frame,
    raster::Surface,
};
use std::cmp::Reverse;

/// Frames from one whole picture to the next, and so the most that a seek decodes.
const WHOLE_EVERY: u32 = 24;

/// Parts of a PNG to copy over the frame before.
#[derive(Default)]
pub(super) struct Patches {
    /// Whether they cover the view.
    pub whole: bool,
    /// Empty if nothing changed.
    pub png: Vec<u8>,
    /// Where each part is in the PNG.
    pub sources: Vec<Rect>,
    /// Where each goes in the view.
    pub targets: Vec<Rect>,
}

/// Makes the patches of the frames that one lane sees.
pub(super) struct PatchEncoder {
    first: u32,
    /// For whole pictures.
    encoder: PngEncoder,
    /// What has changed since the last of them.
    unseen: Vec<Rect>,
}

impl PatchEncoder {
    pub fn new(first: u32, tuning: Tuning) -> Self {
        Self { first, encoder: PngEncoder::new(PngEffort::Fast, tuning), unseen: Vec::new() }
    }

    pub fn encode(&mut self, frame: &Frame) -> Patches {
        let view = frame.canvas.size().rect();
        let is_due = (frame.number - self.first).is_multiple_of(WHOLE_EVERY);
        if !is_due && let Some(patches) = patches(frame.canvas, &frame.update.changed) {
            self.unseen = vec![view];
            return patches;
        }
        self.unseen.extend(frame.unseen);
        let png = self.encoder.encode(frame.canvas, &self.unseen).to_vec();
        self.unseen.clear();
        Patches { whole: true, png, sources: vec![view], targets: vec![view] }
    }
}

/// The `changed` rects of `canvas`, unless they are so large that the whole of it costs little more.
fn patches(canvas: &Surface, changed: &[Rect]) -> Option<Patches> {
    if changed.is_empty() {
        return Some(Patches::default());
    }
    let mut targets = changed.to_vec();
    targets.sort_by_key(|rect| Reverse(rect.height()));
    let (sources, size) = shelve(&targets, canvas.size())?;

    let mut sheet = Surface::with_format(size, canvas.format().clone());
    for (&source, target) in sources.iter().zip(&targets) {
        sheet.copy_from(canvas, [target.left, target.top], source);
    }
    let png = PngEncoder::new(PngEffort::Fast, Tuning::default()).encode(&sheet, &[]).to_vec();
    Some(Patches { whole: false, png, sources, targets })
}

/// Lays rects out in rows as wide as the view. Returns their places and the room that they take, if it is at most
/// half of the view.
fn shelve(rects: &[Rect], view: Size) -> Option<(Vec<Rect>, Size)> {
    let mut places = Vec::with_capacity(rects.len());
    let mut room = Rect::from_xywh(0, 0, 1, 1);
    let mut left = 0;
    let mut top = 0;
    for rect in rects {
        if left + rect.width() > view.rect().right {
            left = 0;
            top = room.bottom;
        }
        let place = Rect::from_xywh(left, top, rect.width(), rect.height());
        left = place.right;
        room = room.hull(place);
        if room.area() > view.area() / 2 {
            return None;
        }
        places.push(place);
    }
    Some((places, room.size()))
}
