//! Printing. Results go to standard output; progress, summaries and errors to standard error.

use crate::{
    Error, Result,
    pipeline::{Sink, Worker},
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use std::{
    ffi::OsStr,
    fmt::Display,
    io::{self, Write},
    path::Path,
};

pub const STANDARD_OUTPUT: &str = "standard output";

/// Unlike `println!`, it does not panic on a closed pipe.
pub fn print(text: impl Display) -> Result<()> {
    let printed = writeln!(io::stdout(), "{}", harmless(text)).map_err(Error::writing(STANDARD_OUTPUT));
    printed.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Prints a value as indented JSON, with its keys in the order of its fields.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(json(value))
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our results are plain data")
}

/// Whether the reader of our output has left, having had all that it wants.
pub fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Output { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
}

pub fn note(text: impl Display) {
    // There is nowhere left to say that this failed.
    _ = writeln!(io::stderr(), "{}", harmless(text));
}

/// The last guard against a control character in users' text. It cannot tell their line breaks from ours, which is
/// the work of `text::legible`. It spells them as JSON does, so that printed JSON keeps its meaning.
fn harmless(text: impl Display) -> String {
    let mut shown = String::new();
    for character in text.to_string().chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A word of a suggested command, which a shell will pass on as it is.
pub fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    match word.to_str().filter(|text| !text.contains(char::is_control)).map(shlex::try_quote) {
        Some(Ok(quoted)) => quoted.into_owned(),
        // Only this form can spell any byte. Bash, zsh and POSIX since 2024 know it.
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

/// The same for a path, which must not pass for a flag.
pub fn quoted_path(path: &Path) -> String {
    if path.to_string_lossy().starts_with('-') { quoted(Path::new(".").join(path)) } else { quoted(path) }
}

/// Columns with the first aligned left and the others right.
pub fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> =
        [headings.iter().map(|&heading| heading.into()).collect()].into_iter().chain(rows).collect();
    let cell = |(column, text): (usize, &String)| {
        let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        if column == 0 { format!("{text:width$}") } else { format!("  {text:>width$}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect()).collect::<Vec<String>>().join("\n")
}

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A bar that shows only on a terminal, and leaves nothing behind.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(frames: usize) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left").expect("the template is valid");
        Self(ProgressBar::new(frames as u64).with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl<'a> Sink<'a> for Progress {
    type Part = ();

    fn worker(&self) -> Worker<'a, ()> {
        Box::new(|_| Ok(()))
    }

    fn receive(&mut self, _frame: u32, (): ()) -> Result<()> {
        self.0.inc(1);
        Ok(())
    }
}
