#![no_main]

use ronin_render::{Error, analysis::audit::audit, engine::DisplayModel, pipeline::Stop};

libfuzzer_sys::fuzz_target!(|rects: &[u8]| {
    let path = ronin_render_fuzz::save("rects.jsonl", rects);
    match audit(&path.with_file_name("shots"), Some(&path), &DisplayModel::default(), &Stop::default()) {
        Ok(audit) => assert!(audit.totals.claimed.unwrap().missed <= audit.totals.changed),
        Err(error) => assert!(matches!(error, Error::Input(_))),
    }
});
