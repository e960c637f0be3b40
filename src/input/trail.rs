//! Works out which value of a JSON text an error is about, from where the parser stopped.
//!
//! Tracking the way while parsing would compile every type's parser a second time: a sixth of the crate.

use super::at::Step;
use std::borrow::Cow;

/// A list or an object that has begun and not ended.
enum Open<'a> {
    /// With the index of the item in hand, and whether that has begun.
    List(usize, bool),
    /// With the key in hand.
    Object(Option<Cow<'a, str>>),
}

/// The way from the top of a text to a value.
pub(super) struct Trail<'a>(Vec<Open<'a>>);

impl<'a> Trail<'a> {
    /// For a value that was refused once the parser had `read` this much. `fails_alike` parses some of that again.
    pub fn to_refused(mut read: &'a str, fails_alike: &dyn Fn(&'a str) -> bool) -> Self {
        // Before it gives up, the parser may take in the comma or the bracket that follows the value.
        if let Some(shorter) = read.trim_end().strip_suffix([',', ']', '}'])
            && fails_alike(shorter)
        {
            read = shorter;
        }
        let mut trail = Self::to_end(read);
        // A list or an object of the wrong kind is refused at a glance, before any of it is read.
        if let Some(Open::List(_, has_begun @ false)) = trail.0.last_mut() {
            *has_begun = !fails_alike(read);
        }
        trail
    }

    /// To the last value that has begun in `text`, which is the start of some JSON.
    pub fn to_end(text: &'a str) -> Self {
        let mut open = Vec::new();
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next() {
            let (token, after) = rest.split_at(if first == '"' { string_length(rest) } else { first.len_utf8() });
            match (first, open.last_mut()) {
                (']' | '}', _) => _ = open.pop(),
                (',', Some(Open::List(index, has_begun))) => (*index, *has_begun) = (*index + 1, false),
                (',', Some(Open::Object(key))) => *key = None,
                ('"', Some(Open::Object(key @ None))) => *key = unquoted(token),
                (_, Some(Open::List(_, has_begun))) => *has_begun = true,
                _ => {}
            }
            match first {
                '[' => open.push(Open::List(0, false)),
                '{' => open.push(Open::Object(None)),
                _ => {}
            }
            rest = after.trim_start();
        }
        Self(open)
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        self.0.iter().map_while(|open| match open {
            Open::List(index, has_begun) => has_begun.then_some(Step::Index(*index)),
            Open::Object(key) => key.as_deref().map(Step::Key),
        })
    }
}

/// Of the string that `text` starts with, with its quotes.
fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let is_end = |byte| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && byte == b'\\';
        !was_escaped && byte == b'"'
    };
    text.bytes().position(is_end).map_or(text.len(), |end| end + 1)
}

fn unquoted(string: &str) -> Option<Cow<'_, str>> {
    serde_json::from_str(string).map(Cow::Borrowed).or_else(|_| serde_json::from_str(string).map(Cow::Owned)).ok()
}

#[cfg(test)]
mod tests {
    use crate::input::{JsonFile, TextFile};
    use proptest::prelude::*;
    use serde::Deserialize;
    use serde_json::{Value, json};

    /// Refused only after it has been read, as most of our types are.
    #[derive(Deserialize)]
    #[serde(try_from = "u8")]
    struct Even;

    impl TryFrom<u8> for Even {
        type Error = &'static str;

        fn try_from(number: u8) -> Result<Self, Self::Error> {
            if number.is_multiple_of(2) { Ok(Self) } else { Err("it is odd") }
        }
    }

    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        #[serde(rename = "a\"],")]
        _first: Vec<Vec<Even>>,
        #[serde(rename = "b")]
        _more: Vec<Sample>,
        #[serde(rename = "c")]
        _last: Even,
    }

    proptest! {
        #![proptest_config(crate::raster::tests::seeded(300))]

        #[test]
        fn it_finds_the_value_that_tracking_the_parser_would(
            pointer in prop::sample::select(vec![
                "/c", "/b", "/b/0", "/b/1/c", "/b/1/b",
                "/a\"],", "/a\"],/0", "/a\"],/1/0", "/a\"],/1/1", "/b/0/a\"],/1/1",
            ]),
            wrong in prop::sample::select(vec![
                json!(1), json!("}\\"), json!(null), json!({}), json!({"z": 1}), json!([[1]]), json!([{}]),
            ]),
            is_spaced: bool,
        ) {
            let leaf = json!({"a\"],": [[], [2, 4]], "b": [], "c": 2});
            let mut sample = json!({"a\"],": [[0], [2, 4]], "b": [leaf, leaf], "c": 6});
            *Value::pointer_mut(&mut sample, pointer).unwrap() = wrong;
            let text = if is_spaced { format!("{sample:#}") } else { sample.to_string() };
            let tracked = serde_path_to_error::deserialize::<_, Sample>(&mut serde_json::Deserializer::from_str(&text));
            let expected = tracked.err().unwrap().path().to_string().replace('"', "\\\"");

            let file = JsonFile::new(TextFile { path: "sample.json".into(), text });
            let Err(crate::Error::Input(error)) = file.parse::<Sample>() else { panic!("it is refused") };
            prop_assert_eq!(error.place.unwrap().key, expected);
        }
    }
}
