use super::{
    content::FileContent,
    parent,
    stream::{self, Identity},
};
use crate::{Error, Result, text::legible_path};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    ffi::{OsStr, OsString},
    fs,
    path::{Component, Path, PathBuf},
};

type NameTest = Box<dyn Fn(&str) -> bool + Send + Sync>;

#[derive(Clone, Copy)]
enum Role {
    Input,
    Output,
}

/// The files of one run, gathered before any is written, so that no output lands on an input or another output.
#[derive(Default)]
pub(crate) struct Claims {
    /// By [`resolved`] path.
    folders: FxHashMap<PathBuf, Folder>,
    streams: FxHashSet<Identity>,
}

/// What is claimed in one folder.
#[derive(Default)]
struct Folder {
    names: FxHashMap<OsString, Role>,
    /// For names that are too many to list.
    tests: Vec<(NameTest, Role)>,
}

impl Folder {
    fn role_of(&self, name: &OsStr) -> Option<Role> {
        let tested = || self.tests.iter().find(|(test, _)| name.to_str().is_some_and(test)).map(|&(_, role)| role);
        self.names.get(name).copied().or_else(tested)
    }
}

impl Claims {
    pub fn new<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let mut claims = Self::default();
        for input in inputs.into_iter().collect::<FxHashSet<_>>() {
            // An input that is a link is lost with either the link or its target.
            let link = resolved(parent(input)).join(input.file_name().unwrap_or_default());
            for real in [link, resolved(input)] {
                let (folder, name) = claims.place_of(&real);
                folder.names.insert(name.to_owned(), Role::Input);
            }
        }
        claims
    }

    /// Claims a path that the user gave for a page or other text. It may be a stream that nothing else is written
    /// to, but not a scene, a map or a picture.
    pub fn claim_file(&mut self, path: &Path) -> Result<()> {
        self.claim_given(path, &[FileContent::Replaceable])
    }

    /// The same for a picture, which may take the place of one that an earlier run left.
    pub fn claim_picture(&mut self, path: &Path) -> Result<()> {
        self.claim_given(path, &[FileContent::Replaceable, FileContent::OutputPicture])
    }

    fn claim_given(&mut self, path: &Path, replaceable: &[FileContent]) -> Result<()> {
        if stream::is_stream(path) {
            let Some(identity) = stream::identity_at(path) else { return Ok(()) };
            self.claim_stream(identity, path)?;
            return self.claim_own_file(path);
        }
        self.claim_own_file(path)?;
        let held = match FileContent::of(path) {
            content if replaceable.contains(&content) => return Ok(()),
            FileContent::Picture | FileContent::OutputPicture => "a picture",
            _ => "a scene, map or other data",
        };
        let advice = "if a flag lacks its file name, add one; otherwise delete the file first";
        Err(Error::Usage(format!("{} holds {held} and would be overwritten; {advice}", legible_path(path))))
    }

    /// Claims a name of our own choosing, whatever is there now.
    pub fn claim_own_file(&mut self, path: &Path) -> Result<()> {
        let real = resolved(path);
        let (folder, name) = self.place_of(&real);
        if let Some(role) = folder.role_of(name) {
            return Err(clash(path, role));
        }
        folder.names.insert(name.to_owned(), Role::Output);
        Ok(())
    }

    /// For an output that is printed, such as raw frames or JSON.
    pub fn claim_standard_output(&mut self) -> Result<()> {
        stream::standard_output().map_or(Ok(()), |identity| self.claim_stream(identity, "standard output".as_ref()))
    }

    fn claim_stream(&mut self, identity: Identity, path: &Path) -> Result<()> {
        if self.streams.insert(identity) {
            return Ok(());
        }
        Err(Error::Usage(format!("two outputs would be mixed in {}; send one of them to a file", legible_path(path))))
    }

    /// Claims the names in `folder` that pass `test`.
    pub fn claim_names(&mut self, folder: &Path, test: impl Fn(&str) -> bool + Send + Sync + 'static) -> Result<()> {
        let claimed = self.folders.entry(resolved(folder)).or_default();
        if let Some((name, &role)) = claimed.names.iter().find(|(name, _)| name.to_str().is_some_and(&test)) {
            return Err(clash(&folder.join(name), role));
        }
        claimed.tests.push((Box::new(test), Role::Output));
        Ok(())
    }

    /// Whether the run reads or writes the file at `path` by name.
    pub fn holds_file(&self, path: &Path) -> bool {
        let claimed = self.folders.get(&resolved(parent(path)));
        claimed.is_some_and(|claimed| claimed.names.contains_key(path.file_name().unwrap_or_default()))
    }

    /// A test for the names in `folder` that the run neither reads nor writes.
    pub fn unclaimed_in<'a>(&'a self, folder: &Path) -> impl Fn(&str) -> bool + use<'a> {
        let claimed = self.folders.get(&resolved(folder));
        move |name| claimed.is_none_or(|claimed| claimed.role_of(name.as_ref()).is_none())
    }

    fn place_of<'a>(&mut self, real: &'a Path) -> (&mut Folder, &'a OsStr) {
        (self.folders.entry(parent(real).to_owned()).or_default(), real.file_name().unwrap_or_default())
    }
}

fn clash(path: &Path, role: Role) -> Error {
    let role = match role {
        Role::Input => "an input of this run",
        Role::Output => "named for two outputs",
    };
    Error::Usage(format!("{} is {role} and would be overwritten; write somewhere else", legible_path(path)))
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
