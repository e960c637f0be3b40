//! Undoes the packing of one frame.

use super::format::{FrameSpec, point};
use crate::{
    Result,
    geometry::{Rect, Size},
    import::atlas::{AtlasFrame, DEFAULT_DURATION},
    input::{At, Files, Locate},
};
use image::{RgbaImage, imageops};
use std::sync::Arc;

pub(super) fn unpack(spec: &FrameSpec, page: &Arc<RgbaImage>, files: &Files, at: At) -> Result<AtlasFrame> {
    files.reserve_cells(1).at(at)?;
    let polygon = "frames packed as polygons cannot be drawn; export with rectangle trimming";
    at.key("vertices").ensure(spec.vertices.is_none(), polygon)?;
    let is_rotated = spec.rotated == Some(true);
    // The file gives a rotated frame's size as it was before it was turned.
    let packed = spec.frame.rect();
    let stored =
        if is_rotated { Rect::from_xywh(packed.left, packed.top, packed.height(), packed.width()) } else { packed };
    let whole = Size::new(page.width(), page.height());
    let is_inside = whole.rect().contains(stored) && stored.width() >= 0 && stored.height() >= 0;
    at.key("frame").ensure(is_inside, format_args!("the frame at {stored:?} is not all inside the {whole} image"))?;

    let (kept, size) = trimming(spec, packed.size());
    let milliseconds = spec.duration.map_or(DEFAULT_DURATION, |duration| duration.0.round() as u64);
    let pivot = spec.pivot.iter().chain(&spec.anchor).find_map(point);
    let pivot = pivot.map(|[x, y]| [x * f64::from(size.width), y * f64::from(size.height)]);
    if !is_rotated && kept == size.rect() && packed.size() == size {
        return Ok(AtlasFrame { image: page.clone(), rect: stored, milliseconds, pivot });
    }
    files.reserve_pixels(size).at(at)?;
    let [left, top, width, height] = <[i32; 4]>::from(stored).map(|part| part as u32);
    let cut = imageops::crop_imm(&**page, left, top, width, height).to_image();
    let upright = if is_rotated { imageops::rotate270(&cut) } else { cut };
    // Aseprite's inner padding is an empty ring round what was kept.
    let ring = [packed.width() - kept.width(), packed.height() - kept.height()].map(|spare| spare.max(0) / 2);
    let mut restored = RgbaImage::new(size.width, size.height);
    imageops::replace(&mut restored, &upright, (kept.left - ring[0]).into(), (kept.top - ring[1]).into());
    Ok(AtlasFrame { pivot, ..AtlasFrame::whole(restored, milliseconds) })
}

/// Where what was kept lay in the frame, and the frame's size, which is never empty.
fn trimming(spec: &FrameSpec, packed: Size) -> (Rect, Size) {
    let source = spec.source_size.as_ref().map(|size| size.size()).filter(|size| size.area() > 0);
    let claimed = spec.sprite_source_size.as_ref().map_or(packed.rect(), |trim| trim.rect(packed.rect()));
    // Some tools repeat the frame's place on the page there, which engines pass over unless told that it is trimmed.
    let is_trimmed = spec.trimmed.unwrap_or_else(|| source.is_none_or(|size| size.rect().contains(claimed)));
    let kept = if is_trimmed { claimed } else { Rect::from_xywh(0, 0, claimed.width(), claimed.height()) };
    (kept, source.unwrap_or_else(|| [kept.right, kept.bottom].map(|side| side.max(1) as u32).into()))
}
