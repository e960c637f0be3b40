#![no_main]

libfuzzer_sys::fuzz_target!(|scene: &[u8]| ronin_render_fuzz::refuse_or_render(scene));
