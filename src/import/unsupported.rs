//! Formats that we know and do not read. Each is refused by name, with what to do instead.

use crate::{Error, InputError, Result};
use serde::de::IgnoredAny;
use std::{collections::BTreeMap, fs::File, io::Read, path::Path};

/// Enough of a file to know it by.
const SAMPLE_BYTES: u64 = 16 << 20;

const AS_JSON_ATLAS: &str = "pack it again with JSON (Hash) or JSON (Array) as the data format";
const AS_PNG: &str = "export it as a PNG image";
const AS_MAPS: &str = "name one of its maps, or list them as a scene's \"backdrop\", each with its \"offset\"";
const AS_MAP: &str = "export the level as a PNG image and name that as a sheet, or bring it into Tiled or LDtk";

/// What tells a format.
enum Sign {
    Start(&'static str),
    /// The name of an XML file's root.
    Root(&'static str),
    /// A key at the top of a JSON object.
    Key(&'static str),
    /// The starts of lines that it has.
    Lines(&'static [&'static str]),
}

/// The sign, the name and the advice.
const FORMATS: [(Sign, &str, &str); 15] = [
    (Sign::Key("maps"), "a Tiled world", AS_MAPS),
    (Sign::Key("patterns"), "a Tiled world", AS_MAPS),
    (Sign::Key("automappingRulesFile"), "a Tiled project", "name one of its maps"),
    (Sign::Key("layerInstances"), "one level of an LDtk project", "name the .ldtk file, and choose the level"),
    (Sign::Key("ogmoVersion"), "an Ogmo Editor file", AS_MAP),
    (Sign::Root("level"), "an Ogmo Editor level", AS_MAP),
    (Sign::Start("[gd_"), "a Godot scene or resource", AS_MAP),
    (Sign::Root("TextureAtlas"), "a Sparrow or Starling XML atlas", AS_JSON_ATLAS),
    (Sign::Root("plist"), "a Cocos2d property list", AS_JSON_ATLAS),
    (Sign::Lines(&["xy:", "size:"]), "a libGDX or Spine atlas", AS_JSON_ATLAS),
    (Sign::Lines(&["bounds:", "size:"]), "a libGDX or Spine atlas", AS_JSON_ATLAS),
    (Sign::Root("svg"), "an SVG drawing", AS_PNG),
    (Sign::Start("8BPS"), "a Photoshop document", AS_PNG),
    (Sign::Start("gimp xcf"), "a GIMP image", AS_PNG),
    (Sign::Start("DDS "), "a DDS texture", AS_PNG),
];

/// Runs `read`. If that finds fault with the file at `path`, and the file is of a format that we know, says so instead.
pub(crate) fn refusing_by_name<T>(path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
    read().map_err(|error| match &error {
        Error::Input(fault) if fault.file == path => refusal(path).unwrap_or(error),
        _ => error,
    })
}

fn refusal(path: &Path) -> Option<Error> {
    // A pipe cannot be read twice.
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut bytes = Vec::new();
    file.take(SAMPLE_BYTES).read_to_end(&mut bytes).ok()?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let root = xml_root(&text);
    let object: BTreeMap<String, IgnoredAny> = serde_json::from_str(&text).unwrap_or_default();
    let shows = |sign: &Sign| match *sign {
        Sign::Start(start) => text.starts_with(start),
        Sign::Root(name) => root.as_deref() == Some(name),
        // A scene with a stray key is still a scene.
        Sign::Key(key) => object.contains_key(key) && !object.contains_key("size"),
        Sign::Lines(_) if text.contains('{') => false,
        Sign::Lines(starts) => starts.iter().all(|start| text.lines().any(|line| line.trim().starts_with(start))),
    };
    let (_, name, advice) = FORMATS.iter().find(|(sign, ..)| shows(sign))?;
    Some(InputError::whole(path, format_args!("is {name}, which cannot be read; {advice}")))
}

fn xml_root(text: &str) -> Option<String> {
    use quick_xml::events::Event;
    let mut reader = text.trim_start().starts_with('<').then(|| quick_xml::Reader::from_str(text))?;
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.name().0.to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}
