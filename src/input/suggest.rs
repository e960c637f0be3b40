//! Guessing which name was meant.

use super::{Cause, cause};

/// How many names an error lists when none is close.
const LISTED: usize = 12;

/// How alike two names must be, from 0 to 1, for one to be taken as a slip for the other.
const CLOSE: f64 = 0.6;

/// The first of the `known` names that is most like `name`, if any is close.
pub(crate) fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let typed: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |known: &S| {
        let known = known.as_ref().to_lowercase();
        (strsim::normalized_damerau_levenshtein(&typed, &known) + strsim::jaro_winkler(&typed, &known)) / 2.0
    };
    let close = known.into_iter().map(|known| (likeness(&known), known)).filter(|&(likeness, _)| likeness >= CLOSE);
    close.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, known)| known)
}

/// Says that there is no `kind` of thing called `name`, and what was probably meant.
pub(crate) fn unknown<S: AsRef<str>>(kind: &str, name: &str, known: impl IntoIterator<Item = S>) -> Cause {
    let mut known: Vec<String> = known.into_iter().map(|known| known.as_ref().to_owned()).collect();
    known.sort();
    let hint = match nearest(name, &known) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => {
            let listed: Vec<String> = known.iter().take(LISTED).map(|known| format!("{known:?}")).collect();
            format!("expected one of {}{}", listed.join(", "), if known.len() > LISTED { ", ..." } else { "" })
        }
    };
    cause!("unknown {kind} {name:?}; {hint}")
}
