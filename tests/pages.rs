//! The pages and JUnit XML, as far as they can be judged without a browser. `tests/browser` does the rest.

use ronin_render::{
    Error,
    analysis::check::{Check, CheckResult, Finding, SceneResult},
    codec::PngEffort,
    engine::{Buffering, strategy},
    pipeline::Deadline,
    render::{Render, RunOptions},
    report::Detail,
    scene::Scene,
    view,
};
use roxmltree::{Document, Node};
use serde_json::{Value, json};
use std::{fs, num::NonZeroUsize, path::Path};
use tempfile::tempdir;

const HOSTILE: &str = "</script><img src=x onerror=alert(1)><!-- ]]> \"'& \u{2028}浪人";

fn player(scene: &Scene, options: &RunOptions, title: &str) -> String {
    let folder = tempdir().unwrap();
    let page = folder.path().join("page.html");
    let mut render = Render::new(scene, options).unwrap();
    view::add_player(&mut render, &page, title).unwrap();
    render.run().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "the page has no side files");
    fs::read_to_string(page).unwrap()
}

/// Writes a scene of one square, `size` pixels wide.
fn write_square(path: &Path, id: &str, size: u32, budget: Value) {
    let scene = json!({
        "size": [16, 16], "frames": 2, "budget": budget,
        "sheets": {"square": {"color": "#fff", "size": [size, size]}},
        "sprites": [{"id": id, "sheet": "square"}],
    });
    fs::write(path, scene.to_string()).unwrap();
}

/// A check of three scenes: one that grew, one over its budget, and one that passes.
fn mixed_result() -> CheckResult {
    let folder = tempdir().unwrap();
    let scenes = folder.path().join("scenes");
    fs::create_dir(&scenes).unwrap();
    write_square(&scenes.join("grown.json"), HOSTILE, 2, json!({}));
    write_square(&scenes.join("lavish.json"), "square", 2, json!({"frame": {"drawn": 1}}));
    write_square(&scenes.join("steady.json"), "square", 2, json!({}));
    let mut check = Check::new(&scenes, folder.path().join("golden"));
    check.update = true;
    check.run().unwrap();
    check.update = false;
    check.pictures = true;

    write_square(&scenes.join("grown.json"), HOSTILE, 3, json!({}));
    let mut result = check.run().unwrap();
    result.accept = Some("accept <it>".into());
    result
}

/// A result in which every piece of text is `text`.
fn result_full_of(text: &str) -> CheckResult {
    let mut result = CheckResult::default();
    result.accept = Some(text.into());
    let mut scene = SceneResult::default();
    scene.name = text.into();
    scene.scene = text.into();
    scene.failures.push(Finding::Stale { file: text.into() });
    scene.notices.push(text.into());
    result.scenes.push(scene);
    result
}

fn elements<'a>(parent: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    parent.descendants().filter(|node| node.has_tag_name(name)).collect()
}

#[test]
fn the_player_has_the_same_bytes_at_any_thread_count() {
    let mut scene = Scene::load("scenes/battle.json").unwrap();
    let engines = [
        (Buffering::Double, "ronin", None),
        (Buffering::Single, "merge", None),
        (Buffering::Triple, "optimal", None),
        (Buffering::Triple, "ronin", Some("150000".parse::<Deadline>().unwrap())),
    ];
    for (buffering, name, deadline) in engines {
        scene.settings.buffering = buffering;
        scene.settings.strategy = strategy::named(name).unwrap();
        scene.deadline = deadline;
        let [one, many] = [1, 5].map(|threads| {
            player(&scene, &RunOptions { threads: NonZeroUsize::new(threads), ..RunOptions::default() }, "")
        });
        assert!(one == many, "{buffering:?} {name}");
    }
}

#[test]
fn the_player_holds_just_the_frames_asked_for_and_starts_with_a_whole_one() {
    let scene = Scene::load("scenes/hello.json").unwrap();
    let page = player(&scene, &RunOptions { frames: Some(5..8), ..RunOptions::default() }, "");
    let frames = page.lines().filter(|line| line.contains(r#"class="frame""#));
    assert_eq!(frames.map(|frame| frame.contains("data-whole")).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn the_player_is_smaller_than_the_frames_of_a_scene_that_is_mostly_still() {
    let (scene, folder) = (Scene::load("scenes/battle.json").unwrap(), tempdir().unwrap());
    let mut render = Render::new(&scene, &RunOptions::default()).unwrap();
    render.add_folder(folder.path(), PngEffort::Fast, Detail::Summary).unwrap();
    render.run().unwrap();
    let files: u64 = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!((player(&scene, &RunOptions::default(), "").len() as u64) < files);
}

#[test]
fn the_player_does_not_replace_its_scene() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("scene.json");
    write_square(&path, "square", 2, json!({}));
    let scene = Scene::load(&path).unwrap();
    let mut render = Render::new(&scene, &RunOptions::default()).unwrap();
    assert!(matches!(view::add_player(&mut render, &path, ""), Err(Error::Usage(_))));
}

#[test]
fn no_name_becomes_markup() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("scene.json");
    write_square(&path, HOSTILE, 2, json!({}));
    let player = player(&Scene::load(&path).unwrap(), &RunOptions::default(), HOSTILE);
    for page in
        [player, view::check_page(&mixed_result()).unwrap(), view::check_page(&result_full_of(HOSTILE)).unwrap()]
    {
        assert!(page.contains("onerror=alert(1)") && page.contains("浪人"));
        assert!(!page.contains("<img src=x") && !page.contains("<!--"));
    }
}

#[test]
fn the_check_page_has_three_pictures_for_each_failing_frame() {
    let page = view::check_page(&mixed_result()).unwrap();
    assert_eq!(page.matches("data:image/png;base64,").count(), 2 * 3);
    for text in ["1 passed, 2 failed", "5 pixels differ", "blitted rose from", "over budget", "Notice: "] {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn junit_has_a_case_for_each_scene_and_offers_to_accept_only_where_that_helps() {
    let result = mixed_result();
    let xml = view::junit(&result);
    let document = Document::parse(&xml).unwrap();
    let suite = elements(document.root(), "testsuite")[0];
    assert_eq!([suite.attribute("tests"), suite.attribute("failures")], [Some("3"), Some("2")]);

    let cases = elements(suite, "testcase");
    let names: Vec<_> = cases.iter().filter_map(|case| case.attribute("name")).collect();
    assert_eq!(names, ["grown", "lavish", "steady"]);
    let [grown, lavish] = [0, 1].map(|case| elements(cases[case], "failure")[0].text().unwrap());
    assert!(result.scenes[0].failures.iter().all(|failure| grown.contains(&failure.to_string())));
    assert!(grown.ends_with("accept <it>"));
    assert_eq!(lavish, result.scenes[1].failures[0].to_string());
    assert!(!cases[2].has_children());
}

#[test]
fn junit_keeps_markup_as_text_and_spells_out_control_characters() {
    let controls = ("\0\u{1b}\t\r\u{85}\u{ffff}.", r"\u{0}\u{1b}\t\r\u{85}\u{ffff}.");
    for (name, shown) in [(HOSTILE, HOSTILE), controls] {
        let xml = view::junit(&result_full_of(name));
        let document = Document::parse(&xml).unwrap();
        let [case, failure, notices] =
            ["testcase", "failure", "system-out"].map(|name| elements(document.root(), name)[0]);
        assert_eq!([case.attribute("name"), notices.text()], [Some(shown); 2]);
        assert_eq!(failure.attribute("message").unwrap(), format!("stale golden: {shown}"));
        assert_eq!(failure.text().unwrap().matches(shown).count(), 2);
    }
}
