use serde_json::{Value, json};

pub fn round(value: f64) -> i64 {
    (value + 0.5).floor() as i64
}

pub fn number(value: &Value, default: f64) -> f64 {
    value.as_f64().unwrap_or(default)
}

pub fn color(text: &Value) -> [u8; 4] {
    let digits = &text.as_str().unwrap()[1..];
    let long: String = digits.chars().flat_map(|digit| vec![digit; if digits.len() > 4 { 1 } else { 2 }]).collect();
    u32::from_str_radix(&format!("{long:f<8}"), 16).unwrap().to_be_bytes()
}

fn keys(track: &Value) -> Vec<(i64, &Value)> {
    track["keys"].as_array().unwrap().iter().map(|key| (key[0].as_i64().unwrap(), key)).collect()
}

/// Walks a play head over the keys one frame at a time.
fn play_head(track: &Value, frame: i64) -> i64 {
    let keys = keys(track);
    let first = keys[0].0;
    let last = keys[keys.len() - 1].0;
    let mut head = first.min(frame);
    let mut step = 1;
    for _ in first..frame {
        head += step;
        match track["repeat"].as_str().filter(|_| last > first) {
            Some("loop") if head == first + track["period"].as_i64().unwrap_or(last - first) => head = first,
            Some("pingpong") if head == first || head == last => step = -step,
            _ => {}
        }
    }
    head
}

pub fn sample(track: &Value, frame: i64, from: i64, moves: bool) -> Value {
    if let Some(values) = track.as_array() {
        return values.get((frame - from) as usize).or(values.last()).unwrap().clone();
    } else if !track.is_object() {
        return track.clone();
    }
    let keys = keys(track);
    let head = play_head(track, frame);
    let (start, key) = *keys.iter().rfind(|key| key.0 <= head).unwrap_or(&keys[0]);
    let Some(&(end, next)) = keys.iter().find(|key| key.0 > head).filter(|_| moves && head >= start) else {
        return key[1].clone();
    };
    let t = (head - start) as f64 / (end - start) as f64;
    let share = match key.get(2).unwrap_or(&track["ease"]).as_str() {
        Some("step") => 0.0,
        Some("in") => t * t,
        Some("out") => t * (2.0 - t),
        Some("in-out") => t * t * (3.0 - 2.0 * t),
        _ => t,
    };
    let mix = |a: f64, b: f64| a + (b - a) * share;
    if key[1].is_string() {
        let [r, g, b, a] =
            [0, 1, 2, 3].map(|channel| round(mix(color(&key[1])[channel].into(), color(&next[1])[channel].into())));
        return json!(format!("#{r:02x}{g:02x}{b:02x}{a:02x}"));
    }
    json!(mix(number(&key[1], 0.0), number(&next[1], 0.0)))
}

/// Counts back to the frame on which the animation last started.
pub fn animation_age(track: &Value, frame: i64, from: i64) -> i64 {
    let starts = |&at: &i64| match track.is_object() {
        true => keys(track).len() > 1 && keys(track).iter().any(|key| key.0 == play_head(track, at)),
        false => sample(track, at, from, false) != sample(track, at - 1, from, false),
    };
    frame - (from + 1..=frame).rev().find(starts).unwrap_or(from)
}

pub fn animate(animation: &Value, age: i64) -> usize {
    let cells = animation["cells"].as_array().unwrap();
    let mut order: Vec<usize> = (0..cells.len()).collect();
    if animation["repeat"] == "pingpong" {
        order.extend((1..cells.len() - 1).rev());
    }
    let hold = |step: usize| number(animation["hold"].get(step).unwrap_or(&animation["hold"]), 1.0) as usize;
    let shown: Vec<usize> =
        order.into_iter().flat_map(|step| vec![number(&cells[step], 0.0) as usize; hold(step)]).collect();
    shown[if animation["repeat"] == "once" { (age as usize).min(shown.len() - 1) } else { age as usize % shown.len() }]
}
