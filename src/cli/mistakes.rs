//! Command lines that the parser would explain badly.

use crate::{Error, Result, text::legible};
use clap::error::ContextValue;
use std::{ffi::OsStr, path::Path};

/// The most slips of the finger, such as a letter lost or two swapped, in a word that is taken for a command.
const SLIPS: usize = 2;

/// Fails if the first word is a mistyped command, which the parser would take for a scene.
pub fn check_command(parser: &clap::Command, first_word: &OsStr) -> Result<()> {
    let Some(word) = first_word.to_str().filter(|word| word.chars().all(char::is_alphabetic)) else { return Ok(()) };
    let commands = || parser.get_subcommands().map(clap::Command::get_name).chain(["help"]);
    if commands().any(|command| command == word) || Path::new(word).is_file() {
        return Ok(());
    }
    if word == "render" {
        return Err(Error::Usage("rendering needs no command, as in: ronin-render scene.json --out frames/".into()));
    }
    let slips = |command: &&str| strsim::damerau_levenshtein(&word.to_lowercase(), command);
    match commands().min_by_key(slips).filter(|command| slips(command) <= SLIPS.min(command.len() / 2)) {
        Some(meant) => Err(Error::Usage(format!("{word:?} is neither a command nor a file; did you mean {meant:?}?"))),
        None => Ok(()),
    }
}

/// The parser's errors quote arguments as they are, control characters included.
pub fn legible_error(mut error: clap::Error) -> clap::Error {
    let quoted = error.context().filter_map(|(kind, value)| match value {
        ContextValue::String(text) => Some((kind, ContextValue::String(legible(text)))),
        _ => None,
    });
    for (kind, value) in quoted.collect::<Vec<_>>() {
        error.insert(kind, value);
    }
    error
}
