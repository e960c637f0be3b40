//! Checking tracks, and reading them at a frame.

use crate::{
    Result,
    geometry::round,
    input::{At, OpaqueColor},
    scene::format::{Ease, Key, Keys, Number, Repeat, Track},
};

/// A value that moves smoothly between keys.
pub(crate) trait Mix: Copy {
    fn mix(self, other: Self, share: f64) -> Self;
}

impl Mix for Number {
    fn mix(self, other: Self, share: f64) -> Self {
        Self(self.0 + (other.0 - self.0) * share)
    }
}

impl Mix for OpaqueColor {
    fn mix(self, other: Self, share: f64) -> Self {
        let channel = |channel: usize| {
            let [from, to] = [self, other].map(|color| f64::from(color.0[channel]));
            round(from + (to - from) * share) as u8
        };
        Self(std::array::from_fn(channel))
    }
}

impl Ease {
    fn share(self, t: f64) -> f64 {
        match self {
            Self::Step => 0.0,
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
            Self::InOut => t * t * (3.0 - 2.0 * t),
        }
    }
}

impl<T> Key<T> {
    fn frame(&self) -> i64 {
        self.0.0
    }
}

impl<T> Keys<T> {
    fn first(&self) -> i64 {
        self.keys[0].frame()
    }

    fn span(&self) -> i64 {
        self.keys[self.keys.len() - 1].frame() - self.first()
    }

    /// The frame at which the keys are read on `frame`, and the keys from the one in force there.
    fn seek(&self, frame: u32) -> (i64, &[Key<T>]) {
        let (since_first, span) = (i64::from(frame) - self.first(), self.span());
        let at = self.first()
            + match self.repeat {
                _ if since_first <= 0 || span == 0 => since_first,
                Repeat::Once => since_first,
                Repeat::Loop => since_first % self.period.map_or(span, |period| period.0),
                Repeat::Pingpong => span - (since_first % (2 * span) - span).abs(),
            };
        (at, &self.keys[self.keys.partition_point(|key| key.frame() <= at).saturating_sub(1)..])
    }

    fn check(&self, at: At) -> Result<()> {
        let keys = at.key("keys");
        keys.ensure(!self.keys.is_empty(), "a track needs at least one key")?;
        for (index, pair) in self.keys.windows(2).enumerate() {
            let (before, frame) = (pair[0].frame(), pair[1].frame());
            let cause = format_args!("keys must rise, but frame {frame} follows frame {before}");
            keys.index(index + 1).ensure(before < frame, cause)?;
        }
        let Some(period) = self.period else { return Ok(()) };
        let (at, span) = (at.key("period"), self.span());
        at.ensure(self.repeat == Repeat::Loop, "a period needs \"repeat\": \"loop\"")?;
        at.ensure(
            period.0 >= span,
            format_args!("the period must be at least {span}, the frames from the first key to the last"),
        )
    }
}

impl<T> Track<T> {
    /// Fails unless the track can be read on every frame.
    pub(crate) fn check(&self, at: At) -> Result<()> {
        match self {
            Self::Constant(_) => Ok(()),
            Self::List(values) => at.ensure(!values.is_empty(), "a track needs at least one value"),
            Self::Keyed(keys) => keys.check(at),
        }
    }

    /// Like [`check`](Self::check), for a track whose values hold from key to key.
    pub(crate) fn check_held(&self, at: At) -> Result<()>
    where
        T: PartialEq,
    {
        self.check(at)?;
        let Self::Keyed(track) = self else { return Ok(()) };
        let Keys { keys, ease, repeat, period } = &**track;
        let holds = "this track holds its value from key to key";
        at.key("ease").ensure(ease.is_none(), format_args!("{holds}, so it takes no ease"))?;
        if let Some(eased) = keys.iter().position(|key| key.2.is_some()) {
            return Err(at.key("keys").index(eased).index(2).error(format_args!("{holds}, so it takes no ease")));
        }
        at.key("repeat").ensure(*repeat != Repeat::Pingpong, format_args!("{holds}, so it cannot play backwards"))?;
        let hides_last = *repeat == Repeat::Loop && period.is_none() && keys[0].1 != keys[keys.len() - 1].1;
        let cause = format_args!("the loop would never show the last value; add a \"period\" above {}", track.span());
        at.key("repeat").ensure(!hides_last, cause)
    }

    /// The same track with each value converted. `convert` fails with a cause, and is given its place here.
    pub(crate) fn try_map<U>(self, at: At, mut convert: impl FnMut(T) -> Result<U, String>) -> Result<Track<U>> {
        Ok(match self {
            Self::Constant(value) => Track::Constant(convert(value).map_err(|cause| at.error(cause))?),
            Self::List(values) => {
                let mut converted = Vec::with_capacity(values.len());
                for (index, value) in values.into_iter().enumerate() {
                    converted.push(convert(value).map_err(|cause| at.index(index).error(cause))?);
                }
                Track::List(converted.into())
            }
            Self::Keyed(track) => {
                let Keys { keys, ease, repeat, period } = *track;
                let key = |(index, Key(frame, value, ease))| match convert(value) {
                    Ok(value) => Ok(Key(frame, value, ease)),
                    Err(cause) => Err(at.key("keys").index(index).index(1).error(cause)),
                };
                let keys = keys.into_iter().enumerate().map(key).collect::<Result<_>>()?;
                Track::Keyed(Box::new(Keys { keys, ease, repeat, period }))
            }
        })
    }

    /// The value in force on `frame`, for a sprite that was added on `from`.
    #[inline]
    pub(crate) fn held(&self, frame: u32, from: u32) -> &T {
        match self {
            Self::Constant(value) => value,
            Self::List(values) => &values[((frame - from) as usize).min(values.len() - 1)],
            Self::Keyed(track) => &track.seek(frame).1[0].1,
        }
    }

    /// The frame from which it never changes again, for a sprite that was added on `from`; or `u32::MAX`.
    pub(crate) fn rests_from(&self, from: u32) -> u32 {
        match self {
            Self::Constant(_) => from,
            Self::List(values) => from.saturating_add(values.len() as u32 - 1),
            Self::Keyed(track) if track.repeat == Repeat::Once => {
                (track.first() + track.span()).max(from.into()) as u32
            }
            Self::Keyed(_) => u32::MAX,
        }
    }

    /// How long ago the last key was passed, if the track has several and has reached the first.
    pub(crate) fn frames_since_key(&self, frame: u32) -> Option<u32> {
        let Self::Keyed(track) = self else { return None };
        let (at, keys) = track.seek(frame);
        u32::try_from(at - keys[0].frame()).ok().filter(|_| track.span() > 0)
    }

    /// The value on `frame`, part of the way from one key to the next.
    #[inline]
    pub(crate) fn mixed(&self, frame: u32, from: u32) -> T
    where
        T: Mix,
    {
        let Self::Keyed(track) = self else { return *self.held(frame, from) };
        match track.seek(frame) {
            (at, [key, next, ..]) if at > key.frame() => {
                let t = (at - key.frame()) as f64 / (next.frame() - key.frame()) as f64;
                key.1.mix(next.1, key.2.or(track.ease).unwrap_or(Ease::Linear).share(t))
            }
            (_, keys) => keys[0].1,
        }
    }
}

impl Track<Number> {
    /// The least and the greatest value that it can take.
    pub(crate) fn range(&self) -> [f64; 2] {
        let widen = |[least, greatest]: [f64; 2], value: &Number| [least.min(value.0), greatest.max(value.0)];
        match self {
            Self::Constant(value) => [value.0; 2],
            Self::List(values) => values.iter().fold([f64::MAX, f64::MIN], widen),
            Self::Keyed(track) => track.keys.iter().map(|key| &key.1).fold([f64::MAX, f64::MIN], widen),
        }
    }
}
