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
fn missing_and_unreadable_goldens_fail_until_updated() {
    type Spoiler = fn(&Project);
    let spoilers: [(&str, Spoiler); 5] = [
        ("missing golden", |project| fs::remove_file(project.path(SECOND)).unwrap()),
        ("missing golden", |project| fs::remove_file(project.path("golden/act one/walk/golden.json")).unwrap()),
        ("unreadable golden", |project| _ = project.write(SECOND, "not a picture")),
        ("unreadable golden", |project| _ = project.write("golden/act one/walk/golden.json", "<<<<<<< HEAD")),
        ("the golden is 1x1", |project| _ = project.draw(SECOND, "R")),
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
    accepted.check("--update --keep 0,2..").exits(0);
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
    accepted.check("").exits(1).says("frames 0 to 2: blitted rose").says("frame 1: cost rose from 258 to 516");
    accepted.check("--pixels-only --strategy merge").exits(0);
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
    accepted.check("").exits(0).says("1 passed, 0 failed; 5 other files passed over");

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
    accepted.0.write("golden/act one/walk/golden.json", r#"{"version": 3}"#);
    accepted.check("--update").exits(2).says("upgrade");
}

#[test]
fn a_frame_whose_picture_is_not_stored_is_still_guarded() {
    let accepted = Accepted::new();
    accepted.check("--update --keep 0").exits(0);
    accepted.edit(|scene| scene["sprites"][0]["tint"] = json!(["#fff", "#feffff", "#fff"]));
    accepted
        .check("--tolerate-levels 9")
        .exits(1)
        .says("frame 1: its pixels have changed")
        .says("tolerances do not apply");
    accepted.check("--update").exits(0);
    // The tint costs the scene its palette, and the digests of the other frames take no notice.
    accepted.edit(|_| {});
    let failures = &accepted.check("--json").exits(1).json()["scenes"][0]["failures"];
    assert_eq!(*failures, json!([{"kind": "digest", "frame": 1}]));
}

#[test]
fn a_digest_is_what_the_manual_says() {
    let hash = |bytes: &[u8]| twox_hash::XxHash3_64::oneshot(bytes);
    let row = [[255, 0, 0], [0, 0, 255], [0, 0, 255], [0, 0, 255]];
    let view = [0, 0, 4, 1].map(i32::to_le_bytes);
    let digest = hash(&[view.as_flattened(), &hash(row.as_flattened()).to_le_bytes()].concat());
    let index = Accepted::new().0.json("golden/act one/walk/golden.json");
    assert_eq!(index["counts"][0]["digest"], format!("{digest:016x}"));
}

#[test]
fn a_scene_may_state_which_frames_to_keep() {
    let accepted = Accepted::new();
    accepted.edit(|scene| scene["keep"] = json!([0, "2..9"])).check("").exits(0).says("\"keep\" is not what");
    accepted.check("--update").exits(0);
    assert_eq!(accepted.goldens(), ["frame_0000.png", "frame_0002.png", "golden.json"]);
    accepted.edit(|scene| scene["keep"] = json!([50])).check("--update").exits(2).says("none of the frames in");
    accepted.edit(|scene| scene["keep"] = json!([])).check("--update").exits(0);
    assert_eq!(accepted.goldens(), ["golden.json"]);
    accepted.edit(|scene| scene["sprites"][0]["x"][2] = json!(3)).check("").exits(1).says("frame 2");
}

#[test]
fn a_conflict_is_rebuilt_with_every_frame_that_either_side_kept() {
    const INDEX: &str = "golden/act one/walk/golden.json";
    let accepted = Accepted::new();
    accepted.edit(|scene| scene["frames"] = json!(5));
    let [ours, theirs] = ["3", "0,1"].map(|keep| {
        accepted.check(&format!("--update --keep {keep}")).exits(0);
        fs::read_to_string(accepted.0.path(INDEX)).unwrap()
    });
    let merge = |(ours, theirs): (&str, &str)| match ours == theirs {
        true => format!("{ours}\n"),
        false => format!("<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> theirs\n"),
    };
    accepted.0.write(INDEX, ours.lines().zip(theirs.lines()).map(merge).collect::<String>());
    accepted.check("").exits(1).says("unreadable golden");
    accepted.check("--update").exits(0);
    assert_eq!(accepted.goldens(), ["frame_0000.png", "frame_0001.png", "frame_0003.png", "golden.json"]);
    accepted.check("").exits(0);
}

#[test]
fn a_broken_scene_fails_alone_in_every_output() {
    let accepted = Accepted::new();
    let outputs = "--junit c.xml --html c.html";
    accepted.0.write("scenes/a.json", scene(json!(0)).to_string());
    accepted.check(&format!("--update {outputs}")).exits(0);
    accepted.0.write("scenes/a.json", r#"{"size": [1, 1], "frames": 1, "sheets": {"x": {"image": "lost.png"}}}"#);
    accepted.edit(|scene| scene["sprites"][0]["x"][1] = json!(3));
    let outcome = accepted.check(&format!("{outputs} --json")).exits(2);
    let kinds: Vec<Value> =
        outcome.json()["scenes"].as_array().unwrap().iter().map(|scene| scene["failures"][0]["kind"].clone()).collect();
    assert_eq!(kinds, ["broken", "pixels"]);
    assert_eq!(outcome.json()["accept"], "ronin-render check scenes --golden golden --junit c.xml --json --update");
    let [junit, page] = ["c.xml", "c.html"].map(|name| fs::read_to_string(accepted.0.path(name)).unwrap());
    assert!(junit.contains(r#"tests="2" failures="1" errors="1" time=""#), "{junit}");
    assert!([junit, page].iter().all(|text| text.contains("lost.png") && text.contains("2 pixels differ")));

    accepted.check(&format!("{outputs} --display nonesuch")).exits(2);
    assert!(!accepted.0.path("c.xml").exists() && !accepted.0.path("c.html").exists());
}

#[test]
fn a_change_of_size_has_pictures() {
    let accepted = Accepted::new();
    accepted
        .edit(|scene| scene["size"] = json!([3, 2]))
        .check("--diffs diffs")
        .exits(1)
        .says("frames 0 to 2: 3x2, not 4x1");
    let picture = |kind| accepted.0.picture(&format!("diffs/act one/walk/frame_0000.{kind}.png"));
    assert_eq!([letters(&picture("expected")), letters(&picture("actual"))], ["RBBB", "RBB/..."]);
    let marked: Vec<bool> = picture("diff").pixels().map(|pixel| pixel.0 == [255, 0, 160]).collect();
    assert_eq!(marked, [false, false, false, true, true, true, true, false]);
}

#[test]
fn a_git_lfs_pointer_is_named_and_never_accepted() {
    let accepted = Accepted::new();
    let before =
        accepted.0.write(SECOND, "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n").files("golden");
    accepted.edit(|scene| scene["sprites"][0]["x"] = json!(3));
    assert!(!accepted.check("").exits(1).says("Git LFS pointer").stdout.contains("--update"));
    accepted.check("--update").exits(1).says("git lfs pull");
    assert!(accepted.0.files("golden") == before);
}

#[test]
fn one_change_of_art_is_one_group_and_comes_before_the_counts() {
    let accepted = Accepted::new();
    let outcome = accepted
        .edit(|scene| {
            scene["sprites"][0]["tint"] = json!(["#fff", "#800"]);
            scene["sprites"].as_array_mut().unwrap().push(json!({"sheet": "floor", "x": 3}));
        })
        .check("")
        .exits(1);
    let headings: Vec<&str> = outcome.stdout.lines().filter(|line| line.starts_with("  frames")).collect();
    assert_eq!(headings, ["  frames 1 to 2: hero", "  frames 0 to 2: blitted rose", "  frames 1 to 2: cost rose"]);
}

#[test]
fn a_second_fault_has_pictures_however_many_frames_the_first_has_failed() {
    let accepted = Accepted::new();
    let edit = |hero: &str, late: &str| {
        accepted.edit(|scene| {
            scene["frames"] = json!(70);
            scene["sprites"] = json!([
                {"id": "hero", "sheet": "dot", "tint": hero, "until": 60},
                {"id": "late", "sheet": "dot", "tint": late, "from": 65},
            ]);
        })
    };
    edit("#fff", "#fff").check("--update").exits(0);
    edit("#888", "#444").check("--diffs diffs").exits(1).says("frames 0 to 59: hero").says("frames 65 to 69: late");
    let pictured = accepted.0.names("diffs/act one/walk");
    assert_eq!((pictured.len(), &**pictured.last().unwrap()), (3 * 51, "frame_0065.expected.png"));
}
