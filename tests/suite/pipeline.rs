//! Plugged-in painters, deadlines by the clock, and stopping.

use crate::{
    random_scene::Dice,
    support::{Project, Recorder, example, letters, record},
};
use ronin_render::{
    Error, Result,
    engine::{Buffering, Settings, Stamp, strategy},
    geometry::{Point, Size},
    pipeline::{Deadline, Frame, Moment, Sink, Source, Worker},
    raster::{Cell, Placement, Transform},
    render::{Render, RunOptions},
    scene::Scene,
};
use serde_json::json;
use std::{
    sync::{Mutex, OnceLock},
    thread,
    time::Duration,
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

const IN_ORDER: usize = 3;

impl<'a> Source<'a> for Hook<'a> {
    fn paint(&self, moment: Moment, _stamps: &mut Vec<Stamp<'a>>) -> Result<()> {
        self.0(0, moment.frame)
    }
}

impl<'a> Sink<'a> for Hook<'a> {
    type Part = ();

    fn worker(&self) -> Worker<'a, ()> {
        let hook = self.0;
        Box::new(move |frame: &Frame| hook(2, frame.number))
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
    let (scene, badge) = (blinker(1000), Cell::solid(Size::new(1, 1), [0, 0, 255, 255]));
    let (mut early, mut late) = (Recorder::default(), Recorder::default());
    let started = OnceLock::new();
    {
        let mut render = Render::new(&scene, &threads(2)).unwrap();
        let (joiner, late, badge, started) = (render.joiner(), &mut late, &badge, &started);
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
    for (buffering, strategy) in
        [Buffering::Double, Buffering::Triple].into_iter().flat_map(|mode| strategy::all().map(|each| (mode, each)))
    {
        scene.settings = Settings { buffering, strategy, ..Settings::default() };
        // With no time at all every other frame is cancelled part of the way through, whatever the machine.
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
        let (options, trouble) = (threads(1 + dice.below(7) as usize), (dice.below(4) as usize, dice.below(16) as u32));
        let ending = ["finishes", "fails", "panics", "is stopped"][dice.below(4) as usize];
        let (dice, struck) = (Mutex::new(dice), OnceLock::new());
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
        joiner.filter(|moment: Moment, _: &mut Vec<Stamp>| meddle(1, moment.frame));
        joiner.sink(Hook(&meddle));
        joiner.sink(&mut recorder);
        drop(joiner);
        match (ending, render.run()) {
            ("finishes", Ok(_)) => assert_eq!(recorder.0.len(), truth.len()),
            ("fails" | "panics", Err(Error::Painter(cause))) => {
                assert!(cause.to_string().contains("on purpose"))
            }
            ("is stopped", Err(Error::Interrupted)) => {}
            ("is stopped", Ok(_)) => assert_eq!((trouble, recorder.0.len()), ((IN_ORDER, 15), truth.len())),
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

#[test]
fn a_cancelled_refresh_does_not_count_as_a_change() {
    let mut scene = Project::with_scene(&json!({"size": [4, 4], "frames": 3, "camera": {"x": [0, 1, 0]}})).scene();
    scene.deadline = Some(Deadline::Time(Duration::ZERO));
    let shots = record(&scene);
    assert_eq!((shots[1].dropped, shots[2].refresh, shots[2].counts.pixels.changed), (true, true, 0));
}
