//! Prints the rects that Slint's software renderer repaints: `slint-replay WIDTH HEIGHT < FRAMES`
//!
//! Each line of the input is a frame, and lists the rects that change in it as `x,y,w,h`. The output has the same form.

use slint::{
    Model, VecModel,
    platform::{
        Platform, WindowAdapter,
        software_renderer::{MinimalSoftwareWindow, RepaintBufferType, Rgb565Pixel},
    },
};
use std::{error::Error, rc::Rc, time::Duration};

slint::slint! {
    export struct Patch { x: length, y: length, width: length, height: length, lit: bool }

    export component Screen inherits Window {
        in property <[Patch]> patches;
        for patch in patches: Rectangle {
            x: patch.x;
            y: patch.y;
            width: patch.width;
            height: patch.height;
            background: patch.lit ? red : blue;
        }
    }
}

struct Headless(Rc<MinimalSoftwareWindow>);

impl Platform for Headless {
    fn create_window_adapter(&self) -> Result<Rc<dyn WindowAdapter>, slint::PlatformError> {
        Ok(self.0.clone())
    }

    fn duration_since_start(&self) -> Duration {
        Duration::ZERO
    }
}

fn parse_patch(word: &str) -> Patch {
    let numbers: Vec<f32> = word.split(',').map(|number| number.parse().expect("a number")).collect();
    Patch { x: numbers[0], y: numbers[1], width: numbers[2], height: numbers[3], lit: false }
}

fn main() -> Result<(), Box<dyn Error>> {
    let sides: Vec<u32> = std::env::args().skip(1).map(|side| side.parse()).collect::<Result<_, _>>()?;
    let input = std::io::read_to_string(std::io::stdin())?;
    let patches = Rc::new(input.split_whitespace().map(parse_patch).collect::<VecModel<_>>());

    let window = MinimalSoftwareWindow::new(RepaintBufferType::ReusedBuffer);
    slint::platform::set_platform(Box::new(Headless(window.clone()))).expect("no platform is set yet");
    let screen = Screen::new().expect("the platform makes windows");
    screen.set_patches(patches.clone().into());
    window.set_size(slint::PhysicalSize::new(sides[0], sides[1]));
    screen.show().expect("the window is there");

    let mut buffer = vec![Rgb565Pixel::default(); (sides[0] * sides[1]) as usize];
    let mut unlit = patches.iter().enumerate();
    for line in input.lines() {
        for (row, patch) in unlit.by_ref().take(line.split_whitespace().count()) {
            patches.set_row_data(row, Patch { lit: true, ..patch });
        }
        window.draw_if_needed(|renderer| {
            for (corner, size) in renderer.render(&mut buffer, sides[0] as usize).iter() {
                print!("{},{},{},{} ", corner.x, corner.y, size.width, size.height);
            }
        });
        println!();
    }
    Ok(())
}
