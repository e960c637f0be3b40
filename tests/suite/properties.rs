//! What must hold for any scene, under every strategy, buffer mode and display.

use crate::{
    oracle::Oracle,
    random_scene::{self, FRAMES},
    support::{Shot, record, record_with},
};
use image::RgbImage;
use proptest::{prelude::*, test_runner::RngSeed};
use ronin_render::{
    engine::{Buffering, DisplayModel, Settings, strategy},
    geometry::{Rect, Size},
    pipeline::Deadline,
    render::RunOptions,
};
use std::{collections::HashMap, num::NonZeroU32};

const BUFFERINGS: [Buffering; 3] = [Buffering::Single, Buffering::Double, Buffering::Triple];

fn displays() -> Vec<DisplayModel> {
    let odd = DisplayModel { rect_cost: 3, align: Size::new(6, 4), ..DisplayModel::default() };
    DisplayModel::PRESETS.map(|preset| preset.1).into_iter().chain([DisplayModel::default(), odd]).collect()
}

fn area<'a>(rects: impl IntoIterator<Item = &'a Rect>) -> u64 {
    rects.into_iter().map(|rect| rect.area()).sum()
}

/// The counts are the sums of the lists, and the lists hold every pixel that changed.
fn assert_honest(shot: &Shot, before: Option<&RgbImage>, Settings { buffering, display, buffer_rows, .. }: &Settings) {
    let view = Size::new(shot.picture.width(), shot.picture.height()).rect();
    let draw: Vec<Rect> = shot.draw.iter().map(|draw| draw.1).collect();
    let written =
        if *buffering == Buffering::Single { [&shot.erase[..], &draw].concat() } else { shot.present.clone() };
    assert!(shot.erase.iter().chain(&draw).chain(&shot.present).all(|&rect| rect.intersection(view) == Some(rect)));
    for rect in &written {
        let across = if display.whole_rows { view.right } else { display.align.width as i32 };
        let down = display.align.height as i32;
        assert!(rect.left % across == 0 && (rect.right % across == 0 || rect.right == view.right), "{rect:?}");
        assert!(rect.top % down == 0 && (rect.bottom % down == 0 || rect.bottom == view.bottom), "{rect:?}");
    }

    let changed =
        shot.picture.enumerate_pixels().filter(|&(x, y, now)| before.is_none_or(|before| before[(x, y)] != *now));
    let changed: Vec<Rect> = changed.map(|(x, y, _)| Rect::from_xywh(x as i32, y as i32, 1, 1)).collect();
    assert!(changed.iter().all(|&pixel| written.iter().any(|rect| rect.overlaps(pixel))));
    let pixels = shot.counts.pixels;
    assert_eq!([pixels.erased, pixels.drawn, pixels.presented], [area(&shot.erase), area(&draw), area(&shot.present)]);
    assert_eq!([pixels.blitted, pixels.screen], [pixels.erased + pixels.drawn + pixels.presented, area(&written)]);
    assert_eq!(pixels.changed, changed.len() as u64);
    let frame_cost = if written.is_empty() { 0 } else { u64::from(display.frame_cost) };
    assert_eq!(shot.counts.cost, pixels.screen + u64::from(display.rect_cost) * written.len() as u64 + frame_cost);
    if let Some(rows) = buffer_rows {
        let capacity = u64::from(rows.get().max(display.align.height)) * view.width() as u64;
        assert!(shot.present.iter().all(|rect| rect.area() <= capacity));
    }
    assert!(pixels.flicker == 0 || *buffering == Buffering::Single && before.is_some());
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(72))]

    #[test]
    fn every_engine_equals_a_full_redraw(
        seed: u64,
        display in prop::sample::select(displays()),
        buffer_rows in prop::option::weighted(0.3, 1..12u32),
    ) {
        let project = random_scene::project(seed);
        let mut scene = project.scene();
        let oracle = Oracle::load(&project.path("scene.json"));
        let expected: Vec<RgbImage> = (0..FRAMES).map(|frame| oracle.picture(frame)).collect();
        let buffer_rows = buffer_rows.and_then(NonZeroU32::new);
        for buffering in BUFFERINGS {
            let mut costs = HashMap::new();
            for strategy in strategy::all() {
                let name = strategy.name().to_owned();
                scene.settings = Settings { buffering, strategy, display: display.clone(), buffer_rows };
                let shots = record(&scene);
                prop_assert_eq!(shots.len(), expected.len());
                for (frame, shot) in shots.iter().enumerate() {
                    prop_assert!(shot.picture == expected[frame], "{name}, {buffering:?}, frame {frame}");
                    assert_honest(shot, expected[..frame].last(), &scene.settings);
                }
                costs.insert(name, shots.iter().map(|shot| shot.counts.cost).collect::<Vec<_>>());
            }
            // With one buffer it chooses before its rects are cut into strips.
            if buffering == Buffering::Single && buffer_rows.is_some() {
                continue;
            }
            for rival in ["trim", "region", "bbox", "full"] {
                prop_assert!(costs["optimal"].iter().zip(&costs[rival]).all(|(ours, theirs)| ours <= theirs), "{rival}, {buffering:?}");
            }
        }
    }

    #[test]
    fn threads_and_shards_change_nothing(
        seed: u64,
        strategy in 0..strategy::all().len(),
        deadline in prop::option::of(0..4000u64),
    ) {
        let project = random_scene::project(seed);
        let mut scene = project.scene();
        let oracle = Oracle::load(&project.path("scene.json"));
        scene.deadline = deadline.map(Deadline::Pixels);
        for buffering in BUFFERINGS {
            scene.settings = Settings { buffering, strategy: strategy::all()[strategy].clone(), ..Settings::default() };
            let run = |frames, threads: usize| record_with(&scene, &RunOptions { frames, threads: threads.try_into().ok(), ..RunOptions::default() });
            let whole = run(None, 1);
            for shot in &whole {
                prop_assert!(shot.picture == oracle.picture(i64::from(shot.number) - i64::from(shot.dropped)));
            }
            prop_assert!(run(None, 7) == whole);
            for start in 0..FRAMES as u32 - 1 {
                prop_assert!(run(Some(start..start + 2), 1) == whole[start as usize..][..2], "{buffering:?} from {start}");
            }
        }
    }
}
