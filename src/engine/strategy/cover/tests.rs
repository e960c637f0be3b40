use super::*;
use crate::raster::tests::seeded;
use proptest::prelude::*;

const SIDE: i32 = 4;

fn bits_of(rect: Rect) -> u16 {
    (rect.top..rect.bottom).flat_map(|y| (rect.left..rect.right).map(move |x| 1 << (y * SIDE + x))).sum()
}

/// The true minimum for each set of pixels: some rect covers its first pixel, and the rest is a smaller set.
fn brute_force(display: &DisplayModel) -> Vec<u64> {
    let spans = || (0..SIDE).flat_map(|start| (start + 1..=SIDE).map(move |end| (start, end)));
    let rects = spans().flat_map(|(left, right)| spans().map(move |(top, bottom)| Rect { left, top, right, bottom }));
    let rects: Vec<(u16, u64)> = rects.map(|rect| (bits_of(rect), display.cost(&[rect]))).collect();
    let mut least = vec![0];
    for pixels in 1..=u16::MAX {
        let covering_first = rects.iter().filter(|(bits, _)| bits & 1 << pixels.trailing_zeros() != 0);
        least.push(covering_first.map(|(bits, cost)| cost + least[usize::from(pixels & !bits)]).min().unwrap());
    }
    least
}

#[test]
fn on_tiny_inputs_it_comes_close_to_brute_force() {
    for rect_cost in [0, 1, 3, 8] {
        let display = DisplayModel { rect_cost, ..DisplayModel::default() };
        let least = brute_force(&display);
        let view = Size::new(SIDE as u32, SIDE as u32);
        let mut ours = 0;
        let mut best = 0;
        for pixels in (1..=u16::MAX).step_by(7) {
            let mut mask = PixelMask::new(view);
            (0..SIDE).for_each(|y| _ = mask.insert(0, y, u64::from(pixels >> (y * SIDE) & 15)));
            let cover = cheapest_cover(&mask, view, &display);
            let cost = display.cost(&cover);
            let least = least[usize::from(pixels)];
            assert_eq!(cover.iter().fold(pixels, |left, &rect| left & !bits_of(rect)), 0);
            assert!(least <= cost && cost * 4 <= least * 5, "{pixels:#06x} costs {cost}, not {least}");
            (ours, best) = (ours + cost, best + least);
        }
        assert!(ours * 100 <= best * 102, "at a rect cost of {rect_cost}: {ours} against {best}");
    }
}

/// Scattered dots are the hard case, in which greedy joins alone are up to 12% off.
#[test]
fn a_plan_is_not_much_dearer_than_those_made_for_other_prices() {
    let view = Size::new(320, 240);
    let priced = |rect_cost| DisplayModel { rect_cost, ..DisplayModel::default() };
    for dots in [20, 50, 100, 200, 400] {
        let mut mask = PixelMask::new(view);
        // A spiral, which is dense in the middle and sparse outside.
        for dot in 0..dots {
            let radius = 115.0 * f64::from(dot) / f64::from(dots);
            let (sine, cosine) = (f64::from(dot) * 2.4).sin_cos();
            mask.insert((160.0 + radius * cosine) as usize, (120.0 + radius * sine) as i32, 1);
        }
        for price in [128, 256, 512, 1024] {
            let [half, own, twice] = [price / 2, price, price * 2]
                .map(|planned_for| priced(price).cost(&cheapest_cover(&mask, view, &priced(planned_for))));
            assert!(own * 100 <= half.min(twice) * 104, "{dots} dots at {price}: {own}, against {half} and {twice}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn large_covers_are_whole_and_aligned(
        blots in prop::collection::vec((0..180, 0..480, 1..20, 1..20), 0..60),
        (across, down, rect_cost) in (1..9u32, 1..4u32, prop_oneof![0..300u32, Just(u32::MAX)]),
    ) {
        let view = Size::new(200, 500);
        let align = Size::new(across, down);
        let display = DisplayModel { rect_cost, align, ..DisplayModel::default() };
        let mut mask = PixelMask::new(view);
        blots.into_iter().for_each(|(x, y, width, height)| mask.fill(Rect::from_xywh(x, y, width, height)));
        for rect in cheapest_cover(&mask, view, &display) {
            prop_assert_eq!(rect, display.aligned(rect, view));
            mask.remove(rect);
        }
        prop_assert_eq!(mask.count_in(view.rect()), 0);
    }
}
