//! `ronin-render compare`

use super::{
    Verdict,
    flags::{EngineFlags, frame_range},
    terminal::{self, counted, grouped},
};
use crate::{
    Result,
    analysis::compare::{Advice, Comparison, Standing, compare, compare_capture},
    capture::Capture,
    pipeline::Stop,
    render::RunOptions,
    text::legible,
};
use std::{ops::Range, path::PathBuf};

/// Show what every strategy would cost on a scene or a capture
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ronin-render compare scene.json
  ronin-render compare scene.json --display spi-lcd --buffer single
  ronin-render compare shots/ --display st7789 --buffer-rows 10,20,40")]
#[command(mut_arg("buffer_rows", |flag| flag.value_delimiter(',').value_name("N,...").help(BUFFER_ROWS_HELP)))]
pub struct Args {
    /// A scene file, or the folder of a capture
    #[arg(value_name = "SCENE|CAPTURE")]
    input: PathBuf,
    /// Only frames A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = frame_range)]
    frames: Option<Range<u32>>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

const BUFFER_ROWS_HELP: &str = "The sizes of partial buffer to try, in view-wide rows";

/// What the text needs to know of the input.
enum Compared {
    Scene { strategy: String, has_deadline: bool },
    Capture,
}

pub fn run(args: &Args, stop: Stop) -> Result<Verdict> {
    let options = RunOptions { frames: args.frames.clone(), ..args.engine.threads.limit(stop) };
    let buffer_rows = &args.engine.buffer_rows;
    let (comparison, subject) = if args.input.is_dir() {
        args.engine.refuse_those_for_scenes()?;
        let mut capture = Capture::open(&args.input)?;
        args.engine.display.apply(&mut capture.display)?;
        (compare_capture(&capture, buffer_rows, &options)?, Compared::Capture)
    } else {
        let scene = args.engine.load(&args.input)?;
        let strategy = scene.settings.strategy.name().to_owned();
        (compare(&scene, buffer_rows, &options)?, Compared::Scene { strategy, has_deadline: scene.deadline.is_some() })
    };
    if args.json {
        terminal::print_json(&comparison)?;
    } else {
        let paragraphs = [
            Some(standings_table(&comparison, &subject)),
            Some(remarks(&comparison, &subject)),
            sprites_table(&comparison, &subject),
            advice(&comparison.advice),
        ];
        terminal::print(paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))?;
    }
    Ok(Verdict::Passed)
}

/// A heading, whether the column is wanted, and how to fill a cell. A column with no cell to show is left out.
type TableColumn = (&'static str, bool, fn(&Standing) -> Option<String>);

fn standings_table(comparison: &Comparison, subject: &Compared) -> String {
    let is_scene = matches!(subject, Compared::Scene { .. });
    let has_deadline = matches!(subject, Compared::Scene { has_deadline: true, .. });
    let columns: [TableColumn; 14] = [
        ("strategy", true, |row| Some(row.setup.strategy.clone())),
        ("buffer rows", true, |row| Some(row.setup.buffer_rows?.to_string())),
        ("rects", true, |row| Some(grouped(row.sums.updates.rects))),
        ("erased", is_scene, |row| Some(grouped(row.sums.updates.pixels.erased))),
        ("drawn", is_scene, |row| Some(grouped(row.sums.updates.pixels.drawn))),
        ("screen", true, |row| Some(grouped(row.sums.updates.pixels.screen))),
        ("cost", true, |row| Some(grouped(row.sums.updates.cost))),
        ("worst frame", true, |row| row.worst.map(|(frame, cost)| format!("{} at {frame}", grouped(cost)))),
        ("x floor", true, |row| {
            let pixels = row.sums.updates.pixels;
            (pixels.changed > 0).then(|| format!("{:.2}", pixels.screen as f64 / pixels.changed as f64))
        }),
        ("dropped", has_deadline, |row| Some(grouped(row.sums.updates.dropped))),
        ("mean ms", true, |row| Some(format!("{:.2}", row.timing.as_ref()?.mean_ms))),
        ("worst ms", true, |row| Some(format!("{:.2}", row.timing.as_ref()?.worst_ms))),
        ("bus fps", true, |row| Some(format!("{:.1}", row.timing.as_ref()?.bus_fps?))),
        ("late", true, |row| Some(grouped(row.timing.as_ref()?.late_frames.len() as u64))),
    ];
    let rows = &comparison.strategies;
    let is_shown = |&(_, is_wanted, cell): &TableColumn| is_wanted && rows.iter().any(|row| cell(row).is_some());
    let columns: Vec<TableColumn> = columns.into_iter().filter(is_shown).collect();
    let headings: Vec<&str> = columns.iter().map(|(heading, ..)| *heading).collect();
    let cells = |row| columns.iter().map(|(_, _, cell)| cell(row).unwrap_or("-".into())).collect();
    terminal::table(&headings, rows.iter().map(cells))
}

fn remarks(comparison: &Comparison, subject: &Compared) -> String {
    let fairly = |standing: &&Standing| (standing.sums.updates.dropped, standing.sums.updates.cost);
    let Some(best) = comparison.strategies.iter().min_by_key(fairly) else { return String::new() };
    let floor = grouped(best.sums.updates.pixels.changed);
    let price = grouped(comparison.display.rect_cost.into());
    let mut lines = vec![format!(
        "Sums leave out the first frame. The floor is the {floor} pixels that changed, and a rect costs {price}."
    )];
    let fps = best.timing.as_ref().map(|timing| timing.fps);
    lines.extend(fps.map(|fps| format!("Times are the bus's alone. A late frame takes too long for {fps} fps.")));
    lines.extend(match subject {
        Compared::Scene { has_deadline: true, .. } => {
            Some(format!("Cheapest of those that drop fewest: {}", best.setup))
        }
        Compared::Scene { .. } => Some(format!("Cheapest: {}", best.setup)),
        Compared::Capture => comparison.reproduced_by.as_ref().map(|setup| {
            let buffer = setup
                .buffer_rows
                .map(|rows| format!(" with a buffer of {}", counted(rows.get(), "row")))
                .unwrap_or_default();
            format!("The recorded flushes are exactly those of {}{buffer}.", setup.strategy)
        }),
    });
    lines.join("\n")
}

fn sprites_table(comparison: &Comparison, subject: &Compared) -> Option<String> {
    let headings = match subject {
        Compared::Scene { strategy, .. } => ["sprite", &format!("drawn under {strategy}")],
        Compared::Capture => ["who", "pixels invalidated"],
    };
    let rows = comparison.sprites.iter().map(|cost| vec![legible(&cost.sprite), grouped(cost.drawn)]);
    (!comparison.sprites.is_empty()).then(|| terminal::table(&headings, rows))
}

fn advice(advice: &[Advice]) -> Option<String> {
    let line = |advice: &Advice| {
        let time = advice.ms_per_frame.map(|ms| format!(", {ms:.2} ms a frame")).unwrap_or_default();
        format!("\n  {:.0}% ({}{time}): {}", advice.percent, grouped(advice.saves), advice.change)
    };
    let lines: String = advice.iter().map(line).collect();
    (!advice.is_empty()).then(|| format!("What would save most, each on its own:{lines}"))
}
