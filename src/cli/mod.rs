//! The command line: the only code that prints or picks an exit status.

mod flags;
mod render;
mod terminal;

use clap::Parser;
use ronin_render::{Error, Result, pipeline::Stop};
use std::{process::ExitCode, time::Duration};

const EXAMPLES: &str = "\
Examples:
  ronin-render scene.json --out frames/            PNG frames and report.json

Exit status:
  0 done, 1 a check, budget or audit failed, 2 bad input or usage,
  3 output could not be written, 130 interrupted";

/// Renders 2D scenes through a dirty-rect engine into PNG frames and a report of every blit.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, arg_required_else_help = true)]
struct Cli {
    #[command(flatten)]
    render: render::Args,
}

/// How a command that ran to its end turned out.
enum Verdict {
    Passed,
    Failed,
}

impl Verdict {
    fn of(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

const INTERRUPTED: u8 = 130;
/// How long painters get to stop and tidy up after Ctrl-C. Files appear whole, so leaving without them is safe.
const GRACE: Duration = Duration::from_millis(700);

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    ExitCode::from(match run(cli, stop_on_ctrl_c()) {
        Ok(Verdict::Passed) => 0,
        Ok(Verdict::Failed) => 1,
        Err(error) => {
            terminal::note(format_args!("error: {error}"));
            match error {
                Error::Input(_) | Error::Usage(_) => 2,
                Error::Interrupted => INTERRUPTED,
                _ => 3,
            }
        }
    })
}

fn run(cli: Cli, stop: Stop) -> Result<Verdict> {
    render::run(cli.render, stop)
}

fn stop_on_ctrl_c() -> Stop {
    let stop = Stop::default();
    let handle = stop.clone();
    // If no handler can be set, Ctrl-C simply kills us.
    _ = ctrlc::set_handler(move || {
        handle.request();
        std::thread::sleep(GRACE);
        terminal::note(format_args!("error: {}", Error::Interrupted));
        std::process::exit(INTERRUPTED.into());
    });
    stop
}
