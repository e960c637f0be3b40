//! `ronin-render audit`

use super::{
    Verdict,
    flags::{DisplayFlags, Threads},
    terminal::{self, counted, grouped},
};
use crate::{
    Result,
    analysis::{
        Timing,
        audit::{Audit, AuditCounts, OddRects, Waste, audit},
    },
    capture::Capture,
    codec::PngEffort,
    output::is_standard_output,
    pipeline::Stop,
    render::OVERLAY_FOLDER,
    text::{legible, legible_path},
    view,
};
use std::path::PathBuf;

/// The rows that are printed of frames with missed pixels, and of places that waste pixels.
const PRINTED: usize = 10;

/// Judge another engine from its frames and the rects that it sent
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ronin-render audit shots/                          missed pixels, and who wastes the most
  ronin-render audit shots/ --html audit.html        the same in a player, with a heat map
  ronin-render audit out/ --rects out/report.json    with rects from another file")]
pub struct Args {
    /// A folder of pictures, with its rects.jsonl, invalidated.jsonl and capture.json if it has them
    #[arg(value_name = "CAPTURE")]
    capture: PathBuf,
    /// In place of its rects.jsonl: a report, or JSON Lines of {"frame": n, "rects": [[x, y, w, h], ...]}
    #[arg(long, value_name = "FILE")]
    rects: Option<PathBuf>,
    /// Write one page that plays the frames, and shows their rects, waste and missed pixels
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the frames with their rects marked into this folder [default: CAPTURE/overlay]
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    overlay: Option<Option<PathBuf>>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    display: DisplayFlags,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args, stop: Stop) -> Result<Verdict> {
    let options = args.threads.limit(stop);
    let mut capture = match &args.rects {
        Some(rects) => Capture::open_with_rects(&args.capture, rects)?,
        None => Capture::open(&args.capture)?,
    };
    args.display.apply(&mut capture.display)?;
    let audit = audit(&capture, &options, |render| {
        if args.json {
            render.reserve_standard_output()?;
        }
        if let Some(folder) = &args.overlay {
            let folder = folder.clone().unwrap_or(args.capture.join(OVERLAY_FOLDER));
            view::add_overlay(render, &folder, PngEffort::Fast)?;
        }
        args.html.iter().try_for_each(|page| view::add_player(render, page, &legible_path(&args.capture)))
    })?;
    if args.json {
        terminal::print(serde_json::to_string(&audit).expect("an audit is plain data"))?;
    } else if args.html.as_deref().is_some_and(is_standard_output) {
        terminal::note(describe(&audit));
    } else {
        terminal::print(describe(&audit))?;
    }
    Ok(Verdict::of(audit.passed()))
}

fn describe(audit: &Audit) -> String {
    let warnings = warnings(audit).into_iter().chain(audit.over_budget.iter().map(ToString::to_string)).collect();
    let paragraphs = [[totals(audit), misses(audit)].concat(), times(audit), waste_table(&audit.waste), warnings];
    let paragraphs: Vec<String> =
        paragraphs.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n")).collect();
    paragraphs.join("\n\n")
}

fn totals(audit: &Audit) -> Vec<String> {
    let AuditCounts { changed, optimal_cost, sent, .. } = audit.totals;
    let frames = counted(audit.frames.len() as u64, "frame");
    let planned = counted(audit.frames.iter().map(|frame| frame.plan.len() as u64).sum::<u64>(), "rect");
    let mut lines = vec![
        format!("{frames} of {} after the first; a rect costs {}", audit.size, audit.display.rect_cost),
        format!("changed  {}: the floor", counted(changed, "pixel")),
        format!("optimal  would cost {} in {planned}; --json lists them", grouped(optimal_cost)),
    ];
    if let Some(sent) = sent {
        let rects = counted(audit.rects, "rect");
        lines.push(format!("sent     cost {} for {} in {rects}", grouped(sent.cost), counted(sent.screen, "pixel")));
        let idle = counted(audit.idle_rects, "rect");
        lines.push(format!("wasted   {}; {idle} changed nothing", counted(sent.wasted, "pixel")));
        lines.push(format!("missed   {}", counted(sent.missed, "pixel")));
    }
    lines
}

fn times(audit: &Audit) -> Vec<String> {
    let timings = [("as sent", &audit.timing), ("optimal", &audit.optimal_timing)];
    timings.into_iter().filter_map(|(name, timing)| Some(format!("{name}  {}", time(timing.as_ref()?)))).collect()
}

fn time(timing: &Timing) -> String {
    let Timing { mean_ms, worst_ms, worst_frame, fps, .. } = timing;
    let mut parts = vec![format!("{mean_ms:.2} ms a frame on the bus, and {worst_ms:.2} on frame {worst_frame}")];
    parts.extend(timing.bus_fps.map(|fps| format!("that allows {fps:.1} fps")));
    parts.push(match timing.late_frames.as_slice() {
        [] => format!("no frame is late for {fps} fps"),
        late => {
            let named: Vec<String> = late.iter().take(PRINTED).map(u64::to_string).collect();
            let more = if late.len() > PRINTED { ", ..." } else { "" };
            format!("{} late for {fps} fps: {}{more}", counted(late.len() as u64, "frame"), named.join(", "))
        }
    });
    parts.join("; ")
}

fn misses(audit: &Audit) -> Vec<String> {
    let mut misses = audit.frames.iter().filter_map(|frame| {
        let missed = counted(frame.counts.sent?.missed, "pixel");
        let place = frame.missed_box?;
        Some(format!(
            "  frame {} ({}): {missed} changed outside every rect, in {place:?}",
            frame.frame,
            legible(&frame.file)
        ))
    });
    let mut lines: Vec<String> = misses.by_ref().take(PRINTED).collect();
    let more = misses.count() as u64;
    lines.extend((more > 0).then(|| format!("  and {}", counted(more, "more frame"))));
    lines
}

fn waste_table(places: &[Waste]) -> Vec<String> {
    if places.is_empty() {
        return Vec::new();
    }
    let row = |waste: &Waste| {
        let mut row = vec![waste.label.as_ref().map_or("-".into(), legible), format!("{:?}", waste.place)];
        row.extend([waste.wasted, waste.pixels, waste.rects, waste.idle_rects].map(grouped));
        row
    };
    let headings = ["who", "where", "wasted", "of pixels", "rects", "changed nothing"];
    let more = places.len().saturating_sub(PRINTED) as u64;
    let mut lines = vec![terminal::table(&headings, places.iter().take(PRINTED).map(row))];
    lines.extend((more > 0).then(|| format!("and {}; --json lists them", counted(more, "more place"))));
    lines.extend(places.iter().take(PRINTED).filter_map(needless));
    lines
}

/// Points out a place that seldom changes when it is redrawn, which is the easiest waste to be rid of.
fn needless(Waste { label, place, rects, idle_rects, .. }: &Waste) -> Option<String> {
    let who = label.as_ref().map_or("Whatever is".into(), legible);
    let is_needless = *idle_rects > 1 && 4 * idle_rects >= 3 * rects;
    is_needless.then(|| {
        format!(
            "{who} at {place:?} is redrawn without need: {} of its {} changed nothing.",
            grouped(*idle_rects),
            counted(*rects, "rect")
        )
    })
}

fn warnings(audit: &Audit) -> Vec<String> {
    let those = |OddRects { count, frame, rect, .. }| {
        format!("{}, the first {rect:?} on frame {frame}", counted(count, "rect"))
    };
    let shape = &audit.shape;
    let overhang = shape.overhanging.map(|odd| format!("Overhanging the view, and cut to it: {}.", those(odd)));
    let corners = "They look like x1, y1, x2, y2, but a rect is x, y, width, height.";
    let misaligned = shape
        .misaligned
        .map(|odd| format!("Breaking the display's alignment, and priced as if grown to it: {}.", those(odd)));
    overhang.into_iter().chain(shape.look_like_corners.then(|| corners.into())).chain(misaligned).collect()
}
