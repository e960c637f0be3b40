//! Putting files inside a page.

use askama::Template;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Map, Value, json};

/// A script's name and source.
pub(super) type Module = (&'static str, &'static str);

/// The [`Module`]s of these names in `scripts/`.
macro_rules! modules {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/view/scripts/", $name)))),+]
    };
}
pub(super) use modules;

/// An import map that holds the modules themselves, so that they can import each other with no bundler.
pub(super) fn import_map(modules: &[Module]) -> Value {
    let entry = |&(name, source): &Module| (name.into(), data_url("text/javascript", source).into());
    json!({ "imports": modules.iter().map(entry).collect::<Map<_, _>>() })
}

pub(super) fn data_url(media_type: &str, bytes: impl AsRef<[u8]>) -> String {
    let mut url = format!("data:{media_type};base64,");
    BASE64_STANDARD.encode_string(bytes, &mut url);
    url
}

pub(super) fn html(template: &impl Template) -> String {
    template.render().expect("plain values can be written to memory")
}
