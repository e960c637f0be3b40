//! The engine as a library, and the rects of the default strategy.

mod blending;
#[cfg(feature = "embedded-graphics")]
mod embedded;
mod replay;

use crate::{
    oracle::Oracle,
    random_scene,
    support::{Project, Recorder, letters, record, record_with},
};
use ronin_render::{
    Result,
    engine::{Buffering, Settings, Sprite, SpriteCanvas, Stamp, TileGrid, TiledBackdrop, strategy},
    geometry::{Point, Rect, Size},
    pipeline::{Deadline, Moment, Source},
    raster::{Cell, Placement, Transform},
    render::{Render, RunOptions},
};
use serde_json::json;

struct Token<'art> {
    cell: &'art Cell,
    x: i64,
    z: f64,
}

impl<'art> Sprite<'art> for Token<'art> {
    fn position(&self) -> Point {
        Point::new(self.x, 0)
    }

    fn image(&self) -> &'art Cell {
        self.cell
    }

    fn z(&self) -> f64 {
        self.z
    }
}

fn span(left: i32, width: i32) -> Rect {
    Rect::from_xywh(left, 0, width, 1)
}

#[test]
fn a_program_drives_the_canvas() {
    let [red, green, blue] =
        [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]].map(|color| Cell::solid(Size::new(2, 1), color));
    let mut grid = TileGrid::new(Size::new(2, 1), Size::new(2, 1), [true, false]);
    grid.set([0, 0], Some(&green));
    let mut canvas = SpriteCanvas::new(Size::new(6, 1), TiledBackdrop::new([0; 3], vec![grid]), Settings::default());
    let near = canvas.add(Token { cell: &red, x: 1, z: 1.0 });
    let far = canvas.add(Token { cell: &blue, x: 2, z: 0.0 });
    canvas.add(Token { cell: &blue, x: 6, z: 0.0 });
    let update = canvas.update();
    assert_eq!(update.stamps.iter().map(|stamp| stamp.id).collect::<Vec<_>>(), [far.0, near.0]);
    assert_eq!((update.refresh, letters(&canvas.surface().to_image())), (true, "GRRBGG".into()));

    canvas.remove(far);
    canvas.sprite_mut(near).unwrap().x = 0;
    canvas.backdrop_mut().layers_mut()[0].set([0, 0], None);
    let update = canvas.update();
    assert_eq!(update.erase, [span(2, 2), span(1, 2), span(0, 2), span(4, 2)]);
    assert_eq!(update.present, [span(2, 2), span(1, 2), span(0, 2), span(0, 2), span(4, 2)]);
    assert_eq!((update.refresh, letters(&canvas.surface().to_image())), (false, "RR....".into()));

    canvas.backdrop_mut().layers_mut()[0].set([1, 0], Some(&green));
    canvas.set_position(Point::new(1, 0));
    assert!(canvas.update().refresh);
    assert_eq!(letters(&canvas.surface().to_image()), "RGG..B");
    assert_eq!(canvas.repaint().present, [span(0, 6)]);
}

/// A two-pixel sprite that moves a pixel each frame, with a pan on frame 4.
fn walker() -> Project {
    Project::with_scene(&json!({
        "size": [10, 1], "frames": 7, "camera": {"x": [0, 0, 0, 0, 1]},
        "sheets": {"bar": {"color": "#f00", "size": [2, 1]}},
        "sprites": [{"sheet": "bar", "x": [0, 1, 2, 3, 5, 6, 7]}],
    }))
}

#[test]
fn each_buffer_is_repaired_from_what_it_last_held() {
    let mut scene = walker().scene();
    let whole = span(0, 10);
    let mut erased = |buffering| {
        scene.settings.buffering = buffering;
        record(&scene).into_iter().flat_map(|shot| shot.erase).collect::<Vec<_>>()
    };
    let from_the_last = [whole, span(0, 2), span(1, 2), span(2, 2), whole, span(4, 2), span(5, 2)];
    assert_eq!(erased(Buffering::Single), from_the_last);
    assert_eq!(erased(Buffering::Double), from_the_last);
    assert_eq!(erased(Buffering::Triple), [whole, whole, span(0, 2), span(1, 2), whole, whole, span(4, 2)]);
}

#[test]
fn a_pixel_that_is_erased_and_drawn_again_flickers() {
    let mut scene = walker().scene();
    scene.settings.buffering = Buffering::Single;
    let counts: Vec<_> =
        record(&scene).iter().map(|shot| (shot.counts.pixels.changed, shot.counts.pixels.flicker)).collect();
    assert_eq!(counts, [(10, 0), (2, 1), (2, 1), (2, 1), (2, 1), (2, 1), (2, 1)]);
}

#[test]
fn flicker_is_what_a_naive_redraw_shows_on_the_way() {
    let mut total = 0;
    for seed in 0..24 {
        let project = random_scene::project(seed);
        let oracle = Oracle::load(&project.path("scene.json"));
        let flickering: Vec<_> = (1..random_scene::FRAMES).map(|frame| oracle.flicker(frame)).collect();
        let mut scene = project.scene();
        for strategy in strategy::all() {
            let name = strategy.name().to_owned();
            scene.settings = Settings { buffering: Buffering::Single, strategy, ..Settings::default() };
            for (shot, pixels) in record(&scene)[1..].iter().zip(&flickering) {
                // The default strategy draws every sprite, erased or not. The others leave the rest of the view alone.
                let is_repainted = |&&(x, y): &&(u32, u32)| {
                    name == "ronin"
                        || shot.erase.iter().any(|rect| rect.overlaps(Rect::from_xywh(x as i32, y as i32, 1, 1)))
                };
                let expected = pixels.iter().filter(is_repainted).count() as u64;
                assert_eq!(shot.counts.pixels.flicker, expected, "seed {seed}, {name}, frame {}", shot.number);
                total += expected;
            }
        }
    }
    assert!(total > 0);
}

#[test]
fn a_pixel_deadline_never_drops_two_frames_running() {
    let mut scene = walker().scene();
    // An ordinary update blits 8 pixels, and a refresh 22.
    let mut dropped = |pixels| {
        scene.deadline = Some(Deadline::Pixels(pixels));
        record(&scene).iter().filter(|shot| shot.dropped).map(|shot| shot.number).collect::<Vec<_>>()
    };
    assert_eq!([dropped(22), dropped(8), dropped(7)], [vec![], vec![4], vec![1, 3, 5]]);
    let shots = record(&scene);
    assert_eq!((&shots[1].picture, &shots[2].present[..]), (&shots[0].picture, &[span(0, 2), span(2, 2)][..]));
}

#[test]
fn a_pixel_deadline_counts_what_a_refiner_really_presents() {
    let mut scene = Project::with_scene(&json!({
        "size": [40, 1], "frames": 6,
        "sheets": {"bar": {"color": "#f00", "size": [20, 1]}},
        "sprites": [{"sheet": "bar", "x": [0, 1, 2, 5, 6, 7]}],
    }))
    .scene();
    scene.settings.strategy = strategy::named("optimal").unwrap();
    scene.settings.display.rect_cost = 0;
    let mut dropped = |pixels, frames| {
        scene.deadline = Some(Deadline::Pixels(pixels));
        let shots = record_with(&scene, &RunOptions { frames: Some(frames), ..RunOptions::default() });
        shots.iter().filter(|shot| shot.dropped).map(|shot| shot.number).collect::<Vec<_>>()
    };
    // A step of one erases 21 pixels, draws 20 and presents 2. The step of three takes 23, 20 and 6.
    assert_eq!(dropped(49, 0..6), [0; 0]);
    assert_eq!([dropped(48, 0..6), dropped(43, 0..6), dropped(43, 3..5)], [[3]; 3]);
    assert_eq!(dropped(42, 0..6), [1, 3, 5]);
}

#[test]
fn under_every_strategy_a_pixel_deadline_drops_just_the_frames_that_blit_more() {
    for seed in 0..4 {
        let mut scene = random_scene::project(seed).scene();
        for strategy in strategy::all() {
            let name = strategy.name().to_owned();
            scene.settings.strategy = strategy;
            scene.deadline = None;
            let blitted: Vec<u64> = record(&scene).iter().map(|shot| shot.counts.pixels.blitted).collect();
            for limit in [blitted[1], blitted[1].saturating_sub(1)] {
                scene.deadline = Some(Deadline::Pixels(limit));
                let mut may_drop = false;
                for (shot, &pixels) in record(&scene).iter().zip(&blitted) {
                    assert_eq!(shot.dropped, may_drop && pixels > limit, "seed {seed}, {name}, frame {}", shot.number);
                    may_drop = !shot.dropped;
                }
            }
        }
    }
}

/// Shows the same stamp once more on each frame.
struct Echo<'art>(&'art Cell);

impl<'art> Source<'art> for Echo<'art> {
    fn paint(&self, moment: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        let placed = Placement::new(self.0, Point::default(), &Transform::IDENTITY, moment.view).unwrap();
        stamps.resize(moment.frame as usize + 1, Stamp::new(0, 0, placed));
        Ok(())
    }
}

#[test]
fn stamps_that_share_an_id_are_all_drawn() {
    let veil = Cell::solid(Size::new(1, 1), [0, 0, 0, 128]);
    let mut scene = Project::with_scene(&json!({"size": [1, 1], "frames": 3, "background": "#fff"})).scene();
    scene.settings.strategy = strategy::named("region").unwrap();
    let mut recorder = Recorder::default();
    let mut render = Render::new(&scene, &RunOptions::default()).unwrap();
    render.joiner().source(Echo(&veil));
    render.add_sink(&mut recorder);
    render.run().unwrap();
    assert_eq!(recorder.0.iter().map(|shot| shot.picture[(0, 0)][0]).collect::<Vec<_>>(), [127, 63, 31]);
}

/// Shows cells that tie in every way, in an order that changes with the frame.
struct Shuffled<'art> {
    cells: &'art [Cell; 3],
    lefts: [i64; 3],
}

impl<'art> Source<'art> for Shuffled<'art> {
    fn paint(&self, moment: Moment, stamps: &mut Vec<Stamp<'art>>) -> Result<()> {
        for id in [[0, 1, 2], [1, 0, 2], [2, 1, 0], [2, 1, 0], [0, 1, 2]][moment.frame as usize] {
            let placed =
                Placement::new(&self.cells[id], Point::new(self.lefts[id], 0), &Transform::IDENTITY, moment.view);
            stamps.push(Stamp::new(id as u64, 0, placed.unwrap()));
        }
        Ok(())
    }
}

#[test]
fn tied_stamps_that_swap_order_are_damage_where_they_overlap() {
    let cells = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]].map(|color| Cell::solid(Size::new(2, 1), color));
    let mut scene = Project::with_scene(&json!({"size": [6, 1], "frames": 5})).scene();
    let mut shots = |settings, lefts| {
        scene.settings = settings;
        let mut recorder = Recorder::default();
        let mut render = Render::new(&scene, &RunOptions::default()).unwrap();
        render.joiner().source(Shuffled { cells: &cells, lefts });
        render.add_sink(&mut recorder);
        render.run().unwrap();
        recorder.0
    };
    for buffering in [Buffering::Single, Buffering::Double, Buffering::Triple] {
        for strategy in strategy::all() {
            let shots = shots(Settings { buffering, strategy, ..Settings::default() }, [0, 1, 2]);
            let pictures: Vec<_> = shots.iter().map(|shot| letters(&shot.picture)).collect();
            assert_eq!(pictures, ["RGBB..", "RRBB..", "RRGB..", "RRGB..", "RGBB.."]);
        }
    }
    let region = Settings { strategy: strategy::named("region").unwrap(), ..Settings::default() };
    assert!(shots(region, [0, 2, 4])[1..].iter().all(|shot| shot.counts.pixels.blitted == 0));
}

#[test]
fn the_report_has_the_documented_form() {
    let project = walker();
    project.run("scene.json --out out --frames 0..2").exits(0).says("Rendered 2 frames of 10x1");
    let report = project.json("out/report.json");
    let entry = json!({
        "frame": 1, "file": "frame_0001.png", "refresh": false, "dropped": false,
        "erase": [[0, 0, 2, 1]], "draw": [{"sprite": "bar#0", "rect": [1, 0, 2, 1]}], "present": [[0, 0, 2, 1], [1, 0, 2, 1]],
        "pixels": {"erased": 2, "drawn": 2, "presented": 4, "blitted": 8, "screen": 4, "changed": 2, "flicker": 0},
        "cost": 260,
    });
    assert_eq!((&report["frames"][1], &report["range"]), (&entry, &json!([0, 2])));
    assert_eq!([&report["totals"]["cost"], &report["updates"]["cost"], &report["totals"]["refreshes"]], [398, 260, 1]);

    project.run("scene.json --out out --report summary").exits(0);
    let summary = &project.json("out/report.json")["frames"][1];
    assert_eq!((summary.get("draw"), &summary["pixels"]), (None, &entry["pixels"]));
}
