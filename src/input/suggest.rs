/// How many names an error lists when none is close.
const LISTED: usize = 12;

/// Says that there is no `kind` of thing called `name`, and what was probably meant.
pub(crate) fn unknown<S: AsRef<str>>(kind: &str, name: &str, known: impl IntoIterator<Item = S>) -> String {
    let mut known: Vec<String> = known.into_iter().map(|known| known.as_ref().to_owned()).collect();
    known.sort();
    let typed: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |known: &String| {
        let known = known.to_lowercase();
        (strsim::normalized_damerau_levenshtein(&typed, &known) + strsim::jaro_winkler(&typed, &known)) / 2.0
    };
    let nearest = known.iter().rev().map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = match nearest {
        None => "there are none".to_owned(),
        Some((0.6.., nearest)) => format!("did you mean {nearest:?}?"),
        Some(_) => {
            let listed: Vec<String> = known.iter().take(LISTED).map(|known| format!("{known:?}")).collect();
            format!("expected one of {}{}", listed.join(", "), if known.len() > LISTED { ", ..." } else { "" })
        }
    };
    format!("unknown {kind} {name:?}; {hint}")
}
