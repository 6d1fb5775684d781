//! Characters that a reader cannot see. Two different names must never look the same for them.

use std::borrow::Cow;

/// Whether a character shows nothing or looks like a space, or steers a terminal or the direction
/// of text. The list is written out, so that no text depends on the version of Unicode.
pub fn is_invisible(character: char) -> bool {
    let code = u32::from(character);
    if character.is_ascii() {
        return character.is_ascii_control();
    }
    let is_control_or_space = matches!(code,
        0x80..=0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000);
    // Unicode's Default_Ignorable_Code_Point.
    let is_ignorable = matches!(code,
        0xad | 0x34f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f
        | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff
        | 0xffa0 | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff);
    let is_other_format = matches!(code,
        0x600..=0x605 | 0x6dd | 0x70f | 0x890 | 0x891 | 0x8e2 | 0xfff9..=0xfffb | 0x110bd
        | 0x110cd | 0x13430..=0x1343f);
    let is_blank = matches!(code, 0x2d7f | 0x2800 | 0xfffc | 0x13441 | 0x13442 | 0x16fe4 | 0x1d159);
    let is_private = matches!(code, 0xe000..=0xf8ff | 0xf0000..);
    let is_noncharacter = matches!(code, 0xfdd0..=0xfdef) || code & 0xfffe == 0xfffe;
    is_control_or_space
        || is_ignorable
        || is_other_format
        || is_blank
        || is_private
        || is_noncharacter
}

/// The text with each invisible character spelled out, as `\n` or `\u{fe0f}`. Within quotation
/// marks, goals of either logic read these back as what they stand for.
pub fn escape_invisible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_invisible) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        if is_invisible(character) {
            out.extend(character.escape_default());
        } else {
            out.push(character);
        }
    }
    out.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_control_and_every_other_space_is_invisible_and_no_letter_of_a_word_is() {
        let blank = (char::MIN..=char::MAX).filter(|it| it.is_control() || it.is_whitespace());
        assert_eq!(blank.filter(|&it| !is_invisible(it)).collect::<String>(), " ");
        assert_eq!(escape_invisible("é李 ⊑\u{3164}\t\u{e0100}"), "é李 ⊑\\u{3164}\\t\\u{e0100}");
    }
}
