//! Sorts the table of constants, which may have millions of entries.

use whycert_certs::datalog::Constant;

use crate::datalog::constants::Key;

/// So many bytes of a text are compared at a time, as one number.
const CHUNK: usize = 7;

/// The positions of the constants, which all differ, in ascending order of the constants. Records
/// come last.
pub(super) fn ascending(constants: &[Constant]) -> Vec<u32> {
    let (mut entries, mut others) = (Vec::<(u64, u32)>::with_capacity(constants.len()), Vec::new());
    for (position, constant) in (0..).zip(constants) {
        match constant {
            Constant::Number(_) | Constant::String(_) | Constant::Name(_) => {
                entries.push((0, position))
            }
            _ => others.push(position),
        }
    }
    others.sort_unstable_by_key(|&it| &constants[it as usize]);
    let mut tied = vec![(0..entries.len(), 0)];
    while let Some((range, round)) = tied.pop() {
        let (mut start, run) = (range.start, &mut entries[range]);
        run.iter_mut().for_each(|it| it.0 = digit(&constants[it.1 as usize], round));
        run.sort_unstable_by_key(|it| it.0);
        for same in run.chunk_by(|a, b| a.0 == b.0) {
            if same.len() > 1 {
                tied.push((start..start + same.len(), round + 1));
            }
            start += same.len();
        }
    }
    entries.into_iter().map(|it| it.1).chain(others).collect()
}

/// What is compared in each round: the kind, and then the integer or each chunk with its length.
fn digit(constant: &Constant, round: usize) -> u64 {
    match (Key::from(constant), round) {
        (Key::Number(_), 0) => 0,
        (Key::String(_), 0) => 1,
        (Key::Name(_), 0) => 2,
        (Key::Number(number), _) => number.cast_unsigned() ^ 1 << 63,
        (key, _) => {
            let rest = key.text().as_bytes().get((round - 1) * CHUNK..).unwrap_or_default();
            let length = rest.len().min(CHUNK);
            let mut bytes = [0; 8];
            bytes[..length].copy_from_slice(&rest[..length]);
            bytes[CHUNK] = length as u8;
            u64::from_be_bytes(bytes)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_the_constants() {
        let texts =
            ["", "\0", "a", "a\0", "abcdefg", "abcdefg\0", "abcdefgh", "abcdefghijklmno", "é"];
        let mut sorted: Vec<_> = [i64::MIN, -1 << 40, 1 << 40].map(Constant::Number).into();
        sorted.extend(texts.map(|it| Constant::String(it.into())));
        sorted.extend(texts.map(|it| Constant::Name(it.into())));
        assert!(sorted.is_sorted());
        sorted.reverse();
        assert!(ascending(&sorted).into_iter().eq((0..sorted.len() as u32).rev()));
    }
}
