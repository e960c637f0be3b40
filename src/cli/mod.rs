//! The command line: the only code that prints or picks an exit status.

mod audit;
mod check;
mod compare;
mod flags;
mod init;
mod inspect;
mod mistakes;
mod render;
mod signals;
mod terminal;
mod watch;

use crate::{Error, Result, pipeline::Stop, scene};
use clap::{CommandFactory, FromArgMatches, Parser};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  ronin-render init                                       write a small scene to start from
  ronin-render scene.json --out frames/                   PNG frames and report.json
  ronin-render scene.json --html run.html                 a page that plays them, with their rects
  ronin-render scene.json --html run.html --watch         the same, following each save
  ronin-render level.tmx --out frames/                    a Tiled map, whole
  ronin-render inspect atlas.json --out cells.png         what a file holds, and a picture of it
  ronin-render check scenes/ --golden golden/ --update    accept today's frames and counts
  ronin-render check scenes/ --golden golden/             fail if they have changed
  ronin-render compare scene.json --display spi-lcd       what each strategy would cost
  ronin-render audit shots/ --rects rects.jsonl           judge another engine's dirty rects

Exit status:
  0 done, 1 a check, budget or audit failed, 2 bad input or usage,
  3 output could not be written, 130 interrupted";

/// Renders 2D scenes through a dirty-rect engine into PNG frames and a report of every blit.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    render: render::Args,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(check::Args),
    Compare(compare::Args),
    Audit(audit::Args),
    Inspect(inspect::Args),
    Init(init::Args),
    /// Print the JSON Schema of scene files, for editors
    Schema,
    /// Print a completion script for a shell
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
}

/// How a command that ran to its end turned out.
enum Verdict {
    Passed,
    Failed,
    /// Some of its input was bad, and it has said so.
    Broken,
}

impl Verdict {
    fn of(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// Does what the process's arguments say.
pub fn main() -> ExitCode {
    ExitCode::from(match parse().and_then(|cli| run(cli, signals::stop_on_signal())) {
        Ok(Verdict::Passed) => 0,
        Ok(Verdict::Failed) => 1,
        Ok(Verdict::Broken) => 2,
        Err(error) => {
            terminal::note(format_args!("error: {error}"));
            match error {
                Error::Input(_) | Error::Usage(_) => 2,
                Error::Interrupted => signals::exit_status(),
                _ => 3,
            }
        }
    })
}

/// It exits by itself after printing help, or most kinds of mistake.
fn parse() -> Result<Cli> {
    let mut parser = Cli::command();
    if let Some(first_word) = std::env::args_os().nth(1) {
        mistakes::check_command(&parser, &first_word)?;
    }
    let parsed = parser.try_get_matches_from_mut(std::env::args_os()).and_then(|words| Cli::from_arg_matches(&words));
    Ok(parsed.unwrap_or_else(|error| mistakes::legible_error(error).exit()))
}

fn run(cli: Cli, stop: Stop) -> Result<Verdict> {
    match cli.command {
        None => render::run(&cli.render, stop),
        Some(Command::Check(args)) => check::run(args, stop),
        Some(Command::Compare(args)) => compare::run(&args, stop),
        Some(Command::Audit(args)) => audit::run(&args, stop),
        Some(Command::Inspect(args)) => inspect::run(&args),
        Some(Command::Init(args)) => init::run(&args),
        Some(Command::Schema) => terminal::print_json(&scene::schema()).map(|()| Verdict::Passed),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
            terminal::print(String::from_utf8_lossy(&script)).map(|()| Verdict::Passed)
        }
    }
}
