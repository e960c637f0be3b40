//! `init`, `inspect`, `schema`, `completions` and the help.

mod inspecting;

use crate::support::{Project, repository};
use ronin_render::engine::strategy;
use serde_json::{Value, json};
use std::fs;

#[test]
fn init_prints_a_command_that_works_and_overwrites_nothing() {
    let project = Project::new();
    let next = project.run("init 'my game'").exits(0).stdout;
    project.run(next.lines().last().unwrap().trim().strip_prefix("ronin-render").unwrap()).exits(0);
    assert_eq!(project.names("my game/frames").len(), 17);

    project.write("art/ronin.png", "mine").run("init").exits(2).says("already exists");
    assert_eq!((project.names("art"), project.path("scene.json").exists()), (vec!["ronin.png".to_owned()], false));
}

#[test]
fn init_writes_a_kit_alone_and_keeps_one_that_is_there() {
    for (kit, name) in [("pygame", "ronin_capture.py"), ("lvgl", "ronin_capture.h")] {
        let project = Project::new();
        project.run(&format!("init --kit {kit} 'my tests'")).exits(0).says(name);
        assert_eq!(project.names("my tests"), [name]);
        let written = fs::read(project.path("my tests").join(name)).unwrap();
        assert_eq!(written, fs::read(repository().join("kits").join(name)).unwrap());

        project.write(name, "mine").run(&format!("init --kit {kit}")).exits(2).says("already exists");
        assert_eq!(fs::read_to_string(project.path(name)).unwrap(), "mine");
    }
    Project::new().run("init --kit godot").exits(2).says("pygame, lvgl");
}

#[test]
fn the_schema_names_every_strategy_and_describes_every_key() {
    let schema = Project::new().run("schema").exits(0).json();
    let allowed: Vec<Value> =
        strategy::all().iter().map(|strategy| strategy.name().into()).chain([Value::Null]).collect();
    assert_eq!(schema["$defs"]["EngineSpec"]["properties"]["strategy"]["enum"], json!(allowed));
    let objects = schema["$defs"]
        .as_object()
        .unwrap()
        .values()
        .chain([&schema])
        .filter_map(|object| object["properties"].as_object());
    objects.flatten().for_each(|(key, property)| assert!(property["description"].is_string(), "{key}"));
}

#[test]
fn a_mistyped_command_is_suggested_unless_it_is_a_file() {
    let project = Project::new();
    for (words, meant) in [("chek scenes --golden g", "check"), ("Comapre a.json", "compare"), ("int", "init")] {
        project.run(words).exits(2).says(&format!("did you mean {meant:?}?"));
    }
    project.run("render scene.json --out out").exits(2).says("needs no command");
    project.run("scene --out out").exits(2).says("cannot be read");
    project.write("chek", r#"{"size": [1, 1], "frames": 1}"#).run("chek --out out").exits(0);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::new().run(&format!("completions {shell}")).exits(0).says("strategy").says("golden");
    }
}

#[test]
fn help_is_as_recorded() {
    let help = ["", "check", "compare", "audit", "inspect"]
        .map(|command| Project::new().run(&format!("{command} -h")).exits(0).stdout);
    insta::assert_snapshot!(help.join("\n").replace(".exe", ""));
}
