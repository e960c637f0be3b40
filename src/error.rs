//! What can go wrong, sorted by whose fault it is.

use crate::text::{legible, legible_lines, legible_path};
use std::{fmt, io, path::PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a load or a run stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file that we were asked to read is missing, malformed or past a limit.
    #[error(transparent)]
    Input(Box<InputError>),
    /// The options contradict each other or the scene.
    #[error("{}", legible(.0))]
    Usage(String),
    /// A file or stream could not be written.
    #[error("cannot write {}: {cause}", legible_path(path))]
    Output {
        /// What was being written.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A painter gave up or panicked.
    #[error("a painter failed: {0}")]
    Painter(Box<dyn std::error::Error + Send + Sync>),
    /// The work is within the limits, but needs more memory than the system gives.
    #[error(
        "out of memory: the system would not give another {} MB; try a smaller view, smaller images or fewer outputs",
        bytes.div_ceil(1 << 20)
    )]
    OutOfMemory {
        /// What was asked for.
        bytes: u64,
    },
    /// The run was told to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err` on any error of your own in a closure, source, filter or sink.
    pub fn painter(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Painter(cause.into())
    }

    /// For `map_err` on any write to `path`.
    pub fn writing(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Output { path: path.into(), cause }
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self::Input(Box::new(error))
    }
}

/// A fault in an input file.
#[derive(Debug, thiserror::Error)]
pub struct InputError {
    /// The file at fault.
    pub file: PathBuf,
    /// Where in it, unless the file is wrong as a whole.
    pub place: Option<Place>,
    /// What is wrong.
    pub cause: String,
    /// The places that led to this file, nearest first, as `file:line:column`.
    pub named_by: Vec<String>,
}

/// A position in a text file.
#[derive(Debug)]
pub struct Place {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The path to the value, such as `sprites[2].x`; empty if there is none.
    pub key: String,
    /// The line with a caret under the fault, ready to print.
    pub excerpt: String,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", legible_path(&self.file))?;
        match &self.place {
            None => write!(f, ": {}", legible(&self.cause))?,
            Some(Place { line, column, key, excerpt }) => {
                let separator = if key.is_empty() { "" } else { ": " };
                write!(f, ":{line}:{column}: {}{separator}{}", legible(key), legible(&self.cause))?;
                write!(f, "\n{}", legible_lines(excerpt))?;
            }
        }
        self.named_by.iter().try_for_each(|place| write!(f, "\n  named by {}", legible(place)))
    }
}
