//! `ronin-render SCENE`

use super::{
    Verdict,
    flags::{EngineFlags, frame_range},
    terminal::{self, Progress, counted, grouped},
};
use clap::ArgGroup;
use ronin_render::{
    Result,
    codec::PngEffort,
    output::OutputFile,
    pipeline::Stop,
    render::{OVERLAY_FOLDER, Render, RunOptions, Summary},
    report::Detail,
    scene::Scene,
    text::legible_path,
    view,
};
use std::{
    io,
    ops::Range,
    path::{Path, PathBuf},
    time::Instant,
};

#[derive(clap::Args)]
#[command(group(ArgGroup::new("output").args(["out", "raw", "apng", "html"]).required(true).multiple(true)))]
pub struct Args {
    /// A scene file, or a Tiled map
    #[arg(required = true)]
    scene: Option<PathBuf>,
    /// The folder for the PNG frames and report.json
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only frames A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = frame_range)]
    frames: Option<Range<u32>>,
    /// How much the report says about each frame
    #[arg(long, value_name = "DETAIL", default_value = "full")]
    report: Detail,
    /// What the PNGs are made for
    #[arg(long, value_name = "EFFORT", default_value = "fast")]
    png: PngEffort,
    /// Also write the frames into DIR/overlay, with erased rects in red, drawn in green and presented in blue
    #[arg(long, requires = "out")]
    overlay: bool,
    /// Write the frames as one animated PNG
    #[arg(long, value_name = "FILE")]
    apng: Option<PathBuf>,
    /// Write one page that plays the frames and shows their rects and counts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the frames to standard output as RGB24, for ffmpeg
    #[arg(long)]
    raw: bool,
    /// Write each stage's time, and the queues' depths, as JSON
    #[arg(long, value_name = "FILE")]
    metrics: Option<PathBuf>,
    /// Print nothing but errors and failures
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: Args, stop: Stop) -> Result<Verdict> {
    let start = Instant::now();
    let options = RunOptions { frames: args.frames.clone(), ..args.engine.threads.limit(stop) };
    let path = args.scene.as_deref().expect("the parser requires a scene");
    let scene = args.engine.load(path)?;

    let mut render = Render::new(&scene, &options)?;
    if let Some(folder) = &args.out {
        render.add_folder(folder, args.png, args.report)?;
        if args.overlay {
            view::add_overlay(&mut render, &folder.join(OVERLAY_FOLDER), args.png)?;
        }
    }
    if let Some(path) = &args.apng {
        render.add_apng(path, args.png)?;
    }
    if let Some(path) = &args.metrics {
        render.reserve(path)?;
    }
    if args.raw {
        render.reserve_standard_output()?;
        render.add_raw(io::stdout(), Path::new(terminal::STANDARD_OUTPUT));
    }
    if let Some(page) = &args.html {
        view::add_player(&mut render, page, &legible_path(path.file_name().unwrap_or_default()))?;
    }
    if !args.quiet {
        render.add_sink(Progress::new(render.frames().len()));
    }
    let only_raw = [&args.out, &args.apng, &args.html, &args.metrics].iter().all(|path| path.is_none());
    let summary = match render.run() {
        Err(error) if only_raw && terminal::is_closed_pipe(&error) => return Ok(Verdict::Passed),
        outcome => outcome?,
    };

    if let Some(path) = &args.metrics {
        OutputFile::create(path)?.finish_with((terminal::json(&summary.metrics) + "\n").as_bytes())?;
    }
    if !args.quiet {
        let seconds = start.elapsed().as_secs_f64();
        terminal::note(format_args!(
            "Rendered {} of {} in {seconds:.2} s.",
            counted(summary.sums.frames, "frame"),
            scene.size()
        ));
        describe_pixels(&summary, &scene, path);
    }
    summary.overruns.iter().for_each(|overrun| terminal::note(format_args!("{}: {overrun}", legible_path(path))));
    Ok(Verdict::of(summary.overruns.is_empty()))
}

/// From this multiple of the floor on, another strategy is likely to do much better.
const FAR_ABOVE_THE_FLOOR: u64 = 4;

fn describe_pixels(summary: &Summary, scene: &Scene, path: &Path) {
    let (totals, updates) = (summary.sums.totals, summary.sums.updates.pixels);
    let (screen, changed) = (totals.pixels.screen, totals.pixels.changed);
    let share = 100.0 * screen as f64 / (scene.size().area() as f64 * f64::from(summary.sums.frames));
    let floor = match changed {
        0 => "and none changed".to_owned(),
        _ => format!("{:.1}x the floor of {} that changed", screen as f64 / changed as f64, grouped(changed)),
    };
    terminal::note(format_args!(
        "{} pixels went to the screen: {share:.1}% of a full redraw, {floor}.",
        grouped(screen)
    ));
    if totals.dropped > 0 {
        terminal::note(format_args!("{} missed the deadline.", counted(totals.dropped, "frame")));
    }
    if updates.screen > FAR_ABOVE_THE_FLOOR * updates.changed && scene.settings.strategy.name() == "ronin" {
        terminal::note(format_args!(
            "Another strategy may send far fewer: ronin-render compare {}",
            terminal::quoted_path(path)
        ));
    }
}
