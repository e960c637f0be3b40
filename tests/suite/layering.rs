//! The source keeps to the order of folders in `docs/architecture.md`.

use crate::support::repository;
use std::fs;

#[test]
fn each_folder_uses_only_those_above_it() {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let order: Vec<&str> =
        page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0)).collect();
    for file in walkdir::WalkDir::new(repository().join("src")).min_depth(2).into_iter().flatten() {
        let Ok(source) = fs::read_to_string(file.path()) else { continue };
        let folder = file.path().iter().nth_back(file.depth() - 1).unwrap();
        let place =
            order.iter().position(|name| folder == *name).unwrap_or_else(|| panic!("{folder:?} is not on the page"));
        let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        // From `crate::` to the end of the statement, which covers nested imports.
        for path in code.split("crate::").skip(1).map(|rest| rest.split([';', '(']).next().unwrap()) {
            let mut modules = path.split([' ', '{', ',']).filter_map(|word| Some(word.split_once("::")?.0));
            let later = modules.find(|module| order[place + 1..].contains(module));
            assert_eq!(later, None, "{}", file.path().display());
        }
    }
}
