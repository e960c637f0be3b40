//! Tells a scene from the other JSON files that lie beside one.

use crate::{import::is_ldtk_project, input::JsonFile, scene::format::VERSION};
use serde_json::value::RawValue;
use std::collections::HashMap;

const MAP_KEYS: [&str; 3] = ["\"tilewidth\"", "\"tilelayer\"", "\"infinite\""];

/// A sheet has one of these.
const SHEET_KEYS: [&str; 5] = ["image", "images", "color", "atlas", "font"];

/// What a JSON file plainly is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Or anything too broken to tell.
    Scene,
    /// A scene of a later version of the format.
    NewerScene,
    Map,
    /// Something else that we know, named with its article.
    Known(&'static str),
    /// JSON with none of a scene's keys.
    Foreign,
}

impl Kind {
    pub const ATLAS: Self = Self::Known("an atlas");
    pub const SHEETS: Self = Self::Known("a file of sheets");

    pub fn of(file: &JsonFile) -> Self {
        let Ok(object) = file.parse::<HashMap<String, &RawValue>>() else {
            return match file.parse::<Vec<&RawValue>>() {
                Ok(_) => Self::Foreign,
                // Even a map that was cut short has one of these, and no scene has.
                Err(_) if is_ldtk_project(file) || MAP_KEYS.iter().any(|key| file.strict().contains(key)) => Self::Map,
                Err(_) => Self::Scene,
            };
        };
        let has = |key| object.contains_key(key);
        let number = |key| object.get(key).and_then(|value| value.get().parse::<f64>().ok());
        let lists_frames = object.get("frames").is_some_and(|frames| frames.get().starts_with(['[', '{']));
        let has_content = ["sheets", "sprites", "backdrop", "trace", "camera"].into_iter().any(has);
        let is_nearly_there =
            |ours: &&str| object.keys().any(|key| strsim::damerau_levenshtein(&key.to_lowercase(), ours) <= 1);
        let resembles_scene =
            ["size", "frames", "sheets", "sprites", "backdrop"].into_iter().filter(is_nearly_there).count() >= 2;
        let is_sheet = |value: &&RawValue| {
            let keys = serde_json::from_str::<HashMap<String, &RawValue>>(value.get()).unwrap_or_default();
            SHEET_KEYS.iter().any(|&key| keys.contains_key(key))
        };
        match () {
            _ if !object.is_empty() && !has("sheets") && object.values().all(is_sheet) => Self::SHEETS,
            _ if !has_content && (has("tilesets") || has("tilewidth") && has("layers")) => Self::Map,
            _ if !has_content && has("defs") && is_ldtk_project(file) => Self::Map,
            _ if !has_content && has("tilewidth") => Self::Known("a Tiled tileset"),
            _ if !has_content && lists_frames && has("version") && !has("meta") => {
                Self::Known("a report or a golden index")
            }
            _ if !has_content && (lists_frames || has("textures")) => Self::ATLAS,
            _ if !has_content && !resembles_scene && !has("size") && (number("frames").is_none() || has("stages")) => {
                Self::Foreign
            }
            _ if number("version").is_some_and(|version| version > VERSION as f64) => Self::NewerScene,
            _ => Self::Scene,
        }
    }
}
