//! `ronin-render SCENE`

use super::{
    Verdict,
    flags::{EngineFlags, frame_range},
    terminal::{self, Progress, counted, grouped},
    watch,
};
use crate::{
    Result,
    codec::PngEffort,
    engine::Pixels,
    output::OutputFile,
    pipeline::Stop,
    render::{OVERLAY_FOLDER, Render, RunOptions, Summary},
    report::Detail,
    scene::Scene,
    text::legible_path,
    view::{self, WatchedPlayer},
};
use clap::ArgGroup;
use std::{
    io,
    num::NonZeroU32,
    ops::Range,
    path::{Path, PathBuf},
    time::Instant,
};

#[derive(clap::Args)]
#[command(group(ArgGroup::new("output").args(["out", "raw", "apng", "html", "metrics"]).required(true).multiple(true)))]
pub struct Args {
    /// A scene file, a Tiled map or an LDtk project
    #[arg(required = true)]
    scene: Option<PathBuf>,
    /// The level of an LDtk project [default: its first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The folder for the PNG frames and report.json
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only frames A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = frame_range)]
    frames: Option<Range<u32>>,
    /// Only frame N
    #[arg(long, value_name = "N", conflicts_with = "frames")]
    frame: Option<u32>,
    /// Enlarge the frames, overlays, animation and raw stream N times. The counts stay as they are
    #[arg(long, value_name = "N")]
    scale: Option<NonZeroU32>,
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
    pub html: Option<PathBuf>,
    /// Write the frames to standard output as RGB24, for ffmpeg
    #[arg(long)]
    raw: bool,
    /// Write each stage's time, and the queues' depths, as JSON
    #[arg(long, value_name = "FILE")]
    metrics: Option<PathBuf>,
    /// Render again whenever the scene or a file that it uses is saved. An open page follows
    #[arg(long, conflicts_with = "raw")]
    watch: bool,
    /// Print nothing but errors and failures
    #[arg(long, short)]
    pub quiet: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: &Args, stop: Stop) -> Result<Verdict> {
    let options = args.engine.threads.limit(stop);
    let one_frame = args.frame.map(|frame| frame..frame.saturating_add(1));
    let options = RunOptions { frames: one_frame.or(args.frames.clone()), ..options };
    if args.watch {
        return watch::run(args, &options);
    }
    let start = Instant::now();
    // The process is about to end, and the system frees a large scene's memory sooner than we would.
    let scene = std::mem::ManuallyDrop::new(args.load()?);
    args.finish(args.prepare(&scene, &options, None)?, &scene, start)
}

impl Args {
    pub fn scene(&self) -> &Path {
        self.scene.as_deref().expect("the parser requires a scene")
    }

    pub fn load(&self) -> Result<Scene> {
        let Some(level) = &self.level else { return self.engine.load(self.scene()) };
        let mut scene = Scene::load_level(self.scene(), level)?;
        self.engine.apply(&mut scene)?;
        Ok(scene)
    }

    /// A run with all the outputs that were asked for. Nothing is written yet.
    pub fn prepare<'a>(
        &self,
        scene: &'a Scene,
        options: &RunOptions,
        watched: Option<&mut WatchedPlayer>,
    ) -> Result<Render<'a>> {
        let mut render = Render::new(scene, options)?;
        if let Some(factor) = self.scale {
            render.enlarge(factor)?;
        }
        if let Some(folder) = &self.out {
            render.add_folder(folder, self.png, self.report)?;
            if self.overlay {
                view::add_overlay(&mut render, &folder.join(OVERLAY_FOLDER), self.png)?;
            }
        }
        if let Some(path) = &self.apng {
            render.add_apng(path, self.png)?;
        }
        if let Some(path) = &self.metrics {
            render.reserve(path)?;
        }
        if self.raw {
            render.reserve_standard_output()?;
            render.add_raw(io::stdout(), Path::new(terminal::STANDARD_OUTPUT));
        }
        let title = legible_path(self.scene().file_name().unwrap_or_default());
        match (watched, &self.html) {
            (Some(player), _) => player.add_to(&mut render, &title)?,
            (None, Some(page)) => view::add_player(&mut render, page, &title)?,
            (None, None) => {}
        }
        if !self.quiet {
            render.add_sink(Progress::new(render.frames().len()));
        }
        Ok(render)
    }

    /// Runs it, and says how it went.
    pub fn finish(&self, render: Render, scene: &Scene, start: Instant) -> Result<Verdict> {
        let only_raw = [&self.out, &self.apng, &self.html, &self.metrics].iter().all(|path| path.is_none());
        let summary = match render.run() {
            Err(error) if only_raw && terminal::is_closed_pipe(&error) => return Ok(Verdict::Passed),
            outcome => outcome?,
        };

        if let Some(path) = &self.metrics {
            OutputFile::create(path)?.finish_with((terminal::json(&summary.metrics) + "\n").as_bytes())?;
        }
        if !self.quiet {
            let frames = counted(summary.sums.frames, "frame");
            let scale = self.scale.map(|factor| format!(", enlarged {factor}x,")).unwrap_or_default();
            let seconds = start.elapsed().as_secs_f64();
            terminal::note(format_args!("Rendered {frames} of {}{scale} in {seconds:.2} s.", scene.size()));
            describe_pixels(&summary, scene, self.scene());
        }
        for overrun in &summary.overruns {
            terminal::note(format_args!("{}: {overrun}", legible_path(self.scene())));
        }
        Ok(Verdict::of(summary.overruns.is_empty()))
    }
}

/// From this multiple of the floor on, another strategy is likely to do much better.
const FAR_ABOVE_THE_FLOOR: u64 = 4;

fn describe_pixels(summary: &Summary, scene: &Scene, path: &Path) {
    let totals = summary.sums.totals;
    let updates = summary.sums.updates.pixels;
    let Pixels { screen, changed, .. } = totals.pixels;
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
