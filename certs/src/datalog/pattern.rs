//! Soufflé reads the pattern of `match` as ECMAScript does, and the kernel as `regex-lite` does.

use std::borrow::Cow;

/// Each byte as the character of that number, since a pattern matches bytes.
pub fn bytes_as_chars(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.bytes().map(char::from).collect() }
}

/// The first construct of a pattern that the two read differently. Flags pass: Soufflé has no
/// reading of them.
pub fn disputed(pattern: &str) -> Option<&'static str> {
    let has_space =
        |count: &[u8]| count.iter().take_while(|&&it| it != b'}').any(u8::is_ascii_whitespace);
    let (mut rest, mut in_class) = (pattern.as_bytes(), false);
    loop {
        rest = match (rest, in_class) {
            ([], _) => return None,
            ([b'\\', b'1'..=b'9', ..], _) => return Some("back references"),
            ([b'\\', b'<' | b'>', ..], _) => return Some("`\\<` and `\\>`"),
            ([b'\\', b'u' | b'x', b'{', ..], _) => return Some("`\\x{}` and `\\u{}`"),
            ([b'\\', b'u', after @ ..], _) if !after.starts_with(b"00") => {
                return Some("`\\u` past one byte");
            }
            ([b'(', b'?', b'P' | b'<', ..], false) => return Some("named groups"),
            ([b'{', after @ ..], false) if has_space(after) => return Some("spaces in `{ }`"),
            ([b'[', b':', after @ ..], true)
                if [&b"^"[..], b"word", b"ascii"].iter().any(|it| after.starts_with(it)) =>
            {
                return Some("this named class");
            }
            ([b'\\', letter, ..], _)
                if letter.is_ascii_alphanumeric() && !b"bBdDfnrsStuvwWx".contains(letter) =>
            {
                return Some("this escaped letter or digit");
            }
            ([b'\\', _, after @ ..], _) => after,
            ([b'(', b'?', b'=' | b'!', ..], false) => return Some("look-ahead"),
            ([b'[', b']', ..] | [b'[', b'^', b']', ..], false) => return Some("`[]` and `[^]`"),
            ([b'[', b':', after @ ..] | [b':', b']', after @ ..], true) => after,
            ([b'[', ..] | [b'&', b'&', ..] | [b'-', b'-', ..] | [b'~', b'~', ..], true) => {
                return Some("`[`, `&&`, `--` and `~~` within brackets, unless escaped");
            }
            ([byte, after @ ..], _) => {
                in_class = *byte == b'[' || (in_class && *byte != b']');
                after
            }
        };
    }
}
