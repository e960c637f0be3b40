#![no_main]

use ronin_render_fuzz::{refuse_or_render, save};

libfuzzer_sys::fuzz_target!(|map: &[u8]| {
    refuse_or_render(map);
    save("map", map);
    refuse_or_render(
        r#"{"size": [40, 30], "frames": 9, "camera": {"x": [0, 1, 2, 3, 4, 5, 6]}, "backdrop": {"map": "map"}, "layers": [{"map": "map"}]}"#,
    );
});
