#![no_main]

use ronin_render_fuzz::{refuse_or_render, save};

const SCENE: &str = r#"{
    "size": [40, 30], "trace": "run.jsonl", "layers": [{"name": "low", "sort": "y"}, {"name": "high", "parallax": 0.5}],
    "sheets": {"a": {"image": "art.png", "cell": [8, 8], "animations": {"walk": {"cells": [1, 2]}}}, "b": {"image": "art.png"}}
}"#;

libfuzzer_sys::fuzz_target!(|trace: &[u8]| {
    save("run.jsonl", trace);
    refuse_or_render(SCENE);
});
