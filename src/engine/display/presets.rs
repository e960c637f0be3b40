//! The built-in displays. `docs/displays.md` names the source of each figure.

use super::DisplayModel;
use crate::geometry::Size;

const PLAIN: DisplayModel = DisplayModel::PLAIN;
const MICROSECONDS: u64 = 1_000_000;

const SPI_LCD: DisplayModel =
    DisplayModel { rect_cost: 200, bits_per_pixel: Some(16), bus_hz: Some(40_000_000), ..PLAIN };
const MEMORY_LCD: DisplayModel =
    DisplayModel { rect_cost: 16, whole_rows: true, bits_per_pixel: Some(1), bus_hz: Some(4_600_000), ..PLAIN };
const EPAPER: DisplayModel = DisplayModel { rect_cost: 7000, align: Size::new(8, 1), bits_per_pixel: Some(1), ..PLAIN };
const REMOTE: DisplayModel = DisplayModel { rect_cost: 4096, ..PLAIN };

/// A colour LCD on SPI. Its window is set by 11 bytes in five transfers, and an ESP32 takes 10 µs over a transfer.
const fn colour_lcd(bits_per_pixel: u32, bus_hz: u64) -> DisplayModel {
    let window_bits = 11 * 8 + 5 * 10 * bus_hz / MICROSECONDS;
    let rect_cost = (window_bits as u32).div_ceil(bits_per_pixel);
    DisplayModel { rect_cost, bits_per_pixel: Some(bits_per_pixel), bus_hz: Some(bus_hz), ..PLAIN }
}

/// An OLED on I²C at 400 kHz, where a byte takes 9 clocks and holds a column of 8 pixels.
const SSD1306: DisplayModel = {
    // The pixels go 16 bytes at a time, after an address and a control byte.
    let pixels = 16 * 8;
    let clocks = 18 * 9;
    // A window is two transfers of five bytes.
    let rect_cost = 10 * 9 * pixels / clocks;
    let bus_hz = 400_000 * pixels as u64 / clocks as u64;
    DisplayModel { rect_cost, align: Size::new(1, 8), bits_per_pixel: Some(1), bus_hz: Some(bus_hz), ..PLAIN }
};

/// A Sharp memory LCD at 2 MHz. Each row of 400 pixels comes with 16 bits of its own, and so does each frame.
const LS027B7DH01: DisplayModel = DisplayModel {
    rect_cost: 0,
    frame_cost: 16,
    whole_rows: true,
    bits_per_pixel: Some(1),
    bus_hz: Some(2_000_000 * 400 / 416),
    ..PLAIN
};

/// An e-paper panel at 4 MHz. Each window is written before the refresh and again after it, which halves the speed.
const SSD1681: DisplayModel = {
    let bus_hz = 4_000_000 / 2;
    // Each of the two writes has 16 bytes of commands and 2 ms of delays.
    let rect_cost = (16 * 8 + 2 * 2_000 * bus_hz / MICROSECONDS) as u32;
    let partial_refresh = (457_282 * bus_hz / MICROSECONDS) as u32;
    DisplayModel { rect_cost, frame_cost: partial_refresh, bus_hz: Some(bus_hz), ..EPAPER }
};

impl DisplayModel {
    /// The built-in displays by name: kinds of screen, then real parts as common drivers run them.
    pub const PRESETS: [(&str, Self); 10] = [
        ("spi-lcd", SPI_LCD),
        ("memory-lcd", MEMORY_LCD),
        ("epaper", EPAPER),
        ("remote", REMOTE),
        ("st7789", colour_lcd(16, 40_000_000)),
        ("ili9341", colour_lcd(16, 27_000_000)),
        ("ili9488", colour_lcd(24, 27_000_000)),
        ("ssd1306", SSD1306),
        ("ls027b7dh01", LS027B7DH01),
        ("ssd1681", SSD1681),
    ];

    /// One of the [presets](Self::PRESETS), by its name in any case.
    pub fn preset(name: &str) -> Option<Self> {
        Self::PRESETS.into_iter().find_map(|(known, model)| known.eq_ignore_ascii_case(name).then_some(model))
    }
}
