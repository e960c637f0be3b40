//! Help with a file that is not where it was said to be. The look-alike is only named, never used.

use crate::Error;
use std::{
    ffi::OsStr,
    path::{Component, Path, PathBuf},
};

/// If `error` is about a file that does not exist, has it name one that differs only in capitals, or else one of the
/// same name beside the file at `asker`.
pub(crate) fn with_look_alike(mut error: Error, asker: &Path) -> Error {
    if let Error::Input(fault) = &mut error
        && fault.place.is_none()
        && !fault.file.exists()
    {
        let hint = match (in_any_case(&fault.file), fault.file.file_name()) {
            (Some(found), _) => Some(format!("{} differs only in capitals", found.display())),
            (None, Some(name)) => in_any_case(&asker.with_file_name(name))
                .map(|found| format!("{} lies beside {}", found.display(), asker.display())),
            (None, None) => None,
        };
        if let Some(hint) = hint {
            fault.cause = format!("cannot be read: there is no such file, but {hint}");
        }
    }
    error
}

/// The file that `path` would name on a system that ignores case.
fn in_any_case(path: &Path) -> Option<PathBuf> {
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let mut found = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) if !found.join(name).exists() => {
                let names = Path::new(".").join(&found).read_dir().ok()?.flatten().map(|entry| entry.file_name());
                found.push(names.filter(|other| folded(other) == folded(name)).min()?);
            }
            _ => found.push(component),
        }
    }
    found.is_file().then_some(found)
}
