//! `ronin-render check`

use super::{Verdict, flags::EngineFlags, terminal};
use crate::{
    Result,
    analysis::check::{Check, CheckResult, Overrides, Tolerance},
    engine::DisplayModel,
    output::{OutputFile, is_standard_output},
    pipeline::Stop,
    scene::Scene,
    scene::parse_kept_frames,
    view,
};
use clap::ArgGroup;
use serde::Serialize;
use std::{env, ffi::OsString, ops::Range, path::PathBuf};

/// Hold the pixels and counts of scenes and captures to their goldens
#[derive(clap::Args)]
#[command(group(ArgGroup::new("sources").args(["scenes", "shots"]).required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  ronin-render check scenes/ --golden golden/ --update                    accept today's frames and counts
  ronin-render check scenes/ --golden golden/ --html check.html           fail if they have changed, and show how
  ronin-render check --shots shots/ --golden golden/                      the same for your own engine's pictures
  ronin-render check long.json --golden golden/ --update --keep 0,90..95  store pictures of a few frames only")]
pub struct Args {
    /// Scene files, and folders to search for them
    #[arg(value_name = "SCENE|FOLDER")]
    scenes: Vec<PathBuf>,
    /// A folder of pictures from another engine; may be given again
    #[arg(long, value_name = "DIR")]
    shots: Vec<PathBuf>,
    /// The folder of goldens
    #[arg(long, value_name = "DIR")]
    golden: PathBuf,
    /// Take in every map below the folders, too
    #[arg(long)]
    maps: bool,
    /// Accept what is there: write the goldens that differ, and delete those that are stale
    #[arg(long)]
    update: bool,
    /// The frames to store pictures of from now on: numbers and ranges like 0,10..20, or all
    #[arg(long, value_name = "FRAMES", requires = "update", value_delimiter = ',', value_parser = frames_to_keep)]
    keep: Option<Vec<Range<u32>>>,
    /// Count a pixel as equal if no channel is off by more than this many levels out of 255
    #[arg(long, value_name = "LEVELS", default_value_t = 0)]
    tolerate_levels: u8,
    /// Pass a stored picture with up to this many differing pixels
    #[arg(long, value_name = "PIXELS", default_value_t = 0)]
    tolerate_pixels: u64,
    /// Let counts rise and the engine's settings change; budgets still hold
    #[arg(long)]
    pixels_only: bool,
    /// Save the expected, actual and difference pictures of failing frames here
    #[arg(long, value_name = "DIR")]
    diffs: Option<PathBuf>,
    /// Write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the result as one page, with the pictures side by side
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Print nothing if it passes
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

fn frames_to_keep(text: &str) -> Result<Range<u32>, String> {
    let one_frame = text.trim().parse::<u32>().ok().map(|frame| frame..frame.saturating_add(1));
    let frames = one_frame.or_else(|| parse_kept_frames(text.trim()));
    frames.ok_or_else(|| "write a frame's number, or the first frame and one past the last, like 0..100, or all".into())
}

impl Overrides for EngineFlags {
    fn scene(&self, scene: &mut Scene) -> Result<()> {
        self.apply(scene)
    }

    fn display(&self, display: &mut DisplayModel) -> Result<()> {
        self.display.apply(display)
    }
}

#[derive(Serialize)]
struct Json<'a> {
    passed: bool,
    #[serde(flatten)]
    result: &'a CheckResult,
}

pub fn run(args: Args, stop: Stop) -> Result<Verdict> {
    let mut check = Check::default();
    check.scenes = args.scenes;
    check.shots = args.shots;
    check.golden = args.golden;
    check.maps = args.maps;
    check.tolerance = Tolerance { channel_levels: args.tolerate_levels, pixels: args.tolerate_pixels };
    check.pixels_only = args.pixels_only;
    check.update = args.update;
    check.keep = args.keep;
    check.pictures = args.diffs.is_some() || args.html.is_some();
    check.outputs = args.junit.iter().chain(&args.html).cloned().collect();
    check.claims_standard_output = args.json;
    check.run = args.engine.threads.limit(stop);
    let mut result = check.run_with(&args.engine)?;
    result.accept = result.can_be_accepted().then(this_command_updating);

    if args.json {
        terminal::print_json(&Json { passed: result.passed(), result: &result })?;
    }
    if args.json || check.outputs.iter().any(|path| is_standard_output(path)) {
        if result.is_broken() || !(args.json || args.quiet && result.passed()) {
            terminal::note(&result);
        }
    } else if !(args.quiet && result.passed()) {
        terminal::print(&result)?;
    }
    if let Some(path) = &args.junit {
        OutputFile::create(path)?.finish_with(view::junit(&result).as_bytes())?;
    }
    if let Some(path) = &args.html {
        OutputFile::create(path)?.finish_with(view::check_page(&result)?.as_bytes())?;
    }
    if let Some(folder) = &args.diffs {
        result.save_pictures(folder)?;
    }
    Ok(if result.is_broken() { Verdict::Broken } else { Verdict::of(result.passed()) })
}

/// It leaves out `--html`, so that accepting does not replace the page on which the command is read.
fn this_command_updating() -> String {
    let mut given = env::args_os().skip(1);
    let mut words: Vec<OsString> = Vec::new();
    while let Some(word) = given.next() {
        match word.as_encoded_bytes() {
            b"--" => {
                words.extend(["--update".into(), word]);
                words.extend(given);
                return spelled(&words);
            }
            b"--html" => _ = given.next(),
            flag if flag.starts_with(b"--html=") || flag == b"--update" => {}
            _ => words.push(word),
        }
    }
    words.push("--update".into());
    spelled(&words)
}

fn spelled(words: &[OsString]) -> String {
    let words: Vec<String> = words.iter().map(terminal::quoted).collect();
    format!("{} {}", env!("CARGO_PKG_NAME"), words.join(" "))
}
