//! Checks for use in a `#[test]`.

use super::{
    Check, Pictures,
    difference::{across_sizes, locate},
    pictures::{is_saved_picture, png_of},
};
use crate::{
    Result,
    capture::Shot,
    input::{Locate, check_size, is_lfs_pointer},
    output::{self, OutputFile, Scratch},
    text::legible_path,
};
use image::{GenericImageView, Pixel, Primitive, RgbaImage};
use std::{env, path::Path, sync::Arc};

/// Set this to anything but `0`, `no`, `false` or nothing, and the assertions accept what they are given.
const UPDATE_VARIABLE: &str = "RONIN_UPDATE";

fn is_updating() -> bool {
    env::var(UPDATE_VARIABLE).is_ok_and(|value| !["", "0", "no", "false"].contains(&&*value.to_lowercase()))
}

/// Panics with every failure unless a scene, or each in a folder, matches its goldens exactly.
///
/// With `RONIN_UPDATE=1` in the environment, it updates them instead.
#[track_caller]
pub fn assert_goldens(scenes: impl AsRef<Path>, golden: impl AsRef<Path>) {
    assert_passes(Check::new(scenes.as_ref(), golden.as_ref()));
}

/// The same for a folder of pictures or a [capture](crate::capture).
#[track_caller]
pub fn assert_shots(shots: impl AsRef<Path>, golden: impl AsRef<Path>) {
    assert_passes(Check::of_shots(shots.as_ref(), golden.as_ref()));
}

#[track_caller]
fn assert_passes(check: Check) {
    // Tests that share a golden folder run side by side.
    match (Check { update: is_updating(), waits_its_turn: true, ..check }).run() {
        Ok(result) if result.passed() => {}
        Ok(result) if result.can_be_accepted() => panic!("{result}\nTo accept this, run with {UPDATE_VARIABLE}=1."),
        Ok(result) => panic!("{result}"),
        Err(error) => panic!("{error}"),
    }
}

/// Panics unless `picture` has exactly the pixels of the PNG at `golden`, at 8 bits a channel.
///
/// A failure leaves `NAME.expected.png`, `NAME.actual.png` and `NAME.diff.png` beside the golden, until the test next
/// passes. With `RONIN_UPDATE=1` in the environment, it writes the golden instead.
///
/// ```no_run
/// let title = image::RgbImage::new(320, 240);
/// ronin_render::assert_picture(&title, "golden/title.png");
/// ```
#[track_caller]
pub fn assert_picture(picture: &impl GenericImageView, golden: impl AsRef<Path>) {
    match hold(rgba_of(picture), golden.as_ref()) {
        Ok(None) => {}
        Ok(Some(failure)) => {
            panic!("{}: {failure}\nTo accept this, run with {UPDATE_VARIABLE}=1.", legible_path(golden))
        }
        Err(error) => panic!("{error}"),
    }
}

fn rgba_of(picture: &impl GenericImageView) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        picture.get_pixel(x, y).to_rgba().0.map(to_byte).into()
    })
}

/// A channel of any type as a byte.
fn to_byte<Channel: Primitive>(value: Channel) -> u8 {
    let [value, most] = [value, Channel::DEFAULT_MAX_VALUE].map(|number| number.to_f64().unwrap_or(0.0));
    (value / most * 255.0).round() as u8
}

/// How the picture fails, if it does.
fn hold(picture: RgbaImage, golden: &Path) -> Result<Option<String>> {
    check_size([picture.width(), picture.height()].into()).at(golden)?;
    let actual = Shot::from(image::DynamicImage::from(picture));
    let stem = golden.with_extension("");
    let mut earlier = Pictures::paths(&stem).into_iter().filter(|path| is_saved_picture(path));
    earlier.try_for_each(|path| output::remove(&path))?;

    let expected = match Shot::load(golden) {
        Ok(expected) => Some(expected),
        Err(_) if !golden.exists() || is_updating() && !is_lfs_pointer(golden) => None,
        Err(error) => return Err(error),
    };
    let (words, mask) = match &expected {
        None => ("there is no such golden".to_owned(), None),
        Some(expected) if expected.size() != actual.size() => {
            let words = format!("the picture is {}, but the golden is {}", actual.size(), expected.size());
            (words, Some(across_sizes(expected, &actual)))
        }
        Some(expected) => match locate(expected, &actual, 0, &[]) {
            Some((difference, mask)) => (difference.to_string(), Some(mask)),
            None => return Ok(None),
        },
    };
    if is_updating() {
        return OutputFile::create(golden)?.finish_with(&png_of(&actual)).map(|()| None);
    }
    if let Some((expected, mask)) = expected.zip(mask) {
        let spool = Arc::new(Scratch::within(&env::temp_dir()));
        Pictures::new(&stem, &expected, &actual, &mask, &spool)?.save_in(Path::new(""))?;
    }
    Ok(Some(words))
}
