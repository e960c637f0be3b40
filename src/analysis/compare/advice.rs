//! Picks the changes that would save most. Each is measured alone, so their savings do not add up.

use super::{Setup, Standing};
use crate::analysis::timing::to_thousandths;
use serde::Serialize;
use std::{cmp::Reverse, num::NonZeroU32};

/// How many changes are named.
const MOST: usize = 3;
/// A change that saves less of the cost than this is not worth making.
const LEAST_PERCENT: f64 = 1.0;
/// The strategies that compare pixels, and so need a copy of the screen.
const COMPARING: [&str; 2] = ["trim", "optimal"];

/// One change, and what it would save over the frames after the first.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// What to do, in words.
    pub change: String,
    /// The cost that it saves.
    pub saves: u64,
    /// That, as a share of today's cost.
    pub percent: f64,
    /// The mean milliseconds that it saves on a frame, if the display has a bus speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms_per_frame: Option<f64>,
}

/// A change in words, and the cost that it saves.
pub(super) type Saving = (String, u64);

/// The best strategy, the best that compares no pixels, and the best buffer.
pub(super) fn for_scene(standings: &[Standing], own_setup: &Setup) -> Vec<Advice> {
    let Some(today) = standings.iter().find(|standing| standing.setup == *own_setup) else { return Vec::new() };
    let is_own = |setup: &Setup| setup.strategy == own_setup.strategy;
    let best = |is_wanted: &dyn Fn(&Setup) -> bool, remark: &str| {
        cheapest(standings, today, is_wanted).map(|(setup, saves)| (format!("use {setup}{remark}"), saves))
    };
    let savings = [
        best(&|setup| !is_own(setup) && !compares_pixels(setup), ""),
        best(&|setup| !is_own(setup) && compares_pixels(setup), ", which needs a copy of the screen"),
        best(&is_own, ""),
    ];
    ranked(savings.into_iter().flatten(), today)
}

/// The `others` that a replay found, trimming, and the best rule. `optimal` is a yardstick that no driver has.
pub(super) fn for_capture(standings: &[Standing], today: &Standing, others: Vec<Saving>) -> Vec<Advice> {
    let with_buffer = |words: &str, setup: &Setup| match setup.buffer_rows {
        Some(rows) if setup.buffer_rows != today.setup.buffer_rows => format!("{words}, and {}", use_buffer(rows)),
        _ => words.to_owned(),
    };
    let trim = cheapest(standings, today, &|setup| setup.strategy == "trim").map(|(setup, saves)| {
        (with_buffer("trim each flush to the pixels that changed, with a copy of the screen", setup), saves)
    });
    // With another buffer, the engine's own rule would only repeat the advice on buffers.
    let is_other_rule = |setup: &Setup| !compares_pixels(setup) && setup.buffer_rows == today.setup.buffer_rows;
    let rule = cheapest(standings, today, &is_other_rule)
        .map(|(setup, saves)| (format!("join the invalidated rects as {} does", setup.strategy), saves));
    ranked(others.into_iter().chain(trim).chain(rule), today)
}

pub(super) fn use_buffer(rows: NonZeroU32) -> String {
    format!("use a buffer of {rows} row{}", if rows.get() == 1 { "" } else { "s" })
}

fn compares_pixels(setup: &Setup) -> bool {
    COMPARING.contains(&setup.strategy.as_str())
}

/// A setup that is cheap because it drops more frames does not count.
fn cheapest<'a>(
    standings: &'a [Standing],
    today: &Standing,
    is_wanted: &dyn Fn(&Setup) -> bool,
) -> Option<(&'a Setup, u64)> {
    let is_fair = |standing: &&Standing| standing.sums.updates.dropped <= today.sums.updates.dropped;
    let candidates = standings.iter().filter(is_fair).filter(|standing| is_wanted(&standing.setup));
    let best = candidates.min_by_key(|standing| standing.cost())?;
    Some((&best.setup, today.cost().checked_sub(best.cost())?))
}

fn ranked(savings: impl Iterator<Item = Saving>, today: &Standing) -> Vec<Advice> {
    let advice = |(change, saves): Saving| {
        let share = saves as f64 / today.cost().max(1) as f64;
        let ms_per_frame = today.timing.as_ref().map(|timing| to_thousandths(timing.mean_ms * share));
        Advice { change, saves, percent: to_thousandths(share * 100.0), ms_per_frame }
    };
    let mut advice: Vec<Advice> = savings.map(advice).filter(|advice| advice.percent >= LEAST_PERCENT).collect();
    advice.sort_by_key(|advice| Reverse(advice.saves));
    advice.truncate(MOST);
    advice
}
