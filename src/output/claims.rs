use super::parent;
use crate::{Error, Result};
use std::{
    fs,
    path::{Component, Path, PathBuf},
};

type NameTest = Box<dyn Fn(&str) -> bool + Send + Sync>;

/// The files of one run, gathered before any is written, so that no output lands on an input or another output.
pub(crate) struct Claims {
    /// Each with whether it is an input.
    files: Vec<(PathBuf, bool)>,
    /// Each with a test for the names in it that count, and whether those are inputs.
    folders: Vec<(PathBuf, NameTest, bool)>,
}

impl Claims {
    pub fn new<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        // An input that is a link is lost with either the link or its target.
        let both = |path: &PathBuf| [resolved(parent(path)).join(path.file_name().unwrap_or_default()), resolved(path)];
        Self { files: inputs.into_iter().flat_map(both).map(|path| (path, true)).collect(), folders: Vec::new() }
    }

    pub fn claim_file(&mut self, path: &Path) -> Result<()> {
        let real = resolved(path);
        if let Some(&(_, is_input)) = self.files.iter().find(|(known, _)| *known == real) {
            return Err(clash(path, is_input));
        }
        if let Some(&(.., is_input)) = self.folders.iter().find(|(folder, test, _)| is_among(&real, folder, test)) {
            return Err(clash(path, is_input));
        }
        self.files.push((real, false));
        Ok(())
    }

    /// Claims the names in `folder` that pass `test`.
    pub fn claim_names(&mut self, folder: &Path, test: impl Fn(&str) -> bool + Send + Sync + 'static) -> Result<()> {
        let (real, test) = (resolved(folder), Box::new(test) as NameTest);
        if let Some((file, is_input)) = self.files.iter().find(|(file, _)| is_among(file, &real, &test)) {
            return Err(clash(&folder.join(file.file_name().unwrap_or_default()), *is_input));
        }
        self.folders.push((real, test, false));
        Ok(())
    }

    /// Counts the names in `folder` that pass `test` as inputs.
    pub fn protect_names(&mut self, folder: &Path, test: fn(&str) -> bool) {
        self.folders.push((resolved(folder), Box::new(test), true));
    }

    /// Whether the run reads or writes this file by name.
    pub fn holds(&self, folder: &Path, name: &str) -> bool {
        let real = resolved(folder).join(name);
        self.files.iter().any(|(known, _)| *known == real)
    }
}

fn is_among(file: &Path, folder: &Path, test: &NameTest) -> bool {
    file.parent() == Some(folder) && file.file_name().and_then(|name| name.to_str()).is_some_and(test)
}

fn clash(path: &Path, is_input: bool) -> Error {
    let role = if is_input { "an input of this run" } else { "named for two outputs" };
    Error::Usage(format!("{} is {role} and would be overwritten; write somewhere else", path.display()))
}

/// The one name of a file or folder that may not exist yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    match (fs::canonicalize(path), path.components().next_back()) {
        (Ok(real), _) => real,
        (_, Some(Component::Normal(name))) => {
            let joined = resolved(parent(path)).join(name);
            fs::canonicalize(&joined).unwrap_or(joined)
        }
        // Once the missing folder has been made, this leads back out of it.
        (_, Some(Component::ParentDir)) => parent(&resolved(parent(path))).to_owned(),
        _ => path.to_owned(),
    }
}
