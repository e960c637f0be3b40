//! `ronin-render audit`

use crate::support::{Project, example_word};
use serde_json::json;

/// Three frames whose natural order is not their alphabetical one.
fn shots() -> Project {
    let project = Project::new();
    project.draw("shots/2.png", "R.../....").draw("shots/9.png", ".R../....").draw("shots/10.PNG", ".R../...G");
    project.write("shots/notes.txt", "");
    project
}

#[test]
fn missed_and_wasted_pixels_are_counted() {
    let project = shots();
    project.write("rects.jsonl", "{\"frame\": 1, \"rects\": [[-5, -5, 7, 9], [1, 0, 1, 1]], \"fps\": 60}\n\n{\"frame\": 2, \"rects\": [[0, 0, 3, 2]]}");
    let audit = project.run("audit shots --rects rects.jsonl --json").exits(1).json();
    let totals = json!({"changed": 3, "optimal_cost": 259, "missed": 1, "wasted": 9, "screen": 11, "cost": 395});
    assert_eq!((&audit["totals"], &audit["frames"][1]["missed_box"]), (&totals, &json!([3, 1, 1, 1])));
    project
        .run("audit shots --rects rects.jsonl")
        .exits(1)
        .says("frame 2 (10.PNG): 1 pixel changed outside every rect, in [3, 1, 1, 1]");

    project.write(
        "rects.jsonl",
        "{\"frame\": 10, \"rects\": [[3, 1, 1, 1]]}\n{\"frame\": 9, \"rects\": [[0, 0, 2.0, 1]]}",
    );
    assert_eq!(project.run("audit shots --rects rects.jsonl --json").exits(0).json()["totals"]["wasted"], 0);
}

#[test]
fn without_rects_it_gives_the_floor_and_a_plan() {
    let audit = shots().run("audit shots --json").exits(0).json();
    assert_eq!(
        (&audit["totals"], &audit["frames"][0]["plan"]),
        (&json!({"changed": 3, "optimal_cost": 259}), &json!([[0, 0, 2, 1]]))
    );
}

#[test]
fn our_own_reports_pass_and_agree() {
    for buffer in ["single", "double"] {
        let project = Project::new();
        project
            .run(&format!("{} --out out --frames 10..70 --buffer {buffer} --overlay", example_word("battle")))
            .exits(0);
        let (audit, report) =
            (project.run("audit out --rects out/report.json --json").exits(0).json(), project.json("out/report.json"));
        assert_eq!(audit["frames"].as_array().unwrap().len(), 59);
        for (audited, entry) in
            audit["frames"].as_array().unwrap().iter().zip(&report["frames"].as_array().unwrap()[1..])
        {
            assert_eq!(
                [&audited["frame"], &audited["changed"], &audited["cost"]],
                [&entry["frame"], &entry["pixels"]["changed"], &entry["cost"]]
            );
        }
    }
}

#[test]
fn bad_input_is_named() {
    let project = shots();
    for (rects, complaint) in [
        ("{\"frame\": 1, \"rects\": []}\n{\"frame\": 2, \"rects\": [[0, 0, -1, 1]]}", "rects.jsonl:2:"),
        ("{\"frame\": 7, \"rects\": []}", "is frame 7"),
        ("{\"frame\": 1}", "each line needs"),
        ("{\"frames\": [{\"frame\": 1}]}", "--report full"),
    ] {
        project.write("rects.jsonl", rects).run("audit shots --rects rects.jsonl").exits(2).says(complaint);
    }
    project.draw("shots/11.png", "R").run("audit shots").exits(2).says("11.png: is 1x1");
    project.run("audit .").exits(2).says("no PNG");
}
