//! The files and streams of a render.

use crate::support::{Project, example, example_word, letters, record};
use image::{AnimationDecoder, RgbImage, codecs::png::PngDecoder};
use ronin_render::{
    Detail, PngEffort, Render, RunOptions,
    engine::strategy,
    pipeline::{Sink, Worker},
    scene::Scene,
};
use serde_json::json;
use std::{
    io::{Cursor, Read},
    process::Stdio,
};

#[test]
fn bytes_are_the_same_across_threads_and_shards() {
    for (name, flags) in [("battle", "--buffer triple --deadline 120000"), ("hello", "--strategy optimal")] {
        let (project, scene) = (Project::new(), example_word(name));
        for threads in [1, 2, 7] {
            project
                .run(&format!("{scene} {flags} --out {threads} --threads {threads} --overlay --apng {threads}/all.png"))
                .exits(0);
            assert!(project.files(&threads.to_string()) == project.files("1"), "{name} on {threads} threads");
        }
        project.run(&format!("{scene} {flags} --out shard --frames 9..14")).exits(0);
        let (whole, mut shard) = (project.files("1"), project.files("shard"));
        shard.remove("report.json");
        assert!(shard.len() == 5 && shard.iter().all(|(name, bytes)| whole[name] == *bytes));
        let [whole, shard] =
            ["1", "shard"].map(|folder| project.json(&format!("{folder}/report.json"))["frames"].take());
        assert_eq!(whole.as_array().unwrap()[9..14], shard.as_array().unwrap()[..]);
    }
}

#[test]
fn every_form_of_output_holds_the_same_pixels() {
    for (name, effort) in [("layers", "fast"), ("hello", "fast"), ("watch", "small"), ("hello", "small")] {
        let (project, shots) = (Project::new(), record(&Scene::load(example(name)).unwrap()));
        let words = format!("{} --frames 2..16 --out out --apng all.png --raw --png {effort}", example_word(name));
        let raw = project.command(&words).output().unwrap().stdout;
        let apng = PngDecoder::new(Cursor::new(&project.files(".")["all.png"]))
            .unwrap()
            .apng()
            .unwrap()
            .into_frames()
            .collect_frames()
            .unwrap();
        assert_eq!((apng.len(), raw.len()), (14, 14 * shots[0].picture.len()));
        for ((shot, raw), animated) in shots[2..].iter().zip(raw.chunks(shots[0].picture.len())).zip(apng) {
            assert!(
                shot.picture == project.picture(&format!("out/frame_{:04}.png", shot.number)) && *shot.picture == *raw
            );
            assert!(shot.picture == image::DynamicImage::from(animated.into_buffer()).into_rgb8());
        }
    }
}

#[test]
fn a_scale_enlarges_every_picture_and_leaves_the_report_alone() {
    // One with a palette and one without; factors with a loop of their own and without.
    for (name, factor) in [("hello", 2), ("hello", 5), ("layers", 3), ("layers", 4)] {
        let project = Project::new();
        let words = format!("{} --frames 3..8 --overlay --threads 2", example_word(name));
        project.run(&format!("{words} --out small")).exits(0);
        let enlarged = format!("{words} --out large --scale {factor} --apng all.png --raw");
        let raw = project.command(&enlarged).output().unwrap().stdout;
        let files = project.files(".");
        assert!(files["small/report.json"] == files["large/report.json"]);

        let expected = |file: &str| {
            let small = project.picture(&format!("small/{file}"));
            RgbImage::from_fn(small.width() * factor, small.height() * factor, |x, y| small[(x / factor, y / factor)])
        };
        let mut animation = PngDecoder::new(Cursor::new(&files["all.png"])).unwrap().apng().unwrap().into_frames();
        for (frame, raw) in (3..8).zip(raw.chunks(raw.len() / 5)) {
            let file = format!("frame_{frame:04}.png");
            let picture = expected(&file);
            assert!(project.picture(&format!("large/{file}")) == picture && *raw == *picture);
            assert!(image::DynamicImage::from(animation.next().unwrap().unwrap().into_buffer()).into_rgb8() == picture);
            assert!(project.picture(&format!("large/overlay/{file}")) == expected(&format!("overlay/{file}")));
        }
    }
    let project = Project::with_scene(&json!({"size": [64, 64], "frames": 1}));
    for factor in ["0", "1.5", "513", "4294967295"] {
        project.run(&format!("scene.json --out out --scale {factor}")).exits(2);
    }
    assert_eq!(project.names("."), ["scene.json"]);
}

#[test]
fn one_frame_can_be_asked_for() {
    let project = Project::with_scene(&json!({"size": [1, 1], "frames": 9}));
    project.run("scene.json --out out --frame 8").exits(0);
    assert_eq!(project.names("out"), ["frame_0008.png", "report.json"]);
    project.run("scene.json --out out --frame 9").exits(2).says("no frame 9; its frames are 0 to 8");
    project.run("scene.json --out out --frame 1 --frames 1..2").exits(2);
}

#[test]
fn metrics_need_no_other_output() {
    let project = Project::with_scene(&json!({"size": [1, 1], "frames": 9}));
    project.run("scene.json --metrics metrics.json").exits(0);
    assert_eq!(project.json("metrics.json")["frames"], 9);
}

#[test]
fn a_closed_pipe_ends_a_raw_run_quietly() {
    let project = Project::with_scene(&json!({"size": [640, 480], "frames": 1_000_000}));
    let mut child = project.command("scene.json --raw").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_overlay_marks_the_rects_and_leaves_the_frames_alone() {
    let square = json!({"square": {"color": "#fff", "size": [5, 5]}});
    let project = Project::with_scene(
        &json!({"size": [12, 5], "frames": 2, "sheets": square, "sprites": [{"sheet": "square", "x": [0, 7]}]}),
    );
    project.run("scene.json --out out --overlay").exits(0);
    assert_eq!(letters(&project.picture("out/frame_0001.png")), [".......WWWWW"; 5].join("/"));
    let overlay = project.picture("out/overlay/frame_0001.png");
    let [erased, presented, untouched, drawn] = [0, 2, 5, 8].map(|x| overlay[(x, 2)].0);
    assert_eq!([erased, presented, untouched, drawn], [[255, 48, 48], [8, 24, 64], [0; 3], [48, 255, 96]]);
}

#[test]
fn names_have_more_digits_past_ten_thousand_frames() {
    for (frames, name) in [(10_000, "frame_0007.png"), (10_001, "frame_00007.png")] {
        let project = Project::with_scene(&json!({"size": [1, 1], "frames": frames}));
        assert_eq!(project.run("scene.json --out out --frames 7..8 --quiet --background '#00F'").exits(0).stderr, "");
        assert_eq!(project.names("out"), [name, "report.json"]);
        assert_eq!(letters(&project.picture(&format!("out/{name}"))), "B");
    }
}

#[test]
fn times_go_to_the_metrics_and_mark_the_report() {
    let (project, scene) = (Project::new(), example_word("hello"));
    project.run(&format!("{scene} --out out --deadline 0ms --metrics metrics.json")).exits(0).says("8 frames missed");
    let (metrics, report) = (project.json("metrics.json"), project.json("out/report.json"));
    assert_eq!([&metrics["dropped"], &metrics["lanes"], &report["totals"]["dropped"]], [8, 1, 8]);
    assert!(
        metrics["stages"]["composite"]["busy_ms"].as_f64() > Some(0.0) && metrics["queues"]["paint"]["peak_depth"] != 0
    );
    assert_eq!((&report["deadline"], &report["reproducible"]), (&json!("0ms"), &json!(false)));
    project.run(&format!("{scene} --out torn --deadline 8ms --buffer single")).exits(2).says("double or triple");
}

#[test]
fn a_budget_names_the_frame_and_the_sprites() {
    let run = |budget| {
        let project = Project::with_scene(&json!({
            "size": [20, 20], "frames": 5, "budget": budget, "camera": {"x": [0, 0, 0, 0, 1]},
            "sheets": {"small": {"color": "#fff", "size": [2, 2]}, "large": {"color": "#fff", "size": [5, 5]}},
            "sprites": [{"sheet": "small", "x": 9}, {"id": "boss", "sheet": "large", "x": 9, "from": 2}],
        }));
        let outcome = project.run("scene.json --out out --quiet");
        assert!(project.path("out/report.json").exists());
        outcome
    };
    // The screen takes 400, 8, 33, 58 and 400 pixels.
    run(json!({"frame": {"screen": 58}, "refresh": {}, "total": {"screen": 899}})).exits(0);
    run(json!({"frame": {"screen": 58}})).exits(1).says("frame.screen allows 58, but frame 4 has 400");
    let over = run(json!({"frame": {"screen": 30}, "refresh": {"screen": 400}})).exits(1);
    over.says("frame 3 has 58 (2 frames are over, from frame 2)").says(r#""boss" (25), "small#0" (4)"#);
    run(json!({"total": {"screen": 440}}))
        .exits(1)
        .says("the run has 899, and went over on frame 2")
        .says(r#""boss" (75)"#);
}

#[test]
fn a_picture_is_on_disk_before_a_sink_receives_its_frame() {
    struct Witness<'p>(&'p Project, u32);

    impl<'a> Sink<'a> for Witness<'_> {
        type Part = ();

        fn worker(&self) -> Worker<'a, ()> {
            Box::new(|_| Ok(()))
        }

        fn receive(&mut self, frame: u32, (): ()) -> ronin_render::Result<()> {
            self.1 += u32::from(self.0.path(&format!("out/frame_{frame:04}.png")).exists());
            Ok(())
        }
    }

    let project = Project::with_scene(&json!({"size": [4, 4], "frames": 300}));
    let (scene, mut witness) = (project.scene(), Witness(&project, 0));
    let mut render = Render::new(&scene, &RunOptions::default()).unwrap();
    render.add_folder(&project.path("out"), PngEffort::Fast, Detail::Full).unwrap();
    render.add_sink(&mut witness);
    render.run().unwrap();
    assert_eq!(witness.1, 300);
}

#[test]
fn a_frame_has_the_same_changed_rects_wherever_its_run_starts() {
    let mut scene = Project::with_scene(&json!({
        "size": [40, 200], "frames": 5,
        "sheets": {"pole": {"color": "#f00", "size": [4, 90]}},
        "sprites": [{"sheet": "pole", "x": [0, 1, 99, 99, 3]}],
    }))
    .scene();
    for strategy in strategy::all() {
        let name = strategy.name().to_owned();
        scene.settings.strategy = strategy;
        let changed = |first| scene.play(first..).unwrap().last().unwrap().unwrap().update.changed;
        assert_eq!(changed(0), changed(4), "{name}");
    }
}
