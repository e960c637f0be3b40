//! The pictures of a folder, in the order in which people number them.

use crate::{Result, input::Locate};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

const EXTENSIONS: [&str; 6] = ["png", "bmp", "gif", "jpg", "jpeg", "webp"];

/// Whether the name of a file says that it is a picture.
pub(crate) fn is_picture(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Those that are not hidden, with `2.png` before `10.png`.
pub(super) fn pictures_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.context("cannot be read as a folder").at(folder)?;
    let files = entries.iter().filter(|entry| !entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut pictures: Vec<PathBuf> = files.map(fs::DirEntry::path).collect();
    pictures.retain(|path| is_picture(path) && !name_of(path).starts_with(b"."));
    pictures.sort_by_cached_key(|path| (natural_key(name_of(path)), path.clone()));
    Ok(pictures)
}

/// The last number in a picture's name.
pub(super) fn number_in(picture: &Path) -> Option<u64> {
    let digits = digits_and_others(name_of(picture)).rfind(|part| part[0].is_ascii_digit())?;
    str::from_utf8(digits).ok()?.parse().ok()
}

fn name_of(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

fn digits_and_others(name: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
}

/// Of two numbers, the one with more digits is larger.
fn natural_key(name: &[u8]) -> Vec<(usize, Vec<u8>)> {
    let key = |part: &[u8]| {
        let significant: Vec<u8> = part.iter().copied().skip_while(|&byte| byte == b'0').collect();
        (if part[0].is_ascii_digit() { significant.len() } else { usize::MAX }, significant)
    };
    digits_and_others(name).map(key).collect()
}
