//! Reads the rects that an engine claimed, and matches them to its frames.

use super::frames::FrameFile;
use crate::{
    InputError, Result,
    engine::Buffering,
    geometry::Rect,
    input::{Files, JsonFile, Whole},
};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::{ops::Range, path::Path};

/// Small enough that a rect's far edge fits an `i32`.
const REACH: i64 = 1_000_000_000;
type FrameNumber = Whole<0, { i64::MAX }>;

#[derive(Deserialize)]
#[serde(expecting = "a rect: [x, y, width, height]")]
struct RectSpec(Whole<{ -REACH }, REACH>, Whole<{ -REACH }, REACH>, Whole<0, REACH>, Whole<0, REACH>);

/// A line of JSON Lines, or a whole report.
#[derive(Deserialize)]
#[serde(expecting = "a report, or lines like {\"frame\": 1, \"rects\": [[0, 0, 8, 8]]}")]
struct Record {
    frame: Option<FrameNumber>,
    rects: Option<Vec<RectSpec>>,
    buffer: Option<Buffering>,
    frames: Option<Vec<ReportEntry>>,
}

#[derive(Deserialize)]
struct ReportEntry {
    frame: FrameNumber,
    erase: Option<Vec<RectSpec>>,
    draw: Option<Vec<ReportDraw>>,
    present: Option<Vec<RectSpec>>,
}

#[derive(Deserialize)]
struct ReportDraw {
    rect: RectSpec,
}

struct Claim {
    frame: u64,
    rects: Vec<Rect>,
    /// Where the file makes it.
    span: Range<usize>,
}

/// Gives each of `files` the rects that the file at `path` claims for it, and the number that it goes by there.
///
/// That is the number in its name, if that gives every claim a picture, and otherwise its place in the order.
pub(super) fn assign(path: &Path, files: &mut [FrameFile]) -> Result<()> {
    let file = Files::default().json(path)?;
    let claims = read(&file)?;
    let by_name: FxHashMap<u64, usize> =
        files.iter().zip(0..).filter_map(|(file, at)| Some((file.number_in_name()?, at))).collect();
    let (count, all_numbered) = (files.len(), by_name.len() == files.len());
    let unnamed = claims.iter().find(|claim| !all_numbered || !by_name.contains_key(&claim.frame));
    let unplaced = claims.iter().find(|claim| claim.frame >= count as u64);
    if let (Some(unnamed), Some(unplaced)) = (unnamed, unplaced) {
        let Claim { frame, span, .. } = if all_numbered { unnamed } else { unplaced };
        let cause =
            format!("none of the folder's {count} pictures is frame {frame}, by its name or by its place from 0");
        return Err(file.source.error(span.clone(), "frame", cause));
    }
    let go_by_name = unnamed.is_none();
    for file in &mut *files {
        file.number = file.number_in_name().filter(|_| go_by_name).unwrap_or(file.number);
        file.claimed = Some(Vec::new());
    }
    for Claim { frame, rects, .. } in claims {
        files[if go_by_name { by_name[&frame] } else { frame as usize }].claimed.get_or_insert_default().extend(rects);
    }
    Ok(())
}

fn read(file: &JsonFile) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    for record in file.parse_each::<Record>() {
        let (record, span) = record?;
        let mut claim = |frame: FrameNumber, rects: Vec<RectSpec>| {
            let rect = |RectSpec(x, y, w, h)| Rect::from_xywh(x.0 as i32, y.0 as i32, w.0 as i32, h.0 as i32);
            claims.push(Claim {
                frame: frame.0 as u64,
                rects: rects.into_iter().map(rect).collect(),
                span: span.clone(),
            });
        };
        match record {
            Record { frame: Some(frame), rects: Some(rects), .. } => claim(frame, rects),
            Record { frames: Some(entries), buffer, .. } => {
                for ReportEntry { frame, erase, draw, present } in entries {
                    let painted = erase
                        .zip(draw)
                        .map(|(erase, draw)| erase.into_iter().chain(draw.into_iter().map(|draw| draw.rect)));
                    let written =
                        if buffer == Some(Buffering::Single) { painted.map(Iterator::collect) } else { present };
                    let summary = || InputError::whole(&file.source.path, "lists no rects; render with --report full");
                    claim(frame, written.ok_or_else(summary)?);
                }
            }
            _ => return Err(file.source.error(span, "", "each line needs a \"frame\" and its \"rects\"")),
        }
    }
    Ok(claims)
}
