use serde::{Serialize, Serializer};
use std::{fmt, str::FromStr, time::Duration};

/// When a frame is dropped. The first frame never is, nor one that follows a dropped frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deadline {
    /// When it would blit more pixels than this. Every run drops the same frames.
    Pixels(u64),
    /// When it takes longer than this, from asking the sources to presenting. Runs differ, and need an offscreen buffer.
    Time(Duration),
}

impl FromStr for Deadline {
    type Err = String;

    /// Reads `5000` or `8ms`.
    fn from_str(text: &str) -> Result<Self, String> {
        let time = |millis: &str| Duration::try_from_secs_f64(millis.trim().parse::<f64>().ok()? / 1e3).ok();
        match text.strip_suffix("ms") {
            Some(millis) => time(millis).map(Self::Time),
            None => text.parse().ok().map(Self::Pixels),
        }
        .ok_or_else(|| format!("{text:?} is not a deadline; give pixels, like 5000, or a time, like 8ms"))
    }
}

impl fmt::Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pixels(pixels) => write!(f, "{pixels}"),
            Self::Time(time) => write!(f, "{}ms", time.as_nanos() as f64 / 1e6),
        }
    }
}

impl Serialize for Deadline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Pixels(pixels) => serializer.serialize_u64(*pixels),
            Self::Time(_) => serializer.collect_str(self),
        }
    }
}
