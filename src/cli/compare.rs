//! `ronin-render compare`

use super::{
    Verdict,
    flags::{EngineFlags, frame_range},
    terminal::{self, grouped},
};
use ronin_render::{
    Result,
    analysis::compare::{Comparison, Standing, compare},
    pipeline::Stop,
    render::RunOptions,
    scene::Scene,
};
use std::{ops::Range, path::PathBuf};

/// Show what every strategy would cost on a scene
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ronin-render compare scene.json
  ronin-render compare scene.json --display spi-lcd --buffer single")]
pub struct Args {
    /// A scene file
    scene: PathBuf,
    /// Only frames A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = frame_range)]
    frames: Option<Range<u32>>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: &Args, stop: Stop) -> Result<Verdict> {
    let options = RunOptions { frames: args.frames.clone(), ..args.engine.threads.limit(stop) };
    let scene = args.engine.load(&args.scene)?;
    let comparison = compare(&scene, &options)?;
    terminal::print(if args.json {
        format!("{:#}", comparison.to_json(&scene))
    } else {
        describe(&comparison, &scene)
    })?;
    Ok(Verdict::Passed)
}

fn describe(comparison: &Comparison, scene: &Scene) -> String {
    let display = &scene.settings.display;
    let mut headings = vec!["strategy", "rects", "erased", "drawn", "screen", "cost", "worst frame", "x floor"];
    headings.extend(scene.deadline.map(|_| "dropped"));
    headings.extend(display.bus_hz.map(|_| "est. ms"));
    let row = |Standing { strategy, sums, worst }: &Standing| {
        let (counts, pixels) = (sums.updates, sums.updates.pixels);
        let mut row = vec![strategy.clone()];
        row.extend([counts.rects, pixels.erased, pixels.drawn, pixels.screen, counts.cost].map(grouped));
        row.push(worst.map_or("-".into(), |(frame, cost)| format!("{} at {frame}", grouped(cost))));
        row.push(if pixels.changed == 0 {
            "-".into()
        } else {
            format!("{:.2}", pixels.screen as f64 / pixels.changed as f64)
        });
        row.extend(scene.deadline.map(|_| grouped(sums.updates.dropped)));
        row.extend(
            display
                .estimate(pixels.screen, counts.cost)
                .map(|(_, microseconds)| format!("{:.1}", microseconds as f64 / 1e3)),
        );
        row
    };
    let mut text = terminal::table(&headings, comparison.strategies.iter().map(row));

    if let Some(best) =
        comparison.strategies.iter().min_by_key(|standing| (standing.sums.updates.dropped, standing.sums.updates.cost))
    {
        let (floor, price) = (grouped(best.sums.updates.pixels.changed), display.rect_cost);
        text += &format!(
            "\n\nSums leave out frame 0. The floor is the {floor} pixels that changed, and a rect costs {price}."
        );
        text += &format!(
            "\nCheapest{}: --strategy {}",
            scene.deadline.map_or("", |_| " of those that drop fewest"),
            best.strategy
        );
    }
    if !comparison.sprites.is_empty() {
        let heading = format!("drawn under {}", scene.settings.strategy.name());
        let rows =
            comparison.sprites.iter().map(|cost| vec![cost.sprite.escape_debug().to_string(), grouped(cost.drawn)]);
        text += &format!("\n\n{}", terminal::table(&["sprite", &heading], rows));
    }
    text
}
