//! Pointing at a value of a JSON file after it has been parsed.

use super::{JsonFile, Named, beside, offset_in};
use crate::{Error, Result};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::{
    fmt::Display,
    ops::Range,
    path::{Path, PathBuf},
};

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl Step<'_> {
    /// Such as `sprites[2].x`.
    pub fn path(steps: &[Self]) -> String {
        let text = |(position, step): (usize, &Self)| match step {
            Self::Index(index) => format!("[{index}]"),
            Self::Key(key) => format!("{}{}", if position == 0 { "" } else { "." }, key.escape_debug()),
        };
        steps.iter().enumerate().map(text).collect()
    }
}

/// The way to a value. It lives on the stack and costs nothing until an error needs the line.
#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    /// A scene that a program builds has the same keys, but no file.
    file: Option<&'a JsonFile>,
    last: Option<(&'a At<'a>, Step<'a>)>,
}

impl<'a> At<'a> {
    pub(super) fn top(file: &'a JsonFile) -> Self {
        Self { file: Some(file), last: None }
    }

    /// The top of something that a program has built. Its errors name only the way to the value.
    pub fn unwritten() -> Self {
        Self { file: None, last: None }
    }

    pub fn key<'b>(&'b self, key: &'b str) -> At<'b> {
        At { file: self.file, last: Some((self, Step::Key(key))) }
    }

    pub fn index(&self, index: usize) -> At<'_> {
        At { file: self.file, last: Some((self, Step::Index(index))) }
    }

    #[cold]
    pub fn error(&self, cause: impl Display) -> Error {
        let key = Step::path(&self.steps());
        match self.file {
            Some(file) => file.source.error(self.span(file), key, cause),
            None => Error::Usage(format!("{key}: {cause}")),
        }
    }

    /// Fails here with `cause` unless `holds`.
    pub fn ensure(&self, holds: bool, cause: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(cause)) }
    }

    /// Runs `load` on the file that the value here names. Its errors say who asked.
    pub fn follow<T>(&self, named: &str, load: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        load(&self.resolve(named)).map_err(|error| match self.file {
            Some(file) => file.source.naming(self.span(file), Step::path(&self.steps()), error),
            None => error,
        })
    }

    /// The path that `named` means in this file.
    pub fn resolve(&self, named: &str) -> PathBuf {
        self.file.map_or_else(|| named.into(), |file| beside(&file.source.path, named))
    }

    /// Parses the value here, whose text was set aside as `part`.
    pub fn parse<'t, T: Deserialize<'t>>(&self, part: &'t str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| match self.file {
            Some(file) => file.explain(part, &self.steps(), &error, &|start| serde_json::from_str::<T>(start).err()),
            None => self.error(error),
        })
    }

    fn steps(&self) -> Vec<Step<'a>> {
        let links = std::iter::successors(self.last, |(parent, _)| parent.last);
        let mut steps: Vec<Step> = links.map(|(_, step)| step).collect();
        steps.reverse();
        steps
    }

    /// The bytes of the value, or of its nearest parent if it was left out.
    fn span(&self, file: &JsonFile) -> Range<usize> {
        file.locate(&self.steps()).unwrap_or(0..0)
    }
}

impl JsonFile {
    /// The bytes of the last value that is found along `steps`, unless the file is malformed.
    pub(super) fn locate(&self, steps: &[Step]) -> Option<Range<usize>> {
        let mut value: &RawValue = serde_json::from_str(&self.strict).ok()?;
        for step in steps {
            let child = match *step {
                Step::Index(index) => {
                    serde_json::from_str(value.get()).ok().and_then(|list: Vec<_>| list.get(index).copied())
                }
                Step::Key(key) => {
                    serde_json::from_str(value.get()).ok().and_then(|object: Named<_>| object.get(key).copied())
                }
            };
            let Some(child) = child else { break };
            value = child;
        }
        let start = offset_in(&self.strict, value.get());
        Some(start..start + value.get().len())
    }
}
