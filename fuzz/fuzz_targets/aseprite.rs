#![no_main]

use ronin_render_fuzz::{refuse_or_render, save};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    save("art.aseprite", file);
    refuse_or_render(
        r#"{"size": [40, 30], "frames": 99, "sheets": {"a": {"atlas": "art.aseprite"}}, "sprites": [{"sheet": "a", "animation": "all"}]}"#,
    );
});
