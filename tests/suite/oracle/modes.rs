//! The manual's table of blend modes.

/// What a mode makes of a channel of the source and one of what is under it, before alpha.
pub fn blended(mode: &str, source: u32, under: u32) -> u32 {
    // The nudge keeps an exact half from falling just short.
    (formula(mode, f64::from(source) / 255.0, f64::from(under) / 255.0) * 255.0 + 1e-10).round() as u32
}

fn formula(mode: &str, s: f64, u: f64) -> f64 {
    match mode {
        "normal" => s,
        "multiply" => s * u,
        "screen" => s + u - s * u,
        "darken" => s.min(u),
        "lighten" => s.max(u),
        "difference" => (s - u).abs(),
        "exclusion" => s + u - 2.0 * s * u,
        "hard-light" if s < 0.5 => 2.0 * s * u,
        "hard-light" => 1.0 - 2.0 * (1.0 - s) * (1.0 - u),
        "overlay" => formula("hard-light", u, s),
        "color-dodge" if u == 0.0 => 0.0,
        "color-dodge" => (u / (1.0 - s)).min(1.0),
        "color-burn" if u == 1.0 => 1.0,
        "color-burn" => 1.0 - ((1.0 - u) / s).min(1.0),
        "soft-light" if s < 0.5 => u - (1.0 - 2.0 * s) * u * (1.0 - u),
        "soft-light" if u <= 0.25 => u + (2.0 * s - 1.0) * (((16.0 * u - 12.0) * u + 4.0) * u - u),
        "soft-light" => u + (2.0 * s - 1.0) * (u.sqrt() - u),
        _ => panic!("{mode:?} is not in the table"),
    }
}
