//! Tile objects and their templates.

use super::fixture::*;

fn objects(attributes: &str, tileset: &str, objects: &str) -> String {
    map([2, 2], [2, 2], attributes, &[tileset, &format!("<objectgroup>{objects}</objectgroup>")])
}

#[test]
fn an_object_is_sized_flipped_and_turned_about_its_bottom_left() {
    for (object, picture) in [
        ("gid='1' x='1' y='3'", ".... .ab. .cd. ...."),
        ("gid='1' x='0.6' y='2.4'", ".ab. .cd. .... ...."),
        ("gid='2147483649' y='2' width='4' height='2'", "bbaa ddcc .... ...."),
        ("gid='1' x='1' rotation='90' width='4' height='2'", ".ca. .ca. .db. .db."),
        ("gid='1' y='2' visible='0'", ".... .... .... ...."),
        ("gid='1' y='2' opacity='0'", ".... .... .... ...."),
        ("width='3' height='3'", ".... .... .... ...."),
    ] {
        assert_eq!(Folder::new().picture(objects("", QUADS, &format!("<object {object}/>"))), picture, "{object}");
    }
}

#[test]
fn a_tileset_may_align_its_objects_otherwise() {
    for (alignment, picture) in [("topleft", ".... .... ..ab ..cd"), ("right", ".... ab.. cd.. ....")] {
        let tileset = extended(QUADS, &format!("objectalignment='{alignment}'"), "");
        assert_eq!(Folder::new().picture(objects("", &tileset, "<object gid='1' x='2' y='2'/>")), picture);
    }
}

#[test]
fn an_isometric_object_stands_on_its_bottom_centre() {
    let content = objects("orientation='isometric'", QUADS, "<object gid='1' x='4' y='2'/>");
    assert_eq!(Folder::new().picture(content), ".... ..ab ..cd ....");
}

#[test]
fn objects_are_drawn_from_the_top_down_unless_by_index() {
    let (folder, content) = (Folder::new(), objects("", QUADS, "<object gid='1' y='3'/><object gid='2' y='2'/>"));
    assert_eq!(folder.picture(&content), "ef.. ab.. cd.. ....");
    let by_index = content.replace("<objectgroup>", "<objectgroup draworder='index'>");
    assert_eq!(folder.picture(by_index), "ef.. gh.. cd.. ....");
}

#[test]
fn a_template_brings_its_own_tileset_and_yields_to_the_object() {
    let folder = Folder::new();
    folder.write("dots.tsx", DOTS);
    folder.write(
        "kit/bar.tx",
        "<template><tileset firstgid='5' source='../dots.tsx'/><object gid='6' width='3' height='1'/></template>",
    );
    folder.write("dot.tj", r#"{"type": "template", "tileset": {"firstgid": 1, "source": "dots.tsx"}, "object": {"gid": 3, "visible": false}}"#);
    let placed =
        "<object template='kit/bar.tx' y='1'/><object template='kit/bar.tx' y='3' gid='1' width='2' height='2'/>
        <object template='dot.tj' y='4'/><object template='dot.tj' x='3' y='4' visible='1'/>";
    assert_eq!(folder.picture(objects("", QUADS, placed)), "BBB. ab.. cd.. ...C");
}
