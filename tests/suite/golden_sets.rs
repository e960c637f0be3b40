//! Which goldens a scene finds, and what an update may touch.

use crate::support::{Project, repository};
use serde_json::json;
use std::fs;

fn scene(color: &str) -> String {
    json!({"size": [2, 1], "frames": 2, "background": color}).to_string()
}

/// Has each of these scenes be red.
fn project_of(scenes: &[&str]) -> Project {
    let project = Project::new();
    scenes.iter().for_each(|name| _ = project.write(name, scene("#f00")));
    project
}

fn indexes(project: &Project, golden: &str) -> Vec<String> {
    project.names(golden).iter().filter_map(|name| Some(name.strip_suffix("/golden.json")?.to_owned())).collect()
}

fn rename(project: &Project, from: &str, to: &str) {
    fs::create_dir_all(project.path(to).parent().unwrap()).unwrap();
    fs::rename(project.path(from), project.path(to)).unwrap();
}

#[test]
fn a_file_that_has_goldens_is_checked_whatever_it_has_become() {
    let guarded = ["s/plain.json", "s/.hidden/a.json", "s/odd.scene"];
    let project = project_of(&guarded);
    project.run(&format!("check s {} --golden g --update", guarded.join(" "))).exits(0).says("3 passed");
    for name in guarded {
        for content in ["{}", "[1]", r#"{"frames": {}, "meta": {}}"#, r#"{"tilewidth": 8}"#] {
            project.write(name, content).run("check s --golden g").exits(2).says("2 passed, 1 failed");
        }
        project.write(name, scene("#f00"));
    }
    fs::remove_file(project.path("g/plain/golden.json")).unwrap();
    project.write("s/plain.json", "{}").run("check s --golden g").exits(2).says("plain.json");
}

#[test]
fn maps_are_passed_over_until_they_have_goldens() {
    let map = |color| {
        format!(
            r#"<map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2" backgroundcolor="{color}"/>"#
        )
    };
    let project = project_of(&["s/level.json"]);
    project
        .write("s/level.tmx", map("#ff0000"))
        .run("check s --golden g --update")
        .exits(0)
        .says("1 other file passed over");
    project.run("check s --golden g --maps").exits(1).says("missing golden");
    project.run("check s --golden g --maps --update").exits(0);
    assert_eq!(indexes(&project, "g"), ["level.tmx", "level"]);
    project.write("s/level.tmx", map("#00ff00")).run("check s --golden g").exits(1).says("4 pixels differ");
    fs::remove_file(project.path("s/level.tmx")).unwrap();
    project.run("check s --golden g").exits(1).says("stale golden");
}

#[test]
fn a_scene_finds_the_same_goldens_however_it_is_named() {
    let ways = ["s", "s/town", "s/town/port.json", "./s/../s/town/", "."];
    for first in ways {
        let project = project_of(&["s/town/port.json"]);
        project.run(&format!("check {first} --golden g --update")).exits(0);
        let sets = indexes(&project, "g");
        for (way, color) in ways.into_iter().zip(["#001", "#002", "#003", "#004", "#005"]) {
            project.write("s/town/port.json", scene(color));
            project.run(&format!("check {way} --golden g")).exits(1).says("pixels differ");
            project.run(&format!("check {way} --golden g --update")).exits(0);
            assert_eq!(indexes(&project, "g"), sets, "{first}, then {way}");
        }
    }
}

#[test]
fn a_new_scene_is_named_like_the_rest_of_its_suite() {
    let project = project_of(&["s/a.json"]);
    project.run("check s --golden g --update").exits(0);
    project.write("s/town/port.json", scene("#f00")).run("check s/town/port.json --golden g --update").exits(0);
    assert_eq!(indexes(&project, "g"), ["a", "town/port"]);
}

#[test]
fn two_scenes_never_share_goldens_even_if_their_text_is_equal() {
    let project = project_of(&["ui/main.json", "game/main.json", "game/MAIN.jsonc"]);
    project.run("check ui --golden g --update").exits(0);
    project.run("check game --golden g").exits(1).says("0 passed, 2 failed");
    project.run("check game --golden g --update").exits(0);
    project.write("game/main.json", scene("#0f0")).run("check game --golden g --update").exits(0);
    project.run("check ui game --golden g").exits(0).says("3 passed");
    assert_eq!(indexes(&project, "g").len(), 3);
}

#[test]
fn moved_folders_and_nested_sets_lose_nothing() {
    let project = project_of(&["ui/a.json", "game/b.json"]);
    for command in ["ui --golden g", "ui --golden g/ui --display spi-lcd", "game --golden g"] {
        project.run(&format!("check {command} --update --keep 1")).exits(0);
    }
    let before = project.names("g");
    project.run("check . --golden g --update").exits(0).says("2 passed");
    rename(&project, "g", "tests/g");
    project.write("tests/a.json", scene("#00f"));
    project.run("check tests --golden tests/g --update").exits(0).says("was left alone");
    project.run("check ui game --golden tests/g").exits(0);
    project.run("check ui --golden tests/g/ui --display spi-lcd").exits(0);
    project.run("check ui game --golden tests/g --update").exits(0);
    rename(&project, "game", "src/play");
    project.run("check . --golden tests/g --update").exits(0).says("3 passed");
    let after = project.names("tests/g");
    assert!(before.iter().all(|name| after.contains(name)), "{after:?}");
    assert_eq!(indexes(&project, "tests/g").len(), 4);
}

#[test]
fn a_renamed_subfolder_keeps_its_goldens_and_its_maps_stay_guarded() {
    let map = |color| format!(r#"<map width="1" height="1" tilewidth="2" tileheight="2" backgroundcolor="{color}"/>"#);
    let project = project_of(&["s/ui/a.json"]);
    project.write("s/ui/level.tmx", map("#ff0000")).run("check s --golden g --maps --update --keep 0").exits(0);
    let before = project.names("g");
    rename(&project, "s/ui", "s/menus");
    project.run("check s --golden g").exits(0).says("2 passed");
    project.run("check s --golden g --update").exits(0);
    assert_eq!(project.names("g"), before);
    project.write("s/menus/level.tmx", map("#00ff00")).run("check s --golden g").exits(1).says("4 pixels differ");
}

#[test]
fn moved_scenes_of_one_name_each_find_their_own_goldens() {
    let project = project_of(&["a/main.json"]);
    project.write("b/main.json", scene("#0f0")).run("check a b --golden g --update").exits(0);
    rename(&project, "a", "t/a");
    rename(&project, "b", "t/b");
    project.run("check t/b --golden g").exits(0);
    project.run("check t/a --golden g").exits(0);
}

#[test]
fn a_move_hides_neither_a_lost_scene_nor_one_that_a_search_would_miss() {
    for (from, to, check) in [("s", "levels", "check levels --golden g"), ("g", "t/g", "check s --golden t/g")] {
        let project = project_of(&["s/a.json", "s/b.json", "s/c.scene"]);
        project.run("check s s/c.scene --golden g --update").exits(0);
        fs::remove_file(project.write("s/c.scene", scene("#0f0")).path("s/b.json")).unwrap();
        rename(&project, from, to);
        project.run(check).exits(1).says("stale golden").says("pixels differ").says("1 passed, 2 failed");
        project.run(&format!("{check} --update")).exits(0).says("was left alone");
        assert_eq!(project.names(".").iter().filter(|name| name.contains("g/b/")).count(), 3);
    }
}

#[test]
fn shots_take_over_only_a_set_with_which_they_share_a_picture() {
    let project = Project::new();
    project.draw("lvgl/shots/home.png", "R").run("check --shots lvgl/shots --golden g --update").exits(0);
    rename(&project, "lvgl", "elsewhere");
    project.draw("pygame/shots/title.png", "G").run("check --shots pygame/shots --golden g --update").exits(0);
    project.run("check --shots elsewhere/shots --golden g").exits(0).says("takes over g/shots");
}

#[cfg(unix)]
#[test]
fn a_link_to_the_latest_shots_keeps_its_goldens() {
    let project = Project::new();
    project.draw("run1/a.png", "R").draw("run2/a.png", "G");
    std::os::unix::fs::symlink("run1", project.path("latest")).unwrap();
    project.run("check --shots latest --golden g --update").exits(0);
    fs::remove_file(project.path("latest")).unwrap();
    std::os::unix::fs::symlink("run2", project.path("latest")).unwrap();
    project.run("check --shots latest/ --golden g").exits(1).says("1 pixel differs");
}

#[test]
fn a_set_is_deleted_only_when_its_scene_is_gone_from_a_checked_path() {
    let project = project_of(&["ui/a.json", "game/b.json", "game/c.json"]);
    project.run("check ui game --golden g --update").exits(0);
    project.write("g/b/frame_0007.png", "mine");
    fs::remove_file(project.path("game/b.json")).unwrap();
    project.run("check ui game/c.json --golden g --update").exits(0);
    assert_eq!(project.names("g/b").len(), 4);
    project.run("check game --golden g --update").exits(0).says("removed: 3");
    assert_eq!(project.names("g/b"), ["frame_0007.png"]);
}

#[test]
fn files_that_no_index_lists_are_never_replaced() {
    for (name, content, complaint) in [
        ("golden.json", r#"{"my": "data"}"#, "is not an index of goldens"),
        ("golden.json", "my notes", "is not an index of goldens"),
        ("frame_0001.png", "my picture", "no index lists it"),
    ] {
        let project = project_of(&["a.json"]);
        let before = project.write(&format!("g/a/{name}"), content).files("g");
        project.run("check a.json --golden g --update").exits(2).says(complaint);
        assert!(project.files("g") == before, "{content}");
    }
}

#[test]
fn an_index_cannot_have_an_update_delete_outside_its_folder() {
    let project = Project::new();
    project.draw("shots/a.png", "R").draw("mine.png", "G").run("check --shots shots --golden g --update").exits(0);
    let index = fs::read_to_string(project.path("g/shots/golden.json")).unwrap();
    project.write("g/shots/golden.json", index.replace("a.png", "../../mine.png"));
    project.run("check --shots shots --golden g --update").exits(0);
    assert!(project.path("mine.png").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_keeps_its_goldens() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let project = project_of(&["s/a.json"]);
    let [first, second] =
        [b"caf\xe9.json", b"caf\xe8.json"].map(|name| project.path("s").join(OsStr::from_bytes(name)));
    fs::write(&first, scene("#0f0")).unwrap();
    fs::write(&second, scene("#00f")).unwrap();
    project.run("check s --golden g --update").exits(0);
    project.run("check s --golden g --update").exits(0);
    project.run("check s --golden g").exits(0).says("3 passed");
    fs::remove_file(first).unwrap();
    project.run("check s --golden g").exits(1).says(r"caf\xe9").says("2 passed, 1 failed");
}

/// A copy of what a release wrote.
fn stored_by(version: &str) -> Project {
    let project = Project::new();
    let fixture = repository().join("tests/fixtures").join(version);
    for file in walkdir::WalkDir::new(&fixture).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        project.write(file.path().strip_prefix(&fixture).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    project
}

#[test]
fn what_version_2_stored_passes_and_still_guards_every_frame() {
    let project = stored_by("version-2");
    for check in ["check scenes --golden golden", "check --shots shots --golden golden"] {
        project.run(check).exits(0).says("1 passed");
    }
    let scene = fs::read_to_string(project.path("scenes/run.json")).unwrap();
    project.write("scenes/run.json", scene.replace("[0, 1, 2]", "[0, 1, 3]"));
    project.run("check scenes --golden golden").exits(1).says("frame 2");
}

#[test]
fn what_version_1_stored_passes_and_is_carried_over() {
    let project = stored_by("version-1");
    let checks =
        ["scenes --golden golden", "scenes/town --golden golden", "scenes --golden golden/spi --display spi-lcd"];
    checks.iter().for_each(|check| _ = project.run(&format!("check {check}")).exits(0));
    project.run("check scenes --golden golden").says("guard only the pictures that they store");
    project.run("audit out --rects out/report.json").exits(0).says("missed   0");

    let pictures =
        || project.files("golden").into_iter().filter(|(name, _)| name.ends_with(".png")).collect::<Vec<_>>();
    let before = pictures();
    checks.iter().for_each(|check| _ = project.run(&format!("check {check} --update")).exits(0));
    checks.iter().for_each(|check| _ = project.run(&format!("check {check}")).exits(0));
    assert!(pictures() == before);
    let index = project.json("golden/run/golden.json");
    assert_eq!([&index["version"], &index["frames"]], [&json!(2), &json!([0, 2])]);
}

#[test]
fn every_level_of_a_project_is_guarded() {
    let world = |levels: &[(&str, &str)]| {
        let level = |(name, color): &(&str, &str)| json!({"identifier": name, "pxWid": 1, "pxHei": 1, "__bgColor": color, "layerInstances": []});
        json!({"jsonVersion": "1.5.3", "defs": {"layers": [], "tilesets": []}, "levels": levels.iter().map(level).collect::<Vec<_>>()}).to_string()
    };
    let project = project_of(&["s/a.json"]);
    project
        .write("s/world.ldtk", world(&[("Cave", "#ff0000"), ("Town", "#00ff00")]))
        .write("s/world/backups/old.ldtk", "{");
    project.run("check s --golden g --maps --update").exits(0);
    assert_eq!(indexes(&project, "g"), ["a", "world/Cave", "world/Town"]);
    assert_eq!(project.picture("g/world/Town/frame_0000.png")[(0, 0)].0, [0, 255, 0]);

    project.write("s/world.ldtk", world(&[("Town", "#0000ff"), ("Keep", "#ff0000")]));
    let outcome = project.run("check s --golden g").exits(1);
    outcome.says("FAIL world/Town").says("missing golden: g/world/Keep").says("stale golden: g/world/Cave");
    project.run("check s/world.ldtk --golden g --update").exits(0);
    let before = project.write("s/world.ldtk", "{").files("g");
    project.run("check s --golden g --update").exits(2).says("world.ldtk");
    assert_eq!(indexes(&project, "g"), ["a", "world/Keep", "world/Town"]);
    assert!(project.files("g") == before);
}

#[test]
fn the_tile_animations_of_a_map_are_guarded() {
    let project = Project::new();
    project.write(
        "s/pond.tmx",
        "<map width='1' height='1' tilewidth='1' tileheight='1'><tileset firstgid='1' tilewidth='1' tileheight='1'>
        <image source='tiles.png'/><tile id='0'><animation><frame tileid='0' duration='100'/>
        <frame tileid='1' duration='100'/></animation></tile></tileset>
        <layer width='1' height='1'><data encoding='csv'>1</data></layer></map>",
    );
    project.draw("s/tiles.png", "RG").run("check s --golden g --maps --update").exits(0);
    project.draw("s/tiles.png", "RB").run("check s --golden g").exits(1).says("frames 2 to 3");
}
