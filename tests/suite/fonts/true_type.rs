//! The smallest TrueType font that has something to test, so that no font file need be kept.

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_be_bytes()).collect()
}

/// One rectangle, with y upward from the baseline.
fn glyph(left: i32, bottom: i32, right: i32, top: i32) -> Vec<u8> {
    let header = words(&[1, left, bottom, right, top, 3, 0]);
    let on_curve = vec![1; 4];
    [header, on_curve, words(&[left, 0, right - left, 0, bottom, top - bottom, 0, bottom - top])].concat()
}

/// It has 400 units to the em, 300 above the baseline and 100 below. `A` is a block of 200 by 300 on the baseline, and
/// `B` one of 150 by 200 that starts 100 in and 100 down. Each advances 300, and `AB` is kerned by -100.
pub fn font() -> Vec<u8> {
    let glyphs = [glyph(0, 0, 200, 300), glyph(100, -100, 250, 100)];
    let mut head = words(&[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 400]);
    head.resize(54, 0);
    let mut hhea = words(&[1, 0, 300, -100, 0]);
    hhea.resize(34, 0);
    hhea.extend(words(&[3]));
    let tables = [
        (b"cmap", words(&[0, 1, 0, 3, 0, 12, 6, 14, 0, 'A' as i32, 2, 1, 2])),
        (b"glyf", glyphs.concat()),
        (b"head", head),
        (b"hhea", hhea),
        (b"hmtx", words(&[300, 0, 300, 0, 300, 100])),
        (b"kern", words(&[0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, -100])),
        (b"loca", words(&[0, 0, glyphs[0].len() as i32 / 2, glyphs.concat().len() as i32 / 2])),
        (b"maxp", words(&[0, 0x5000, 3])),
    ];
    let mut file = words(&[1, 0, tables.len() as i32, 0, 0, 0]);
    let mut offset = file.len() + 16 * tables.len();
    for (tag, table) in &tables {
        file.extend(*tag);
        file.extend(words(&[0, 0, 0, offset as i32, 0, table.len() as i32]));
        offset += table.len();
    }
    file.extend(tables.into_iter().flat_map(|(_, table)| table));
    file
}
