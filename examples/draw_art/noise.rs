//! Repeatable texture. It uses only arithmetic that rounds alike on every platform.

/// A value in `0..1` that is unrelated to its neighbours'.
pub fn speckle(x: i32, y: i32, seed: i32) -> f32 {
    let mut hash = 0x9e37_79b9_u32;
    for part in [x, y, seed] {
        hash = (hash ^ part as u32).wrapping_mul(0x85eb_ca6b);
        hash ^= hash >> 15;
    }
    (hash >> 16) as f32 / 65536.0
}

/// A value in `0..1` that drifts over `step` pixels and repeats after `period`, so that tiles join up.
pub fn drift(x: i32, y: i32, step: i32, period: i32) -> f32 {
    let knots = period / step;
    let knot = |(dx, dy): (i32, i32)| speckle((x / step + dx) % knots, (y / step + dy) % knots, step);
    between_corners([(0, 0), (1, 0), (0, 1), (1, 1)].map(knot), x % step, y % step, step)
}

/// Eases between the values at a square's top-left, top-right, bottom-left and bottom-right corners.
pub fn between_corners(corners: [f32; 4], x: i32, y: i32, side: i32) -> f32 {
    let mix = |from: f32, to: f32, at: i32| {
        let t = (at as f32 + 0.5) / side as f32;
        from + (to - from) * t * t * (3.0 - 2.0 * t)
    };
    mix(mix(corners[0], corners[1], x), mix(corners[2], corners[3], x), y)
}
