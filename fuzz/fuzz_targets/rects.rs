#![no_main]

use ronin_render::{Error, analysis::audit::audit, capture::Capture, render::RunOptions};

libfuzzer_sys::fuzz_target!(|rects: &[u8]| {
    let path = ronin_render_fuzz::save("rects.jsonl", rects);
    let capture = Capture::open_with_rects(path.with_file_name("shots"), &path);
    match capture.and_then(|capture| audit(&capture, &RunOptions::default(), |_| Ok(()))) {
        Ok(audit) => assert!(audit.totals.sent.is_none_or(|sent| sent.missed <= audit.totals.changed)),
        Err(error) => assert!(matches!(error, Error::Input(_))),
    }
});
