//! Cuts in decoded text, made in the file's own bytes, so that its encoding and line ends stay.

use std::ops::Range;

/// The `bytes` without the ascending, disjoint `cuts` of `text`. None unless that is their text.
pub fn cut(bytes: &[u8], text: &str, cuts: &[Range<usize>]) -> Option<Vec<u8>> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => splice(bytes, 2, utf16(rest, u16::from_le_bytes), text, cuts),
        [0xfe, 0xff, rest @ ..] => splice(bytes, 2, utf16(rest, u16::from_be_bytes), text, cuts),
        [0xef, 0xbb, 0xbf, rest @ ..] => splice(bytes, 3, utf8(rest), text, cuts),
        _ => splice(bytes, 0, utf8(bytes), text, cuts),
    }
}

/// Adds a line to the `bytes` of a file, in its encoding and with its line end.
pub fn append_line(bytes: &mut Vec<u8>, line: &str) {
    let encode = |text: &str| match bytes[..] {
        [0xff, 0xfe, ..] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => Vec::from(text),
    };
    let end = if bytes.ends_with(&encode("\r\n")) { "\r\n" } else { "\n" };
    let start = if bytes.ends_with(&encode(end)) { "" } else { end };
    bytes.extend(encode(&format!("{start}{line}{end}")));
}

/// `characters` are those after the byte-order `mark`, each with its number of bytes.
fn splice(
    bytes: &[u8],
    mark: usize,
    characters: impl Iterator<Item = (char, usize)>,
    text: &str,
    cuts: &[Range<usize>],
) -> Option<Vec<u8>> {
    let (mut characters, mut cuts) = (characters.peekable(), cuts.iter().peekable());
    let (mut kept, mut start) = (bytes[..mark].to_vec(), mark);
    for (offset, expected) in text.char_indices() {
        let (found, mut length) = characters.next()?;
        if found == '\r' && expected == '\n' {
            length += characters.next_if(|it| it.0 == '\n').map_or(0, |it| it.1);
        } else if found != expected {
            return None;
        }
        while cuts.next_if(|cut| cut.end <= offset).is_some() {}
        if cuts.peek().is_none_or(|cut| offset < cut.start) {
            kept.extend(&bytes[start..start + length]);
        }
        start += length;
    }
    Some(kept)
}

/// Old OBO files have stray bytes in their comments.
fn utf8(bytes: &[u8]) -> impl Iterator<Item = (char, usize)> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let stray =
            Some((char::REPLACEMENT_CHARACTER, chunk.invalid().len())).filter(|it| it.1 > 0);
        chunk.valid().chars().map(|it| (it, it.len_utf8())).chain(stray)
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> impl Iterator<Item = (char, usize)> {
    let units = bytes.chunks_exact(2).map(move |pair| unit([pair[0], pair[1]]));
    char::decode_utf16(units).map_while(Result::ok).map(|it| (it, 2 * it.len_utf16()))
}
