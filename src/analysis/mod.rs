//! Judging runs: against goldens, against each other, and those of other engines.

pub mod audit;
pub mod check;
pub mod compare;
pub mod inspect;
mod timing;

pub use timing::Timing;
