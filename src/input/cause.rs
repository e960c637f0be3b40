//! Faults that do not yet know where they lie.
//!
//! Code that checks a value seldom knows which file it came from, so it fails with a [`Cause`]. The caller that does
//! know turns that into an [`Error`] with [`Locate::at`]. No `?` makes that conversion, so no place can be forgotten.

use super::At;
use crate::{Error, InputError, Result};
use std::{fmt::Display, path::Path};

/// What is wrong with some input, in words for its author.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Cause(String);

impl Cause {
    #[cold]
    pub fn new(words: impl Display) -> Self {
        Self(words.to_string())
    }

    /// Fails with `words` unless `holds`.
    pub fn unless(holds: bool, words: impl Display) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(words)) }
    }
}

/// Makes a [`Cause`] as `format!` makes a string.
macro_rules! cause {
    ($($words:tt)+) => {
        $crate::input::Cause::new(format_args!($($words)+))
    };
}
pub(crate) use cause;

/// Somewhere in the input that an error can point at.
pub(crate) trait Location {
    fn blame(&self, cause: Cause) -> Error;
}

impl Location for At<'_> {
    fn blame(&self, cause: Cause) -> Error {
        self.error(cause)
    }
}

/// A file as a whole.
impl Location for Path {
    fn blame(&self, cause: Cause) -> Error {
        InputError::whole(self, cause)
    }
}

impl<L: Location + ?Sized> Location for &L {
    fn blame(&self, cause: Cause) -> Error {
        L::blame(self, cause)
    }
}

/// Says where a failure lies. It takes a [`Cause`], or another crate's error whose message serves as one.
pub(crate) trait Locate<T> {
    /// Makes it an error at `location`.
    fn at(self, location: impl Location) -> Result<T>;

    /// Makes it the cause `"{context}: {cause}"`.
    fn context(self, context: impl Display) -> Result<T, Cause>;
}

impl<T, E: Display> Locate<T> for Result<T, E> {
    #[inline]
    fn at(self, location: impl Location) -> Result<T> {
        self.map_err(|error| location.blame(Cause::new(error)))
    }

    #[inline]
    fn context(self, context: impl Display) -> Result<T, Cause> {
        self.map_err(|error| cause!("{context}: {error}"))
    }
}
