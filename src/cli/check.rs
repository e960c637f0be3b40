//! `ronin-render check`

use super::{
    Verdict,
    flags::{EngineFlags, frame_range},
    terminal,
};
use ronin_render::{
    Result,
    analysis::check::{Check, Tolerance},
    output::OutputFile,
    pipeline::Stop,
    view,
};
use std::{env, ops::Range, path::PathBuf};

/// Hold scenes' pixels and counts to their goldens
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ronin-render check scenes/ --golden golden/ --update                    accept today's frames and counts
  ronin-render check scenes/ --golden golden/ --html check.html           fail if they have changed, and show how
  ronin-render check long.json --golden golden/ --update --keep 0,90..95  keep pictures of a few frames only")]
pub struct Args {
    /// Scene files, and folders to search for them
    #[arg(required = true, value_name = "SCENE|FOLDER")]
    scenes: Vec<PathBuf>,
    /// The folder of goldens
    #[arg(long, value_name = "DIR")]
    golden: PathBuf,
    /// Accept what is rendered: write the goldens that differ, and delete those that are stale
    #[arg(long)]
    update: bool,
    /// The frames to keep pictures of from now on: numbers and ranges like 0,10..20, or all
    #[arg(long, value_name = "FRAMES", requires = "update", value_delimiter = ',', value_parser = frames_to_keep)]
    keep: Option<Vec<Range<u32>>>,
    /// Count a pixel as equal if no channel is off by more than this many levels out of 255
    #[arg(long, value_name = "LEVELS", default_value_t = 0)]
    tolerate_levels: u8,
    /// Pass a frame with up to this many differing pixels
    #[arg(long, value_name = "PIXELS", default_value_t = 0)]
    tolerate_pixels: u64,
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
    match (text.trim(), text.trim().parse::<u32>()) {
        ("all", _) => Ok(0..u32::MAX),
        (_, Ok(frame)) => Ok(frame..frame.saturating_add(1)),
        (range, _) => frame_range(range),
    }
}

pub fn run(args: Args, stop: Stop) -> Result<Verdict> {
    let check = Check {
        scenes: args.scenes,
        golden: args.golden,
        tolerance: Tolerance { channel_levels: args.tolerate_levels, pixels: args.tolerate_pixels },
        update: args.update,
        keep: args.keep,
        pictures: args.diffs.is_some() || args.html.is_some(),
        outputs: args.junit.iter().chain(&args.html).cloned().collect(),
        run: args.engine.threads.limit(stop),
    };
    let mut result = check.run_adjusted(|scene| args.engine.apply(scene))?;
    result.accept = result.can_be_accepted().then(this_command_updating);

    if args.json {
        let mut json = serde_json::json!(result);
        json["passed"] = result.passed().into();
        terminal::print(format_args!("{json:#}"))?;
    } else if !(args.quiet && result.passed()) {
        terminal::print(&result)?;
    }
    if let Some(folder) = &args.diffs {
        result.save_pictures(folder)?;
    }
    if let Some(path) = &args.junit {
        OutputFile::create(path)?.finish_with(view::junit(&result).as_bytes())?;
    }
    if let Some(path) = &args.html {
        OutputFile::create(path)?.finish_with(view::check_page(&result).as_bytes())?;
    }
    Ok(Verdict::of(result.passed()))
}

fn this_command_updating() -> String {
    let mut words: Vec<String> = env::args_os().skip(1).map(terminal::quoted).collect();
    words.insert(words.iter().position(|word| word == "--").unwrap_or(words.len()), "--update".into());
    format!("{} {}", env!("CARGO_BIN_NAME"), words.join(" "))
}
