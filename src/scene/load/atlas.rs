//! Turns an atlas into a sheet.

use crate::{
    geometry::round,
    import::atlas::{Atlas, AtlasFrame, PlayOrder},
    input::{Locate, limits},
    raster::Cell,
    scene::sprites::{Animation, Clock, Sheet, there_and_back},
};

pub(crate) fn sheet(Atlas { frames, numbers, tags }: Atlas, fps: f64) -> Sheet {
    let mut sheet = Sheet::new(frames.iter().map(|frame| Cell::region(frame.image.clone(), frame.rect)).collect());
    sheet.cell_names = numbers;
    let whole_pixels = |pivot: [f64; 2]| pivot.map(|part| round(part).clamp(-limits::ANCHOR, limits::ANCHOR) as i32);
    sheet.pivots = frames.iter().map(|frame| frame.pivot.map(whole_pixels)).collect();
    // A sheet gives a name to the last that claims it, and an atlas to the first.
    for (name, playback) in tags.into_iter().rev() {
        match playback.context(format_args!("the tag {name:?} cannot be played")) {
            Ok(playback) => sheet.add_animation(name, animation(playback, &frames, fps)),
            Err(cause) => sheet.refuse_animation(name, cause),
        }
    }
    sheet
}

fn animation(playback: PlayOrder, frames: &[AtlasFrame], fps: f64) -> Animation {
    let mut steps: Vec<_> = playback.frames.iter().map(|&cell| (cell, frames[cell as usize].milliseconds)).collect();
    let first_step = steps[0].1;
    let one_pass: u64 = steps.iter().map(|&(_, duration)| duration).sum();
    if playback.bounces {
        there_and_back(&mut steps);
    }
    let animation = Animation::looping(steps, Clock::Milliseconds { fps });
    let Some(passes) = playback.passes else { return animation };
    // Each way of a ping-pong counts as a pass, and the way back ends on the first cell.
    let (rounds, rest) = match playback.bounces {
        true if passes % 2 == 0 => (passes / 2, first_step),
        true => (passes / 2, one_pass),
        false => (passes, 0),
    };
    let end = rounds.saturating_mul(animation.period()).saturating_add(rest);
    animation.stopping_at(end)
}
