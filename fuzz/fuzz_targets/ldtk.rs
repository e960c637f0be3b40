#![no_main]

use ronin_render_fuzz::{refuse_or_render, save};

libfuzzer_sys::fuzz_target!(|project: &[u8]| {
    refuse_or_render(project);
    save("world.ldtk", project);
    refuse_or_render(
        r#"{"size": [40, 30], "frames": 4, "camera": {"x": [0, 1, 2, 3]}, "backdrop": {"map": "world.ldtk", "repeat": true}, "layers": [{"map": "world.ldtk"}]}"#,
    );
});
