//! `ronin-render check`

use crate::support::{Outcome, Project, letters};
use serde_json::{Value, json};
use std::fs;

fn scene(x: Value) -> Value {
    json!({
        "size": [4, 1], "frames": 3,
        "sheets": {"dot": {"color": "#f00", "size": [1, 1]}, "floor": {"color": "#00f", "size": [1, 1]}},
        "backdrop": {"name": "floor", "sheet": "floor", "tiles": [[0, 0, 0, 0]]},
        "sprites": [{"id": "hero", "sheet": "dot", "x": x}],
    })
}

/// `scenes/act one/walk.json`, with its goldens.
struct Accepted(Project);

impl Accepted {
    fn new() -> Self {
        let accepted = Self(Project::new());
        accepted.edit(|_| {}).check("--update").exits(0);
        accepted
    }

    fn edit(&self, change: impl FnOnce(&mut Value)) -> &Self {
        let mut scene = scene(json!([0, 1, 2]));
        change(&mut scene);
        self.0.write("scenes/act one/walk.json", scene.to_string());
        self
    }

    fn check(&self, flags: &str) -> Outcome {
        self.0.run(&format!("check scenes --golden golden {flags}"))
    }

    fn goldens(&self) -> Vec<String> {
        self.0.names("golden/act one/walk")
    }
}

const SECOND: &str = "golden/act one/walk/frame_0001.png";

#[test]
fn a_failure_says_what_changed_and_how_to_accept_it() {
    let accepted = Accepted::new();
    accepted.check("").exits(0).says("1 passed, 0 failed");
    let before = accepted.0.files("golden");
    let outcome = accepted.edit(|scene| scene["sprites"][0]["x"][1] = json!(3)).check("--diffs diffs").exits(1);
    insta::assert_snapshot!(outcome.stdout);
    assert!(accepted.0.files("golden") == before);
    let picture = |kind| accepted.0.picture(&format!("diffs/act one/walk/frame_0001.{kind}.png"));
    assert_eq!([letters(&picture("expected")), letters(&picture("actual"))], ["BRBB", "BBBR"]);
    assert_eq!(
        picture("diff").pixels().map(|pixel| pixel.0 == [255, 0, 160]).collect::<Vec<_>>(),
        [false, true, false, true]
    );

    let failure = &accepted.check("--json").exits(1).json()["scenes"][0]["failures"][0];
    let sprites = ["hero", "floor[3,0]", "floor[1,0]"];
    assert_eq!(
        *failure,
        json!({"kind": "pixels", "frame": 1, "pixels": 2, "box": [1, 0, 3, 1], "max_channel_difference": 255, "sprites": sprites})
    );
    accepted.0.run(outcome.stdout.lines().last().unwrap().trim().strip_prefix("ronin-render").unwrap()).exits(0);
    assert!(accepted.0.names("diffs/act one/walk").is_empty());
    accepted.check("").exits(0);
}

#[test]
fn pixels_are_compared_not_bytes_and_alpha_counts() {
    let accepted = Accepted::new();
    let resaved = accepted.0.draw(SECOND, "BRBB").files("golden");
    accepted.check("").exits(0);
    accepted.check("--update").exits(0);
    assert!(accepted.0.files("golden") == resaved);

    let mut golden = crate::support::drawing("BRBB");
    golden[(0, 0)][3] = 253;
    golden.save(accepted.0.path(SECOND)).unwrap();
    accepted.check("").exits(1).says("1 pixel differs in [0, 0, 1, 1], by up to 2 of 255");
    accepted.check("--tolerate-levels 1").exits(1);
    accepted.check("--tolerate-levels 2").exits(0);
    accepted.check("--tolerate-pixels 1").exits(0);
}

#[test]
fn missing_unreadable_and_stale_goldens_fail_until_updated() {
    type Spoiler = fn(&Project);
    let spoilers: [(&str, Spoiler); 6] = [
        ("missing golden", |project| fs::remove_file(project.path(SECOND)).unwrap()),
        ("missing golden", |project| fs::remove_file(project.path("golden/act one/walk/golden.json")).unwrap()),
        ("unreadable golden", |project| _ = project.write(SECOND, "not a picture")),
        ("unreadable golden", |project| _ = project.write("golden/act one/walk/golden.json", "<<<<<<< HEAD")),
        ("the golden is 1x1", |project| _ = project.draw(SECOND, "R")),
        ("stale golden", |project| _ = project.draw("golden/act one/walk/frame_0003.png", "BBBR")),
    ];
    for (complaint, spoil) in spoilers {
        let accepted = Accepted::new();
        let before = accepted.0.write("golden/act one/walk/notes.png", "mine").files("golden");
        spoil(&accepted.0);
        accepted.check("").exits(1).says(complaint);
        accepted.check("--update").exits(0);
        assert!(accepted.0.files("golden") == before, "{complaint}");
    }
}

#[test]
fn goldens_go_stale_with_their_scene_but_not_with_another_folder() {
    let accepted = Accepted::new();
    accepted.0.write("more/run.json", scene(json!(0)).to_string()).run("check more --golden golden --update").exits(0);
    accepted.check("").exits(0);
    fs::rename(accepted.0.path("scenes/act one/walk.json"), accepted.0.path("scenes/stroll.json")).unwrap();
    accepted.check("").exits(1).says("stale golden");
    accepted.check("--update").exits(0);
    assert_eq!(
        (accepted.goldens().len(), accepted.0.names("golden/stroll").len(), accepted.0.names("golden/run").len()),
        (0, 4, 4)
    );
}

#[test]
fn a_chosen_few_frames_stay_chosen() {
    let accepted = Accepted::new();
    accepted.check("--update --keep 0,2..9").exits(0);
    accepted.edit(|scene| scene["frames"] = json!(5)).check("").exits(1).says("has 5 frames, but had 3");
    accepted.check("--update").exits(0);
    assert_eq!(accepted.goldens(), ["frame_0000.png", "frame_0002.png", "golden.json"]);
    accepted.0.write("golden/act one/walk/golden.json", "<<<<<<< HEAD");
    accepted.check("--update").exits(0);
    assert_eq!(accepted.goldens().len(), 3);
    accepted.check("--update --keep 7").exits(2);
    accepted.check("--update --keep all").exits(0);
    assert_eq!(accepted.goldens().len(), 6);
}

#[test]
fn more_work_fails_though_the_pictures_match() {
    let accepted = Accepted::new();
    let hidden = json!({"sheet": "dot", "x": [0, 1, 2], "z": -1});
    accepted.edit(|scene| scene["sprites"].as_array_mut().unwrap().push(hidden));
    accepted.check("").exits(1).says("frame 1: blitted rose from 4 to 8").says("frame 1: cost rose from 258 to 516");
    accepted.check("--update").exits(0);
    accepted.edit(|_| {}).check("").exits(0).says("counts are lower on 3 of the frames");
    accepted.check("--strategy merge").exits(1).says(r#"strategy is "merge", not "ronin""#);
    accepted
        .edit(|scene| scene["budget"] = json!({"frame": {"blitted": 3}}))
        .check("--update")
        .exits(1)
        .says("over budget");
}

#[test]
fn other_json_is_passed_over_but_a_broken_scene_is_an_error() {
    let accepted = Accepted::new();
    let project = &accepted.0;
    project.run("'scenes/act one/walk.json' --out scenes/out --metrics scenes/metrics.json").exits(0);
    project
        .write("scenes/atlas.json", r#"{"frames": {}, "meta": {}}"#)
        .write("scenes/level.json", r#"{"tilewidth": 8, "layers": []}"#);
    project.write("scenes/package.json", r#"{"name": "game", "version": "2.0.0"}"#).write("scenes/list.json", "[1]");
    accepted.check("").exits(0).says("1 passed");

    accepted.edit(|scene| scene["background"] = json!("#fff")).edit(|scene| scene["sprites"][0]["x"] = json!(3));
    let before = project.files("golden");
    for broken in [
        r#"{"size": [1, 1], "frames": 1,, }"#,
        r#"{"siz": [1, 1], "frames": 1}"#,
        r#"{"Size": [1, 1], "frame": 1}"#,
        r#"{"sprites": []}"#,
        "",
    ] {
        project.write("scenes/z.json", broken);
        accepted.check("--update").exits(2).says("z.json");
        assert!(project.files("golden") == before);
    }
}

#[test]
fn checks_that_could_not_mean_anything_are_refused() {
    let accepted = Accepted::new();
    accepted.check("--deadline 8ms").exits(2).says("milliseconds");
    accepted.0.run("check golden --golden golden").exits(2).says("holds no scene");
    accepted.0.write("walk.json", scene(json!(0)).to_string());
    accepted.0.run("check walk.json 'scenes/act one' --golden golden").exits(2).says("would both keep");
    accepted.0.write("golden/act one/walk/golden.json", r#"{"version": 2}"#);
    accepted.check("--update").exits(2).says("upgrade");
}

#[test]
fn an_update_never_takes_the_goldens_of_a_scene_that_is_still_there() {
    let accepted = Accepted::new();
    let before = accepted.0.files("golden/act one");
    accepted.0.run("check 'scenes/act one' --golden golden --update").exits(0);
    accepted.0.write("other/act one/walk.json", scene(json!(3)).to_string());
    accepted.0.run("check other --golden golden --update").exits(2).says("would both keep");
    assert!(accepted.0.files("golden/act one") == before);
}
