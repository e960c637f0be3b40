//! Groups, offsets, colours and image layers.

use super::fixture::*;
use ronin_render::image::{Rgba, RgbaImage};

#[test]
fn offsets_add_up_through_groups_and_grow_the_picture() {
    let (moved, hidden) = (layer("offsetx='-3.2'", &[[1]]), layer("offsety='0.5' visible='0'", &[[2]]));
    let content = map([1, 1], [1, 1], "", &[DOTS, "<group offsetx='2'>", &moved, &hidden, "</group>"]);
    assert_eq!(Folder::new().picture(content), ".A... .....");
}

#[test]
fn a_hidden_group_hides_what_it_holds() {
    let content =
        map([1, 1], [1, 1], "", &[DOTS, &layer("", &[[1]]), "<group visible='0'>", &layer("", &[[2]]), "</group>"]);
    assert_eq!(Folder::new().picture(content), "A");
}

#[test]
fn tint_and_opacity_multiply_through_groups_over_the_background() {
    let folder = Folder::new();
    RgbaImage::from_pixel(1, 1, Rgba([200, 200, 200, 255])).save(folder.path("dots.png")).unwrap();
    let color = |background: &str, group: &str, own: &str| {
        let parts = [DOTS, &format!("<group {group}>"), &layer(own, &[[1]]), "</group>"];
        pixels(&folder.load(map([1, 1], [1, 1], &format!("backgroundcolor='{background}'"), &parts)))
    };
    assert_eq!(color("", "tintcolor='#ff8000'", "tintcolor='#8080ff'"), [100, 50, 0]);
    assert_eq!(color("#0000c8", "opacity='0.5'", "tintcolor='#80ffffff'"), [50, 50, 200]);
    assert_eq!(color("#80c80000", "opacity='0'", ""), [100, 0, 0]);
}

#[test]
fn an_image_layer_repeats_both_ways_from_its_offset() {
    let picture = |attributes| {
        let image = format!("<imagelayer {attributes}><image source='tall.png'/></imagelayer><imagelayer/>");
        Folder::new().picture(map([3, 3], [1, 1], "", &[&image]))
    };
    assert_eq!(picture("offsetx='1' repeatx='1'"), "vuv xwx zyz");
    assert_eq!(picture("offsety='1' repeaty='1'"), "yz. uv. wx.");
    assert_eq!(picture("x='1' y='0'"), ".uv .wx .yz");
}

#[test]
fn image_layers_grow_the_picture_before_tile_layers_do_and_objects_never() {
    let picture = |others: &str| Folder::new().picture(map([1, 1], [1, 1], "", &[DOTS, others, &layer("", &[[1]])]));
    let image = |attributes| format!("<imagelayer {attributes}><image source='tall.png'/></imagelayer>");
    assert_eq!(picture(&image("")), "Av wx yz");
    assert_eq!(picture(&image("offsetx='-0.5' repeaty='1' visible='0'")), ".A.");
    assert_eq!(picture(&(image("repeaty='1'") + &layer("offsetx='1'", &[[0]]))), "Av.");
    assert_eq!(picture("<objectgroup offsetx='5' offsety='-3'><object gid='2'/></objectgroup>"), "A");
}

#[test]
fn each_kind_of_layer_blends_by_its_own_mode_and_not_by_its_groups() {
    let folder = Folder::new();
    RgbaImage::from_pixel(1, 1, Rgba([200, 100, 50, 255])).save(folder.path("dots.png")).unwrap();
    let color = |layer: &str| {
        let parts = [DOTS, "<group mode='difference'>", layer, "</group>"];
        pixels(&folder.load(map([1, 1], [1, 1], "backgroundcolor='#646464'", &parts)))
    };
    assert_eq!(color(&layer("", &[[1]])), [200, 100, 50]);
    assert_eq!(color(&layer("mode='add' opacity='0.5'", &[[1]])), [200, 150, 125]);
    assert_eq!(color("<imagelayer mode='multiply'><image source='dots.png'/></imagelayer>"), [78, 39, 20]);
    assert_eq!(color("<objectgroup mode='lighten'><object gid='1' y='1'/></objectgroup>"), [200, 100, 100]);
}
