//! Stopping tidily on Ctrl-C, `SIGTERM` and `SIGHUP`.

use super::terminal;
use crate::{Error, output, pipeline::Stop};
use std::{sync::OnceLock, time::Duration};

/// How long painters get to stop by themselves. One may be stuck, on a pipe that nobody reads for instance.
const GRACE: Duration = Duration::from_millis(700);
/// Shells report a death by signal as this plus the signal's number.
const KILLED: u8 = 128;
const SIGINT: u8 = 2;

static CAUGHT: OnceLock<u8> = OnceLock::new();

/// A switch that a signal throws. Call it before any thread is started.
pub fn stop_on_signal() -> Stop {
    let stop = Stop::default();
    let switch = stop.clone();
    listen(move |signal| {
        CAUGHT.get_or_init(|| signal);
        switch.request();
        std::thread::sleep(GRACE);
        output::discard_partial_files();
        terminal::note(format_args!("error: {}", Error::Interrupted));
        std::process::exit(exit_status().into());
    });
    stop
}

/// The status of a run that was interrupted.
pub fn exit_status() -> u8 {
    KILLED + CAUGHT.get().unwrap_or(&SIGINT)
}

/// Blocks the signals here, and so in every later thread, and has one thread wait for them. If there can be no such
/// thread, they simply kill us.
#[cfg(unix)]
fn listen(on_signal: impl Fn(u8) + Send + 'static) {
    use nix::sys::signal::{SigSet, Signal};

    let mut signals = Signal::SIGINT | Signal::SIGTERM;
    if !is_under_nohup() {
        signals.add(Signal::SIGHUP);
    }
    let wait = move || signals.wait().map(|signal| on_signal(signal as u8));
    if SigSet::thread_block(&signals).is_ok() && std::thread::Builder::new().spawn(wait).is_err() {
        _ = signals.thread_unblock();
    }
}

/// `nohup` has `SIGHUP` ignored, and then a run must outlive its terminal. Only Linux tells that without `unsafe`.
/// Elsewhere the sign is that `nohup` leaves no output on a terminal.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    use std::io::IsTerminal;
    const SIGHUP_BIT: u64 = 1;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.map_or_else(|| !std::io::stderr().is_terminal(), |signals| signals & SIGHUP_BIT != 0)
}

/// If no handler can be set, Ctrl-C simply kills us.
#[cfg(not(unix))]
fn listen(on_signal: impl Fn(u8) + Send + 'static) {
    _ = ctrlc::set_handler(move || on_signal(SIGINT));
}
