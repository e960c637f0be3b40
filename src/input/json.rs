//! JSON as people write it, with errors in the terms of the file.

use super::{At, TextFile, at::Step, offset_in, trail::Trail, unknown};
use crate::{Error, Result};
use serde::Deserialize;
use std::ops::Range;

/// No format of ours is nested this deep, so more would only lengthen the message about a broken file.
const MOST_STEPS: usize = 24;

/// A JSON file that may hold comments and trailing commas.
pub(crate) struct JsonFile {
    pub source: TextFile,
    /// The text with those blanked out. Every byte keeps its offset.
    pub(super) strict: String,
}

impl JsonFile {
    pub fn new(source: TextFile) -> Self {
        let mut strict = source.text.clone();
        if json_strip_comments::strip(&mut strict).is_err() {
            // It stopped at a stray slash, the last byte that it blanked. With that put back, the parser says where.
            let slash = source.text.rmatch_indices('/').find(|&(at, _)| strict.as_bytes()[at] == b' ');
            slash.into_iter().for_each(|(at, slash)| strict.replace_range(at..=at, slash));
        }
        Self { source, strict }
    }

    /// The text as plain JSON, with every byte at its offset in the source.
    pub fn strict(&self) -> &str {
        &self.strict
    }

    /// The top of the file, from which to point at a value.
    pub fn top(&self) -> At<'_> {
        At::top(self)
    }

    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        self.top().parse(&self.strict)
    }

    /// The values of a file that holds any number in a row, as JSON Lines does, each with its bytes.
    pub fn parse_each<'a, T: Deserialize<'a>>(&'a self) -> impl Iterator<Item = Result<(T, Range<usize>)>> {
        let mut values = serde_json::Deserializer::from_str(&self.strict).into_iter();
        std::iter::from_fn(move || {
            let start = self.strict.len() - self.strict[values.byte_offset()..].trim_ascii_start().len();
            Some(values.next()?.map(|value| (value, start..values.byte_offset())).map_err(|error| {
                let noticed = self.noticed_at(&self.strict, &error);
                self.source.error(noticed..noticed, "", tidy_cause(&error))
            }))
        })
    }

    fn noticed_at(&self, part: &str, error: &serde_json::Error) -> usize {
        offset_in(&self.strict, part) + line_start(part, error) + error.column().saturating_sub(1)
    }

    /// Places an `error` in `part`, which `way` leads to. `parse` tries the start of `part` in the same way.
    pub(super) fn explain<'a>(
        &self,
        part: &'a str,
        way: &[Step],
        error: &serde_json::Error,
        parse: &dyn Fn(&'a str) -> Option<serde_json::Error>,
    ) -> Error {
        let cause = tidy_cause(error);
        // The last byte that was read is the one at fault in a syntax error.
        let length = (line_start(part, error) + error.column()).saturating_sub(error.is_syntax().into());
        let read = (0..=length).rev().find_map(|length| part.get(..length)).unwrap_or_default();
        let fails_alike = |start| parse(start).is_some_and(|error| tidy_cause(&error) == cause);
        let trail = if error.is_data() { Trail::to_refused(read, &fails_alike) } else { Trail::to_end(read) };
        let mut steps: Vec<Step> = way.iter().copied().chain(trail.steps().take(MOST_STEPS)).collect();
        // These are faults of the list or object, not of its last value.
        if ["duplicate key", "expected `,`", "expected `:`"].iter().any(|start| cause.starts_with(start)) {
            steps.pop();
        }

        let noticed = self.noticed_at(part, error);
        let span = if cause.starts_with("unknown key") || cause.starts_with("duplicate key") {
            let end = self.strict.bytes().take(noticed + 1).rposition(|byte| byte == b'"').unwrap_or(0);
            Some(self.strict[..end].rfind('"').unwrap_or(0)..end + 1)
        } else {
            error.is_data().then(|| self.locate(&steps)).flatten()
        };
        self.source.error(span.unwrap_or(noticed..noticed), Step::path(&steps), cause)
    }
}

/// Where in `part` the line of `error` starts.
fn line_start(part: &str, error: &serde_json::Error) -> usize {
    part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum()
}

/// The parser's message without its position, in the words that our manual uses.
pub(crate) fn tidy_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").filter(|_| error.line() > 0).map_or(&*message, |(cause, _)| cause);
    for (prefix, kind) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        if let Some((name, known)) = message.strip_prefix(prefix).and_then(|rest| rest.rsplit_once("`, expected ")) {
            return unknown(kind, name, known.split('`').skip(1).step_by(2)).to_string();
        }
    }
    for (theirs, ours) in [("missing field `", "missing key"), ("duplicate field `", "duplicate key")] {
        if let Some(name) = message.strip_prefix(theirs) {
            return format!("{ours} {:?}", name.trim_end_matches('`'));
        }
    }
    let wordings = [
        ("invalid type: unit value", "found null"),
        ("invalid type: map", "found an object"),
        ("invalid type: sequence", "found a list"),
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("invalid length ", "found a list of "),
        ("EOF while parsing", "the file ends in the middle of"),
        ("key must be a string", "a key must be in double quotes"),
    ];
    let reworded = wordings.iter().find_map(|(theirs, ours)| Some(format!("{ours}{}", message.strip_prefix(theirs)?)));
    let message = reworded.unwrap_or_else(|| message.to_owned()).replace("expected a sequence", "expected a list");
    // What follows is the name of one of our types.
    match message.rsplit_once(", expected struct ") {
        Some((found, _)) => format!("{found}, expected an object"),
        None => message,
    }
}
