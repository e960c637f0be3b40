//! A check's result for the test tab of a CI service.

use super::text::{legible, legible_lines};
use crate::analysis::check::{CheckResult, SceneResult};
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};
use std::{io, time::Duration};

const SUITE: &str = "ronin-render check";

type Xml = Writer<Vec<u8>>;

/// A check's result as JUnit XML, with a test case for each scene.
pub fn junit(result: &CheckResult) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    write_suites(&mut xml, result).expect("memory takes any text");
    String::from_utf8(xml.into_inner()).expect("only text was written") + "\n"
}

fn write_suites(xml: &mut Xml, result: &CheckResult) -> io::Result<()> {
    let count = |test: fn(&SceneResult) -> bool| result.scenes.iter().filter(|scene| test(scene)).count().to_string();
    let tests = count(|_| true);
    let failures = count(|scene| !scene.passed() && !scene.is_broken());
    let errors = count(SceneResult::is_broken);
    let time = seconds(result.scenes.iter().map(|scene| scene.time).sum());
    let totals = [("name", SUITE), ("tests", &tests), ("failures", &failures), ("errors", &errors), ("time", &time)];

    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        xml.create_element("testsuite").with_attributes(totals).write_inner_content(|xml| {
            result.scenes.iter().try_for_each(|scene| write_case(xml, scene, result.accept.as_deref()))
        })?;
        Ok(())
    })?;
    Ok(())
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

fn write_case(xml: &mut Xml, scene: &SceneResult, accept: Option<&str>) -> io::Result<()> {
    let name = legible(&scene.name);
    let time = seconds(scene.time);
    let case =
        xml.create_element("testcase").with_attributes([("name", &*name), ("classname", SUITE), ("time", &time)]);
    if scene.passed() && scene.notices.is_empty() {
        return case.write_empty().map(drop);
    }
    case.write_inner_content(|xml| {
        // Most readers show only one failure for each case, so it holds them all.
        let failures: Vec<_> = scene.groups().into_iter().flat_map(|group| group.failures).collect();
        if let Some(first) = failures.first() {
            let mut lines: Vec<String> = failures.iter().map(legible_lines).collect();
            let accept = accept.filter(|_| scene.can_be_accepted());
            lines.extend(accept.map(|command| format!("\nTo accept these changes:\n  {}", legible(command))));
            xml.create_element(if scene.is_broken() { "error" } else { "failure" })
                .with_attributes([("message", &*legible(first)), ("type", "check")])
                .write_text_content(BytesText::new(&lines.join("\n")))?;
        }
        if !scene.notices.is_empty() {
            let notices = legible_lines(scene.notices.join("\n"));
            xml.create_element("system-out").write_text_content(BytesText::new(&notices))?;
        }
        Ok(())
    })
    .map(drop)
}
