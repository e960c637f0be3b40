#![no_main]

use ronin_render_fuzz::{refuse_or_render, save};

libfuzzer_sys::fuzz_target!(|font: &[u8]| {
    save("art.font", font);
    // Outlines need a size, and bitmap fonts refuse one.
    for size in ["", r#", "size": 12"#] {
        refuse_or_render(format!(
            r#"{{"size": [40, 30], "frames": 1, "sheets": {{"a": {{"font": "art.font"{size}}}}}, "sprites": [{{"sheet": "a", "text": "AB A\nB", "wrap": 20, "flip_x": true}}]}}"#
        ));
    }
});
