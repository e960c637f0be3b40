//! Turns an atlas into a sheet.

use crate::{
    import::atlas::{Atlas, Tag},
    raster::Cell,
    scene::sprites::{Animation, Clock, Sheet, there_and_back},
};

pub(super) fn sheet(Atlas { frames, numbers, tags }: Atlas, fps: f64) -> Sheet {
    let mut sheet = Sheet::new(frames.iter().map(|frame| Cell::region(frame.image.clone(), frame.rect)).collect());
    for Tag { name, frames: cells, bounces, passes } in tags {
        let mut steps: Vec<_> = cells.into_iter().map(|cell| (cell, frames[cell as usize].milliseconds)).collect();
        let (first_step, one_pass) = (steps[0].1, steps.iter().map(|&(_, duration)| duration).sum::<u64>());
        if bounces {
            there_and_back(&mut steps);
        }
        let mut animation = Animation::looping(steps, Clock::Milliseconds { fps });
        if let Some(passes) = passes {
            let round = animation.period();
            // Each way of a ping-pong counts as a pass, and the way back ends on the first cell.
            let (rounds, rest) = match bounces {
                true if passes % 2 == 0 => (passes / 2, first_step),
                true => (passes / 2, one_pass),
                false => (passes, 0),
            };
            animation = animation.stopping_at(rounds.saturating_mul(round).saturating_add(rest));
        }
        sheet.add_animation(name, animation);
    }
    sheet.cell_names = numbers;
    sheet
}
