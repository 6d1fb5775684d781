//! How many values have a given length.

use std::sync::LazyLock;

use super::xml::is_xml_char;
use super::{Value, continues_name, starts_name};

/// `xsd:string` and those derived from it, each within the next.
const STRINGS: [&str; 7] =
    ["language", "NCName", "Name", "NMTOKEN", "token", "normalizedString", "string"];

/// A count from this up is given as this.
pub const MANY: u64 = 1 << 32;
/// Each datatype has [`MANY`] values of every greater length.
const LONGEST_COUNTED: u32 = 5;

/// One character of each class that the datatypes tell apart.
const SAMPLES: [char; 9] = ['a', '0', '-', ':', ' ', '\n', '_', '.', '!'];

/// How many characters each of the samples stands for.
static CLASS_SIZES: LazyLock<[u64; 9]> = LazyLock::new(|| {
    let mut sizes = [0; 9];
    for character in (char::MIN..=char::MAX).filter(|&it| is_xml_char(it)) {
        sizes[match character {
            'a'..='z' | 'A'..='Z' => 0,
            '0'..='9' => 1,
            '-' => 2,
            ':' => 3,
            ' ' => 4,
            '\t' | '\n' | '\r' => 5,
            _ if starts_name(character) => 6,
            _ if continues_name(character) => 7,
            _ => 8,
        }] += 1;
    }
    sizes
});

/// The values of this length that are in the datatype and in none derived from it, up to [`MANY`].
pub fn of_length(datatype: &str, length: u64) -> u64 {
    let Some(length) = u32::try_from(length).ok().filter(|&it| it <= LONGEST_COUNTED) else {
        return MANY;
    };
    let count = match datatype {
        "hexBinary" | "base64Binary" => 256_u64.pow(length),
        "anyURI" => CLASS_SIZES.iter().sum::<u64>().saturating_pow(length),
        _ => strings(datatype, &mut String::new(), length),
    };
    count.min(MANY)
}

/// The ways to add so many characters to the text, to make a string of just this datatype.
fn strings(datatype: &str, text: &mut String, more: u32) -> u64 {
    if more == 0 {
        let least = STRINGS.iter().find(|name| Value::parse(text, name).is_some());
        return u64::from(least == Some(&datatype));
    }
    let mut count = 0_u64;
    for (sample, size) in SAMPLES.into_iter().zip(*CLASS_SIZES) {
        if count < MANY {
            text.push(sample);
            count = count.saturating_add(strings(datatype, text, more - 1).saturating_mul(size));
            text.pop();
        }
    }
    count
}
