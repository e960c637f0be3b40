//! Plugged-in painters, deadlines by the clock, and stopping.

use crate::{
    random_scene::Dice,
    support::{Project, Recorder, Shot, example, letters, record},
};
use ronin_render::{
    Error, Result,
    engine::{Buffering, Stamp},
    geometry::{Point, Size},
    pipeline::{Deadline, Frame, Moment, Sink, Source, Worker},
    raster::{Cell, Placement, Transform},
    render::{Render, RunOptions},
    scene::Scene,
};
use serde_json::json;
use std::{
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

/// Shows a cell at the origin.
struct Badge<'art>(&'art Cell);

impl<'art> Source<'art> for Badge<'art> {
    fn paint(&self, moment: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        let placed = Placement::new(self.0, Point::default(), &Transform::IDENTITY, moment.view);
        stamps.extend(placed.map(|placed| Stamp::new(0, 9, placed)));
        Ok(())
    }
}

/// Calls a function in the lane, and then in order; and as a source, for each frame.
struct Hook<'a>(&'a (dyn Fn(usize, u32) -> Result<()> + Sync));

const IN_SOURCE: usize = 0;
const IN_FILTER: usize = 1;
const IN_WORKER: usize = 2;
const IN_ORDER: usize = 3;

impl<'a> Source<'a> for Hook<'a> {
    fn paint(&self, moment: Moment, _stamps: &mut Vec<Stamp<'a>>) -> Result<()> {
        self.0(IN_SOURCE, moment.frame)
    }
}

impl<'a> Sink<'a> for Hook<'a> {
    type Part = ();

    fn worker(&self) -> Worker<'a, ()> {
        let hook = self.0;
        Box::new(move |frame: &Frame| hook(IN_WORKER, frame.number))
    }

    fn receive(&mut self, frame: u32, (): ()) -> Result<()> {
        self.0(IN_ORDER, frame)
    }
}

fn blinker(frames: u32) -> Scene {
    let dot = json!({"dot": {"color": "#f00", "size": [1, 1]}});
    let sprites = json!([{"sheet": "dot", "x": {"keys": [[0, 1], [1, 2]], "repeat": "pingpong"}}]);
    Project::with_scene(&json!({"size": [3, 1], "frames": frames, "sheets": dot, "sprites": sprites})).scene()
}

fn threads(count: usize) -> RunOptions {
    RunOptions { threads: count.try_into().ok(), ..RunOptions::default() }
}

#[test]
fn painters_that_join_late_start_on_the_current_frame() {
    let scene = blinker(1000);
    let badge = Cell::solid(Size::new(1, 1), [0, 0, 255, 255]);
    let mut early = Recorder::default();
    let mut late = Recorder::default();
    let started = OnceLock::new();
    {
        let mut render = Render::new(&scene, &threads(2)).unwrap();
        let joiner = render.joiner();
        let late = &mut late;
        let badge = &badge;
        let started = &started;
        render.add_sink(&mut early);
        render.add_sink(Once(Some(Box::new(move || {
            let blacken = |_: Moment, stamps: &mut Vec<Stamp>| {
                stamps[0].placement.set_tint([0; 3]);
                Ok(())
            };
            started.set([joiner.source(Badge(badge)), joiner.filter(blacken), joiner.sink(late)]).unwrap();
        }))));
        render.run().unwrap();
    }
    let [start, ..] = *started.get().unwrap();
    assert!((1..1000).contains(&start) && *started.get().unwrap() == [start; 3]);
    for shot in &early.0 {
        let expected = if shot.number >= start { "B.." } else { [".R.", "..R"][shot.number as usize % 2] };
        assert_eq!(letters(&shot.picture), expected, "frame {}", shot.number);
    }
    assert!(late.0 == early.0[start as usize..]);
    assert_eq!(late.0[0].draw[1].0, "#0");
}

/// Does something when the first frame comes out.
struct Once<'a>(Option<Box<dyn FnOnce() + Send + 'a>>);

impl<'a> Sink<'a> for Once<'a> {
    type Part = ();

    fn worker(&self) -> Worker<'a, ()> {
        Box::new(|_| Ok(()))
    }

    fn receive(&mut self, _frame: u32, (): ()) -> Result<()> {
        self.0.take().into_iter().for_each(|action| action());
        Ok(())
    }
}

#[test]
fn a_late_shard_paints_only_what_it_must() {
    let mut scene = blinker(1_000_000);
    for (buffering, expected) in
        [(Buffering::Double, &[899_999, 900_000][..]), (Buffering::Triple, &[899_998, 899_999, 900_000])]
    {
        scene.settings.buffering = buffering;
        let asked = Mutex::new(Vec::new());
        let note = |_, frame| {
            asked.lock().unwrap().push(frame);
            Ok(())
        };
        let mut render = Render::new(&scene, &RunOptions { frames: Some(900_000..900_001), ..threads(2) }).unwrap();
        render.joiner().source(Hook(&note));
        render.run().unwrap();
        assert_eq!(*asked.lock().unwrap(), expected);
    }
}

#[test]
fn a_clock_cancels_frames_but_never_tears_one() {
    let mut scene = Scene::load(example("battle")).unwrap();
    let truth = record(&scene);
    for buffering in [Buffering::Double, Buffering::Triple] {
        scene.settings.buffering = buffering;
        // With no time at all every other frame is cancelled, whatever the machine.
        scene.deadline = Some(Deadline::Time(Duration::ZERO));
        for (frame, shot) in record(&scene).iter().enumerate() {
            assert_eq!(shot.dropped, frame % 2 == 1);
            assert!(shot.picture == truth[frame - frame % 2].picture, "frame {frame}");
        }
    }
}

#[test]
fn under_delays_cancellations_and_failures_every_run_ends_with_the_right_frames() {
    let mut scene = Scene::load(example("layers")).unwrap();
    let truth = record(&scene);
    for seed in 0..150 {
        let mut dice = Dice(seed);
        scene.settings.buffering = if dice.one_in(2) { Buffering::Double } else { Buffering::Triple };
        scene.deadline = dice.one_in(3).then(|| Deadline::Time(Duration::from_micros(dice.below(400) as u64)));
        let options = threads(1 + dice.below(7) as usize);
        let trouble = (dice.below(4) as usize, dice.below(16) as u32);
        let ending = ["finishes", "fails", "panics", "is stopped"][dice.below(4) as usize];
        let dice = Mutex::new(dice);
        let struck = OnceLock::new();
        let meddle = |stage, frame| {
            let delay = dice.lock().unwrap().below(900) - 600;
            thread::sleep(Duration::from_micros(delay.max(0) as u64));
            match ending {
                _ if (stage, frame) != trouble || ending == "finishes" || struck.set(()).is_err() => {}
                "fails" => return Err(Error::Painter("on purpose".into())),
                // This unwinds without printing.
                "panics" => std::panic::resume_unwind(Box::new("on purpose")),
                _ => options.stop.request(),
            }
            Ok(())
        };
        let mut recorder = Recorder::default();
        let mut render = Render::new(&scene, &options).unwrap();
        let joiner = render.joiner();
        joiner.source(Hook(&meddle));
        joiner.filter(|moment: Moment, _: &mut Vec<Stamp>| meddle(IN_FILTER, moment.frame));
        joiner.sink(Hook(&meddle));
        joiner.sink(&mut recorder);
        drop(joiner);
        match (ending, render.run()) {
            ("finishes", Ok(_)) => assert_eq!(recorder.0.len(), truth.len()),
            ("fails" | "panics", Err(Error::Painter(cause))) => {
                assert!(cause.to_string().contains("on purpose"))
            }
            ("is stopped", Err(Error::Interrupted)) => {}
            ("is stopped", Ok(_)) if struck.get().is_some() => {
                assert_eq!((trouble, recorder.0.len()), ((IN_ORDER, 15), truth.len()))
            }
            // The clock may drop a frame before a source or filter has been asked.
            (_, Ok(_)) if struck.get().is_none() => assert!(recorder.0[trouble.1 as usize].dropped),
            (_, outcome) => panic!("seed {seed} {ending}, but gave {outcome:?}"),
        }
        for (frame, shot) in recorder.0.iter().enumerate() {
            assert!(shot.picture == truth[frame - usize::from(shot.dropped)].picture, "seed {seed}, frame {frame}");
        }
    }
}

#[test]
fn painters_may_use_the_thread_pool_themselves() {
    let scene = blinker(3000);
    let busy = |_, _| {
        rayon::yield_now();
        Ok(())
    };
    let mut render = Render::new(&scene, &threads(3)).unwrap();
    render.add_sink(Hook(&busy));
    assert_eq!(render.run().unwrap().sums.updates.pixels.changed, 2 * 2999);
}

/// Long enough that no ordinary frame of these tests misses it.
const AMPLE: Duration = Duration::from_millis(400);

/// Waits for `condition`, and fails rather than hang.
fn wait_for(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

/// A source that adds nothing.
struct Asked<F>(F);

impl<'a, F: Fn(Moment) + Send + Sync> Source<'a> for Asked<F> {
    fn paint(&self, moment: Moment, _stamps: &mut Vec<Stamp<'a>>) -> Result<()> {
        self.0(moment);
        Ok(())
    }
}

fn pictures(recorder: &Recorder) -> Vec<String> {
    recorder.0.iter().map(|shot| letters(&shot.picture)).collect()
}

#[test]
fn a_slow_source_or_filter_learns_that_the_clock_has_dropped_its_frame() {
    let mut scene = blinker(6);
    scene.deadline = Some(Deadline::Time(AMPLE));
    let mut recorder = Recorder::default();
    let mut render = Render::new(&scene, &threads(1)).unwrap();
    render.joiner().source(Asked(|moment: Moment| wait_for(|| moment.frame != 1 || moment.is_cancelled())));
    render.joiner().filter(|moment: Moment, stamps: &mut Vec<Stamp>| {
        if moment.frame != 4 {
            return Ok(());
        }
        stamps.clear();
        wait_for(|| moment.is_cancelled());
        Err(Error::Interrupted)
    });
    render.add_sink(&mut recorder);
    assert_eq!(render.run().unwrap().metrics.dropped, 2);
    assert_eq!(pictures(&recorder), [".R.", ".R.", ".R.", "..R", "..R", "..R"]);
}

#[test]
fn a_source_that_ignores_the_clock_is_left_behind() {
    let mut scene = blinker(4);
    scene.deadline = Some(Deadline::Time(AMPLE));
    let lane = OnceLock::new();
    let is_stuck = AtomicBool::new(false);
    let last_painted = AtomicU32::new(0);
    // Of two such sources, the one that the lane does not take stays in frame 1 until frame 2 has been painted.
    let dawdle = |moment: Moment| match moment.frame {
        1 if lane.get() == Some(&thread::current().id()) => wait_for(|| is_stuck.load(SeqCst)),
        1 => {
            is_stuck.store(true, SeqCst);
            wait_for(|| last_painted.load(SeqCst) >= 2);
        }
        _ => {}
    };
    let note = |stage, frame| {
        if stage != IN_ORDER {
            lane.get_or_init(|| thread::current().id());
            last_painted.store(frame, SeqCst);
        }
        Ok(())
    };
    let mut recorder = Recorder::default();
    let mut render = Render::new(&scene, &threads(2)).unwrap();
    render.joiner().source(Asked(dawdle));
    render.joiner().source(Asked(dawdle));
    render.add_sink(Hook(&note));
    render.add_sink(&mut recorder);
    assert!(render.run().unwrap().metrics.queues["paint"].discarded >= 1);
    assert_eq!(pictures(&recorder), [".R.", ".R.", ".R.", "..R"]);
}

#[test]
fn sources_are_asked_as_the_frames_are_painted_and_once_for_each() {
    let scene = blinker(300);
    let calls = Mutex::new(Vec::new());
    let note = |stage, frame| {
        calls.lock().unwrap().extend((stage != IN_ORDER).then_some((frame, stage)));
        Ok(())
    };
    let mut render = Render::new(&scene, &threads(1)).unwrap();
    render.joiner().source(Hook(&note));
    render.add_sink(Hook(&note));
    assert_eq!(render.run().unwrap().metrics.replayed, 0);
    let in_turn: Vec<_> = (0..300).flat_map(|frame| [(frame, IN_SOURCE), (frame, IN_WORKER)]).collect();
    assert_eq!(*calls.lock().unwrap(), in_turn);
}

#[test]
fn sources_run_side_by_side() {
    let scene = blinker(1);
    let arrived = AtomicU32::new(0);
    let meet = |_: Moment| {
        arrived.fetch_add(1, SeqCst);
        wait_for(|| arrived.load(SeqCst) == 2);
    };
    let mut render = Render::new(&scene, &threads(2)).unwrap();
    render.joiner().source(Asked(meet));
    render.joiner().source(Asked(meet));
    render.run().unwrap();
}

/// Claims parts so large that every frame is handed on alone.
struct Bulky(Recorder);

impl<'a> Sink<'a> for Bulky {
    type Part = Shot;

    fn worker(&self) -> Worker<'a, Shot> {
        self.0.worker()
    }

    fn receive(&mut self, frame: u32, shot: Shot) -> Result<()> {
        self.0.receive(frame, shot)
    }

    fn part_bytes(&self, _view: Size) -> u64 {
        1 << 30
    }
}

#[test]
fn parts_too_large_to_hold_many_of_still_arrive_in_order() {
    let scene = blinker(40);
    let mut bulky = Bulky(Recorder::default());
    let mut render = Render::new(&scene, &threads(3)).unwrap();
    render.add_sink(&mut bulky);
    let metrics = render.run().unwrap().metrics;
    assert!(metrics.queues["finished"].peak_depth <= 4);
    assert!(bulky.0.0 == record(&scene));
}
