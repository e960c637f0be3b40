//! Frames with their rects marked.

use crate::{
    Error, Result,
    capture::SENT_FILE,
    codec::PngEffort,
    geometry::{Point, Rect, Size},
    output,
    pipeline::Frame,
    raster::{Cell, Placement, Rgb, Surface, Transform},
    render::{FrameEncoder, OVERLAY_FOLDER, Render, ScaledEncoder},
    report::{self, FrameNames},
    text::legible_path,
};
use std::{collections::BTreeSet, path::Path};

const ERASED: Rgb = [255, 48, 48];
const DRAWN: Rgb = [48, 255, 96];
/// A wash rather than an outline: these rects often coincide with the others, and overlaps show darker.
const PRESENTED: [u8; 4] = [32, 96, 255, 64];

/// Has a run also write each frame into `folder`, with presented rects washed in blue, erased rects outlined in red,
/// and drawn rects outlined in green one pixel further in. It fails if `folder` holds goldens, a capture, or frames
/// that are not overlays.
pub fn add_overlay(render: &mut Render, folder: &Path, effort: PngEffort) -> Result<()> {
    let view = render.size();
    let encoding = render.encoding(effort);
    render.add_pictures(folder, move || Overlay::new(view, ScaledEncoder::new(&encoding)))?;
    refuse_other_frames(folder)
}

/// Overlays have the names of frames, so they would replace those of a capture or be taken for more of them.
fn refuse_other_frames(folder: &Path) -> Result<()> {
    let mut others: BTreeSet<String> =
        FrameNames::present_in(folder).filter(|name| !output::is_signed(&folder.join(name))).collect();
    // Earlier releases did not sign their overlays, but the report beside them lists their names.
    if !others.is_empty() && folder.ends_with(OVERLAY_FOLDER) {
        report::listed_files(&folder.with_file_name(report::FILE_NAME)).iter().for_each(|name| _ = others.remove(name));
    }
    let frame = others.pop_first();
    let Some(name) = frame.or_else(|| folder.join(SENT_FILE).exists().then(|| SENT_FILE.into())) else { return Ok(()) };
    let advice = "give the overlays a folder of their own";
    Err(Error::Usage(format!("{} holds {name}, which is not one of our overlays; {advice}", legible_path(folder))))
}

struct Overlay {
    marked: Surface,
    /// The rects that hold the last frame's marks.
    marks: Vec<Rect>,
    wash: Cell,
    encoder: ScaledEncoder,
    /// No report lists overlays, so each says that it is ours.
    signed: Vec<u8>,
}

impl Overlay {
    fn new(view: Size, encoder: ScaledEncoder) -> Self {
        Self {
            marked: Surface::new(view),
            marks: Vec::new(),
            wash: Cell::solid(view, PRESENTED),
            encoder,
            signed: Vec::new(),
        }
    }

    fn outline(&mut self, rect: Rect, color: Rgb) {
        let Rect { left, top, right, bottom } = rect;
        let sides = [
            Rect { bottom: top + 1, ..rect },
            Rect { top: bottom - 1, ..rect },
            Rect { right: left + 1, ..rect },
            Rect { left: right - 1, ..rect },
        ];
        sides.into_iter().for_each(|side| self.marked.fill(side, color));
    }
}

impl FrameEncoder for Overlay {
    fn png(&mut self, frame: &Frame) -> &[u8] {
        let update = frame.update;
        let view = frame.canvas.size().rect();
        let mut changed = [frame.unseen, &self.marks].concat();
        changed.iter().for_each(|&rect| self.marked.copy_from(frame.canvas, [rect.left, rect.top], rect));

        if let Some(wash) = Placement::new(&self.wash, Point::default(), &Transform::IDENTITY, view) {
            update.present.iter().for_each(|&rect| self.marked.draw(&wash, rect));
        }
        update.erase.iter().for_each(|&rect| self.outline(rect, ERASED));
        for rect in update.draw.iter().map(|draw| draw.rect) {
            let inner = Rect { left: rect.left + 1, top: rect.top + 1, right: rect.right - 1, bottom: rect.bottom - 1 };
            self.outline(if inner.is_empty() { rect } else { inner }, DRAWN);
        }
        self.marks = update
            .erase
            .iter()
            .chain(&update.present)
            .copied()
            .chain(update.draw.iter().map(|draw| draw.rect))
            .collect();
        changed.extend(&self.marks);
        self.signed.clear();
        output::sign(self.encoder.encode(&self.marked, &changed), &mut self.signed);
        &self.signed
    }
}
