//! Checks that a track can be read on every frame, and points at the value that is wrong.

use crate::{
    Result,
    input::{At, Cause, Locate, limits},
    scene::{
        Keys, Repeat, Track,
        format::{TrackSpec, Writable},
        track::Mix,
    },
};

/// A track of numbers, or the constant zero.
pub(super) fn or_zero(track: Option<TrackSpec<f64>>, at: At) -> Result<Track<f64>> {
    let track = track.map_or(Track::ZERO, |track| track.0);
    check(&track, at).map(|()| track)
}

/// Checks a track of plain values.
pub(super) fn check<T: Mix + Writable>(track: &Track<T>, at: At) -> Result<()> {
    if T::HOLDS { check_held(track, at) } else { check_form(track, at) }?;
    each_value(track, at, |value| {
        Cause::unless(value.is_in_range(), format_args!("expected a number from -{0} to {0}", limits::COORDINATE))
    })
}

pub(super) fn check_form<T>(track: &Track<T>, at: At) -> Result<()> {
    match track {
        Track::Constant(_) => Ok(()),
        Track::List(values) => at.ensure(!values.is_empty(), "a track needs at least one value"),
        Track::Keyed(keys) => check_keys(keys, at),
    }
}

fn check_keys<T>(track: &Keys<T>, at: At) -> Result<()> {
    let keys = at.key("keys");
    keys.ensure(!track.keys.is_empty(), "a track needs at least one key")?;
    for (index, pair) in track.keys.windows(2).enumerate() {
        let [before, frame] = [pair[0].frame, pair[1].frame];
        let cause = format_args!("keys must rise, but frame {frame} follows frame {before}");
        keys.index(index + 1).ensure(before < frame, cause)?;
    }
    let Some(period) = track.period else { return Ok(()) };
    let at = at.key("period");
    at.ensure(track.repeat == Repeat::Loop, "a period needs \"repeat\": \"loop\"")?;
    at.ensure(
        i64::from(period) >= track.span(),
        format_args!("the period must be at least {}, the frames from the first key to the last", track.span()),
    )
}

/// Checks a track whose values hold from key to key.
pub(super) fn check_held<T: PartialEq>(track: &Track<T>, at: At) -> Result<()> {
    check_form(track, at)?;
    let Track::Keyed(track) = track else { return Ok(()) };
    let Keys { keys, ease, repeat, period } = &**track;
    let holds = "this track holds its value from key to key";
    at.key("ease").ensure(ease.is_none(), format_args!("{holds}, so it takes no ease"))?;
    if let Some(eased) = keys.iter().position(|key| key.ease.is_some()) {
        return Err(at.key("keys").index(eased).index(2).error(format_args!("{holds}, so it takes no ease")));
    }
    at.key("repeat").ensure(*repeat != Repeat::Pingpong, format_args!("{holds}, so it cannot play backwards"))?;
    let hides_last = *repeat == Repeat::Loop && period.is_none() && keys[0].value != keys[keys.len() - 1].value;
    let cause = format_args!("the loop would never show the last value; add a \"period\" above {}", track.span());
    at.key("repeat").ensure(!hides_last, cause)
}

/// Runs `check` on each value that the track gives.
pub(super) fn each_value<T>(track: &Track<T>, at: At, mut check: impl FnMut(&T) -> Result<(), Cause>) -> Result<()> {
    let Some((index, cause)) = track.values().enumerate().find_map(|(index, value)| Some((index, check(value).err()?)))
    else {
        return Ok(());
    };
    Err(match track {
        Track::Constant(_) => at.error(cause),
        Track::List(_) => at.index(index).error(cause),
        Track::Keyed(_) => at.key("keys").index(index).index(1).error(cause),
    })
}

/// Checks a track of names, which hold, and looks each one up.
pub(super) fn look_up<T: PartialEq, U>(
    track: Track<T>,
    at: At,
    find: impl Fn(&T) -> Result<U, Cause>,
) -> Result<Track<U>> {
    if let Track::Constant(name) = &track {
        return find(name).map(Track::Constant).at(at);
    }
    check_held(&track, at)?;
    let mut found = Vec::new();
    each_value(&track, at, |name| find(name).map(|value| found.push(value)))?;
    let mut found = found.into_iter();
    Ok(track.map(|_| found.next().expect("there is one for each value")))
}
