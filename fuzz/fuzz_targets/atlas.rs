#![no_main]

use ronin_render_fuzz::{refuse_or_render, save};

libfuzzer_sys::fuzz_target!(|atlas: &[u8]| {
    save("art.json", atlas);
    refuse_or_render(
        r#"{"size": [40, 30], "frames": 99, "sheets": {"a": {"atlas": "art.json"}}, "sprites": [{"sheet": "a", "animation": "walk", "flip_x": true}]}"#,
    );
});
