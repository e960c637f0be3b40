//! Plugs a source, a filter and a sink into a run. The filter joins while the run is going.
//!
//! `cargo run --example painters`

use ronin_render::{
    Result,
    engine::Stamp,
    geometry::{Point, Size},
    pipeline::{Joiner, Moment, Sink, Source, Worker},
    raster::{Cell, Placement, Rgb, Transform},
    render::{Render, RunOptions},
    scene::Scene,
};
use std::num::NonZeroUsize;

/// A source: a bar along the top that grows with the frames.
struct TimeBar<'art>(&'art Cell);

impl<'art> Source<'art> for TimeBar<'art> {
    fn paint(&self, moment: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        let stretched = Transform { scale: [f64::from(moment.frame + 1), 1.0], ..Transform::IDENTITY };
        let placed = Placement::new(self.0, Point::default(), &stretched, moment.view);
        stamps.extend(placed.map(|placed| Stamp::new(0, u32::MAX, placed)));
        Ok(())
    }

    fn name(&self, _id: u64, name: &mut String) {
        name.push_str("time bar");
    }
}

/// A filter: every sprite turns blue.
fn nightfall(_moment: Moment, stamps: &mut Vec<Stamp>) -> Result<()> {
    stamps.iter_mut().for_each(|stamp| stamp.placement.set_tint([90, 90, 200]));
    Ok(())
}

/// A sink: its workers read the corner pixel in parallel, and it hears of them in order.
struct CornerWatch<'a> {
    joiner: Joiner<'a>,
    last: Option<Rgb>,
}

impl<'a> Sink<'a> for CornerWatch<'a> {
    type Part = Rgb;

    fn worker(&self) -> Worker<'a, Rgb> {
        Box::new(|frame| Ok(frame.canvas.pixel(0, 0)))
    }

    fn receive(&mut self, frame: u32, corner: Rgb) -> Result<()> {
        if self.last.replace(corner) != Some(corner) {
            println!("from frame {frame} the corner is {corner:?}");
        }
        if frame == 0 {
            println!("night will fall on frame {}", self.joiner.filter(nightfall));
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let scene = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/battle.json"))?;
    let white = Cell::solid(Size::new(3, 2), [255; 4]);
    // With many threads, a scene this short would all be under way before its first frame came out.
    let mut render = Render::new(&scene, &RunOptions { threads: NonZeroUsize::new(2), ..RunOptions::default() })?;

    let joiner = render.joiner();
    joiner.source(TimeBar(&white));
    render.add_sink(CornerWatch { joiner, last: None });
    println!("{} frames", render.run()?.sums.frames);
    Ok(())
}
