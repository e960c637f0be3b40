//! Values that change with the frame.
//!
//! A track is read at any frame directly, with no state, so frames can be painted in any order. Loading has checked
//! that it has at least one value and that its keys rise.

use crate::{geometry::round, raster::Blend};

/// A value that may change with the frame. A plain value, a `Vec` and [`Keys`] each convert into one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Track<T> {
    /// The same on every frame.
    Constant(T),
    /// A value for each frame, from its sprite's first. The last holds.
    List(Box<[T]>),
    /// Values at some frames of the scene.
    Keyed(Box<Keys<T>>),
}

/// Values at rising frames of the scene, and how a track moves between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Keys<T> {
    pub(crate) keys: Vec<Keyframe<T>>,
    pub(crate) ease: Option<Ease>,
    pub(crate) repeat: Repeat,
    /// The frames in a round of a loop, if not those from the first key to the last.
    pub(crate) period: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Keyframe<T> {
    pub frame: i32,
    pub value: T,
    /// From this key to the next.
    pub ease: Option<Ease>,
}

/// How a value moves from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ease {
    /// Hold, then jump.
    Step,
    /// At an even pace.
    Linear,
    /// Speeding up.
    In,
    /// Slowing down.
    Out,
    /// Speeding up, then slowing down.
    InOut,
}

/// What follows a track's last key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeat {
    /// The last value holds.
    Once,
    /// Start again from the first key.
    Loop,
    /// Run back and forth between the first key and the last.
    Pingpong,
}

/// A value that a track can give between two keys.
pub(crate) trait Mix: Copy + PartialEq {
    /// Whether it keeps the first key's value all the way.
    const HOLDS: bool = false;

    fn mix(self, other: Self, share: f64) -> Self;
}

impl Mix for f64 {
    fn mix(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }
}

/// A colour, channel by channel.
impl<const CHANNELS: usize> Mix for [u8; CHANNELS] {
    fn mix(self, other: Self, share: f64) -> Self {
        std::array::from_fn(|channel| round(f64::from(self[channel]).mix(other[channel].into(), share)) as u8)
    }
}

impl Mix for Blend {
    const HOLDS: bool = true;

    fn mix(self, _: Self, _: f64) -> Self {
        self
    }
}

impl Mix for bool {
    const HOLDS: bool = true;

    fn mix(self, _: Self, _: f64) -> Self {
        self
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

impl<T> Keys<T> {
    /// Each key is a frame and a value. The track moves at an even pace between them and rests on the last.
    pub fn new(keys: impl IntoIterator<Item = (i32, T)>) -> Self {
        let keys = keys.into_iter().map(|(frame, value)| Keyframe { frame, value, ease: None }).collect();
        Self { keys, ease: None, repeat: Repeat::Once, period: None }
    }

    /// Sets how it moves between keys.
    #[must_use]
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease: Some(ease), ..self }
    }

    /// Sets what follows the last key.
    #[must_use]
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// Makes it a loop of this many frames.
    #[must_use]
    pub fn period(self, frames: u32) -> Self {
        Self { repeat: Repeat::Loop, period: Some(frames), ..self }
    }

    fn first_frame(&self) -> i64 {
        self.keys[0].frame.into()
    }

    /// The frames from the first key to the last.
    pub(crate) fn span(&self) -> i64 {
        i64::from(self.keys[self.keys.len() - 1].frame) - self.first_frame()
    }

    /// The keys from the one in force on `frame`, and how long ago that was passed: below zero before the first.
    #[inline(never)]
    fn seek(&self, frame: u32) -> (&[Keyframe<T>], i64) {
        let since_first = i64::from(frame) - self.first_frame();
        let span = self.span();
        let play_head = self.first_frame()
            + match self.repeat {
                _ if since_first <= 0 || span == 0 => since_first,
                Repeat::Once => since_first,
                Repeat::Loop => since_first % self.period.map_or(span, i64::from),
                Repeat::Pingpong => span - (since_first % (2 * span) - span).abs(),
            };
        let passed = self.keys.partition_point(|key| i64::from(key.frame) <= play_head);
        let keys = &self.keys[passed.saturating_sub(1)..];
        (keys, play_head - i64::from(keys[0].frame))
    }

    fn mixed(&self, frame: u32) -> T
    where
        T: Mix,
    {
        match self.seek(frame) {
            ([key, next, ..], since_key @ 1..) => {
                let t = since_key as f64 / (f64::from(next.frame) - f64::from(key.frame));
                key.value.mix(next.value, key.ease.or(self.ease).unwrap_or(Ease::Linear).share(t))
            }
            (keys, _) => keys[0].value,
        }
    }
}

impl<T> Track<T> {
    /// The value in force on `frame`, for a sprite that was added on `from`.
    #[inline(always)]
    pub(crate) fn held(&self, frame: u32, from: u32) -> &T {
        match self {
            Self::Constant(value) => value,
            Self::List(values) => &values[((frame - from) as usize).min(values.len() - 1)],
            Self::Keyed(track) => &track.seek(frame).0[0].value,
        }
    }

    /// The value on `frame`, part of the way from one key to the next.
    #[inline(always)]
    pub(crate) fn mixed(&self, frame: u32, from: u32) -> T
    where
        T: Mix,
    {
        match self {
            Self::Keyed(keys) => keys.mixed(frame),
            _ => *self.held(frame, from),
        }
    }

    /// The values that were given. Any other that it takes lies between two of them.
    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        let (plain, keys): (&[T], &[Keyframe<T>]) = match self {
            Self::Constant(value) => (std::slice::from_ref(value), &[]),
            Self::List(values) => (values, &[]),
            Self::Keyed(track) => (&[], &track.keys),
        };
        plain.iter().chain(keys.iter().map(|key| &key.value))
    }

    /// The same track with each value converted, in the order of [`values`](Self::values).
    pub(crate) fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Track<U> {
        match self {
            Self::Constant(value) => Track::Constant(convert(value)),
            Self::List(values) => Track::List(values.into_iter().map(convert).collect()),
            Self::Keyed(track) => {
                let Keys { keys, ease, repeat, period } = *track;
                let key = |Keyframe { frame, value, ease }| Keyframe { frame, value: convert(value), ease };
                Keys { keys: keys.into_iter().map(key).collect(), ease, repeat, period }.into()
            }
        }
    }

    /// The frame from which it never changes again, for a sprite that was added on `from`; or `u32::MAX`.
    pub(crate) fn rests_from(&self, from: u32) -> u32 {
        match self {
            Self::Constant(_) => from,
            Self::List(values) => from.saturating_add(values.len() as u32 - 1),
            Self::Keyed(track) if track.repeat == Repeat::Once => {
                (track.first_frame() + track.span()).max(from.into()) as u32
            }
            Self::Keyed(_) => u32::MAX,
        }
    }

    /// How long ago the last key was passed, if the track has several and has reached the first.
    pub(crate) fn frames_since_key(&self, frame: u32) -> Option<u32> {
        let Self::Keyed(track) = self else { return None };
        u32::try_from(track.seek(frame).1).ok().filter(|_| track.span() > 0)
    }
}

impl Track<f64> {
    pub(crate) const ZERO: Self = Self::Constant(0.0);

    /// The least and the greatest value that it can take.
    pub(crate) fn range(&self) -> [f64; 2] {
        self.values().fold([f64::MAX, f64::MIN], |[least, greatest], &value| [least.min(value), greatest.max(value)])
    }
}

impl<T> From<T> for Track<T> {
    fn from(value: T) -> Self {
        Self::Constant(value)
    }
}

impl<T> From<Vec<T>> for Track<T> {
    fn from(values: Vec<T>) -> Self {
        Self::List(values.into())
    }
}

impl<T> From<Keys<T>> for Track<T> {
    fn from(keys: Keys<T>) -> Self {
        Self::Keyed(Box::new(keys))
    }
}
