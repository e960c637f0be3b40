//! The JSON Schema of scene files. A test makes it from the types that parse them, so no other build pays for that.

/// A JSON Schema of the scene file. It needs the `schema` feature.
pub fn schema() -> serde_json::Value {
    serde_json::from_str(include_str!("schema.json")).expect("a test holds the file to the types")
}

#[cfg(test)]
mod tests {
    use crate::scene::format::SceneSpec;

    #[test]
    fn the_file_describes_the_types() {
        let derived = schemars::schema_for!(SceneSpec).to_value();
        if std::env::var("INSTA_UPDATE").as_deref() == Ok("always") {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/scene/format/schema.json");
            return std::fs::write(path, format!("{derived:#}\n")).unwrap();
        }
        assert!(derived == super::schema(), "schema.json is out of date; run the tests with INSTA_UPDATE=always");
    }
}
