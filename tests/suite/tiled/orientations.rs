//! Where tiles land, which way up, and in what order.

use super::fixture::*;

fn two_by_two(tile: [u32; 2], attributes: &str, tileset: &str) -> String {
    Folder::new().picture(map([2, 2], tile, attributes, &[tileset, &layer("", &[[1, 2], [3, 4]])]))
}

#[test]
fn the_diagonal_flip_comes_before_the_others() {
    let gids = [0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y].map(|flips| flips | THIRD_TURN | 1);
    let tiles = layer("", &[gids, gids.map(|gid| gid | DIAGONAL)]);
    assert_eq!(Folder::new().picture(map([4, 2], [2, 2], "", &[QUADS, &tiles])), "abbacddc cddcabba accabddb bddbacca");
}

#[test]
fn a_tile_of_another_size_stands_on_its_bottom_left_corner() {
    let tiles = layer("", &[[0, 0, 0], [1, 1 | DIAGONAL, 0]]);
    assert_eq!(Folder::new().picture(map([3, 2], [2, 2], "", &[&tall(), &tiles])), "...... uv.... wxuwy. yzvxz.");
}

#[test]
fn a_tileset_moves_its_tiles_or_fits_them_to_the_grid() {
    let picture = |attributes, children| {
        let tileset = extended(QUADS, attributes, children);
        Folder::new().picture(map([1, 1], [4, 2], "", &[&tileset, &layer("", &[[1]])]))
    };
    assert_eq!(picture("", "<tileoffset x='2' y='-1'/>"), "..cd ....");
    assert_eq!(picture("tilerendersize='grid'", ""), "aabb ccdd");
    assert_eq!(picture("tilerendersize='grid' fillmode='preserve-aspect-fit'", ""), ".ab. .cd.");
}

#[test]
fn the_render_order_says_which_overlapping_tile_shows() {
    for (order, picture) in
        [("right-down", "im ko"), ("right-up", "cg ko"), ("left-down", "ij kl"), ("left-up", "cd kl")]
    {
        assert_eq!(two_by_two([1, 1], &format!("renderorder='{order}'"), QUADS), picture, "{order}");
    }
}

#[test]
fn isometric_tiles_are_drawn_from_the_top_of_the_diamond() {
    assert_eq!(two_by_two([2, 2], "orientation='isometric'", QUADS), ".ab. ijef kmnh .op.");
}

#[test]
fn either_axis_staggers_on_either_index() {
    for (stagger, picture) in [
        ("staggeraxis='y' staggerindex='odd'", "abef. cijmn .klop"),
        ("staggeraxis='y' staggerindex='even'", ".abef ijmnh klop."),
        ("staggeraxis='x' staggerindex='odd'", "ab. cef ijh kmn .op"),
        ("staggeraxis='x' staggerindex='even'", ".ef abh cmn ijp kl."),
    ] {
        assert_eq!(two_by_two([2, 2], &format!("orientation='staggered' {stagger}"), QUADS), picture, "{stagger}");
    }
}

#[test]
fn odd_sizes_of_staggered_tiles_round_down() {
    assert_eq!(two_by_two([3, 3], "orientation='staggered'", QUADS), "abef. cijmn .klop");
}

#[test]
fn hexagons_step_by_their_side_and_half_the_rest() {
    let hexagonal = |axis| format!("orientation='hexagonal' hexsidelength='2' staggeraxis='{axis}'");
    assert_eq!(two_by_two([2, 4], &hexagonal('y'), DOTS), "..... ..... ..... A.B.. ..... ..... .C.D.");
    assert_eq!(two_by_two([4, 2], &hexagonal('x'), DOTS), "....... A...... ...B... C...... ...D...");
}

#[test]
fn a_hexagons_slopes_round_down_and_its_side_does_not() {
    let hexagonal = |axis| format!("orientation='hexagonal' hexsidelength='1' staggeraxis='{axis}'");
    // Of 3 or 4 pixels, the side leaves a slope of 1 at each end: a step of 2, and a cell of 3.
    for length in [3, 4] {
        assert_eq!(two_by_two([2, length], &hexagonal('y'), DOTS), "..... ..... A.B.. ..... .C.D.");
        assert_eq!(two_by_two([length, 2], &hexagonal('x'), DOTS), "..... A.... ..B.. C.... ..D..");
    }
}

#[test]
fn a_lone_shifted_row_is_framed_where_it_stands() {
    let content = map([2, 1], [2, 2], "orientation='staggered' staggerindex='even'", &[QUADS, &layer("", &[[1, 2]])]);
    assert_eq!(Folder::new().picture(content), "abef cdgh");
}

#[test]
fn both_turns_of_a_hexagon_make_half_a_turn() {
    let tiles = layer("", &[[1 | DIAGONAL | THIRD_TURN]]);
    assert_eq!(Folder::new().picture(map([1, 1], [2, 2], "orientation='hexagonal'", &[QUADS, &tiles])), "dc ba");
}

#[test]
fn an_infinite_map_is_framed_by_the_blocks_that_hold_tiles_hidden_or_not() {
    let (shown, hidden) = (chunks("", &[[-15, -1, 1], [99, 99, 0]]), chunks("visible='0'", &[[0, -1, 2]]));
    let picture = Folder::new().picture(map([9, 9], [1, 1], "infinite='1'", &[DOTS, &shown, &hidden]));
    assert_eq!(picture, format!("{}.A{}", format!("{} ", ".".repeat(32)).repeat(15), ".".repeat(30)));
}

#[test]
fn an_oblique_map_moves_each_row_across_and_each_column_down() {
    let oblique = |skew| two_by_two([2, 2], &format!("orientation='oblique' {skew}"), QUADS);
    assert_eq!(oblique("skewx='1'"), ".abef. .cdgh. ..ijmn ..klop");
    assert_eq!(oblique("skewx='-1'"), ".abef. .cdgh. ijmn.. klop..");
    assert_eq!(oblique("skewy='-1'"), ".... ..ef abgh cdmn ijop kl..");
}
