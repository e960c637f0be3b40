//! `ronin-render audit`

use super::{
    Verdict,
    flags::{DisplayFlags, Threads},
    terminal::{self, counted, grouped},
};
use ronin_render::{
    Result,
    analysis::audit::{Audit, AuditCounts, audit},
    engine::DisplayModel,
    pipeline::Stop,
};
use std::path::PathBuf;

/// Frames with missed pixels that are printed.
const PRINTED: usize = 10;

/// Judge another engine from its frames and the rects that it claimed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ronin-render audit shots/ --rects rects.jsonl    missed and wasted pixels
  ronin-render audit shots/ --json                 the floor, and a plan for each frame")]
pub struct Args {
    /// A folder of PNGs, taken in natural order
    #[arg(value_name = "FRAMES_DIR")]
    frames: PathBuf,
    /// A report, or JSON Lines of {"frame": n, "rects": [[x, y, w, h], ...]}
    #[arg(long, value_name = "FILE")]
    rects: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    display: DisplayFlags,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args, stop: Stop) -> Result<Verdict> {
    let (options, mut display) = (args.threads.limit(stop), DisplayModel::default());
    args.display.apply(&mut display)?;
    let audit = audit(&args.frames, args.rects.as_deref(), &display, &options.stop)?;
    terminal::print(if args.json {
        serde_json::to_string(&audit).expect("an audit is plain data")
    } else {
        describe(&audit)
    })?;
    Ok(Verdict::of(audit.totals.claimed.is_none_or(|claimed| claimed.missed == 0)))
}

fn describe(audit: &Audit) -> String {
    let AuditCounts { changed, optimal_cost, claimed } = audit.totals;
    let planned: usize = audit.frames.iter().map(|frame| frame.plan.len()).sum();
    let mut lines = vec![
        format!(
            "{} of {} after the first; a rect costs {}",
            counted(audit.frames.len() as u64, "frame"),
            audit.size,
            audit.display.rect_cost
        ),
        format!("changed  {}: the floor", counted(changed, "pixel")),
        format!(
            "optimal  would cost {} in {}; --json lists them",
            grouped(optimal_cost),
            counted(planned as u64, "rect")
        ),
    ];
    if let Some(claimed) = claimed {
        lines.push(format!("claimed  cost {} for {}", grouped(claimed.cost), counted(claimed.screen, "pixel")));
        lines.push(format!("wasted   {}", counted(claimed.wasted, "pixel")));
        lines.push(format!("missed   {}", counted(claimed.missed, "pixel")));
    }
    let mut faults = audit.frames.iter().filter_map(|frame| {
        let (missed, place) = (counted(frame.counts.claimed?.missed, "pixel"), frame.missed_box?);
        Some(format!(
            "  frame {} ({}): {missed} changed outside every rect, in {place:?}",
            frame.frame,
            frame.file.escape_debug()
        ))
    });
    lines.extend(faults.by_ref().take(PRINTED));
    lines.extend(
        Some(faults.count() as u64)
            .filter(|&more| more > 0)
            .map(|more| format!("  and {}", counted(more, "more frame"))),
    );
    lines.join("\n")
}
