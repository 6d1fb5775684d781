//! Alterations that know nothing of what a certificate means, so no field escapes them.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value;
use whycert_certs::Certificate;

/// A certificate as a JSON tree, with its nodes grouped by their paths without positions.
pub struct Outline {
    tree: Value,
    /// From `/evidence/el/steps/*` to the pointers `/evidence/el/steps/0` and so on.
    places: BTreeMap<String, Vec<String>>,
}

impl Outline {
    pub fn new(certificate: &Certificate) -> Outline {
        let tree = serde_json::to_value(certificate).expect("a certificate has a JSON form");
        let mut places = BTreeMap::<String, Vec<String>>::new();
        let mut pending = vec![(&tree, String::new(), String::new())];
        while let Some((node, field, pointer)) = pending.pop() {
            for (key, inner) in node.as_object().into_iter().flatten() {
                // The rules of the calculus are one field, or they would crowd out the rest.
                let name = if field.ends_with("/el/steps/*") { "rule" } else { key };
                pending.push((inner, format!("{field}/{name}"), format!("{pointer}/{key}")));
            }
            for (index, inner) in node.as_array().into_iter().flatten().enumerate() {
                pending.push((inner, format!("{field}/*"), format!("{pointer}/{index}")));
            }
            places.entry(field).or_default().push(pointer);
        }
        places.retain(|field, _| !["", "/theory"].contains(&field.as_str()));
        Outline { tree, places }
    }

    /// Alters one node of a random field, perhaps with material from the same field of `donor`.
    /// Gives `None` if the result is no certificate at all.
    pub fn alter(&self, donor: &Outline, rng: &mut Rng) -> Option<Certificate> {
        let (field, pointers) = rng.choice(&self.places)?;
        let source = if rng.bool() && donor.places.contains_key(field) { donor } else { self };
        let other = source.tree.pointer(rng.choice(&source.places[field])?)?;
        let mut tree = self.tree.clone();
        match tree.pointer_mut(rng.choice(pointers)?)? {
            node if rng.u8(..4) == 0 => *node = other.clone(),
            Value::Number(number) => *number = nearby(number.as_i64()?, rng).into(),
            Value::Array(items) => rearrange(items, other.as_array()?, rng)?,
            // The variant of an enum: keep its fields, and take the name of another.
            Value::Object(variant) if variant.len() == 1 => {
                let fields = variant.values().next()?.clone();
                let name = other.as_object()?.keys().next()?.clone();
                *variant = [(name, fields)].into_iter().collect();
            }
            node => *node = other.clone(),
        }
        serde_json::from_value(tree).ok()
    }
}

fn nearby(number: i64, rng: &mut Rng) -> i64 {
    match rng.u8(..12) {
        0 => 0,
        1 => -number,
        2 => [i32::MAX.into(), u32::MAX.into(), i32::MIN.into(), 1 << 16][rng.usize(..4)],
        3..6 => rng.i64(0..12),
        _ => number.saturating_add([-2, -1, -1, 1, 1, 2][rng.usize(..6)]),
    }
}

fn rearrange(items: &mut Vec<Value>, others: &[Value], rng: &mut Rng) -> Option<()> {
    let (here, there) = (rng.choice(0..items.len()), rng.choice(0..items.len()));
    match rng.u8(..9) {
        0 | 1 => drop(items.remove(here?)),
        2 => items.swap(here?, there?),
        3 => items.insert(here?, items[there?].clone()),
        4 => items.truncate(here?),
        5 => {
            items.truncate(here.unwrap_or(0));
            items.extend_from_slice(&others[rng.usize(..=others.len())..]);
        }
        6 => items.push(rng.choice(others)?.clone()),
        _ => {
            // Lists of numbers and of pairs are mostly ascending, so put the new item in its place.
            let new = rng.choice(others).cloned().filter(|_| rng.bool());
            items.push(new.unwrap_or(rng.u8(..12).into()));
            items.sort_by_key(|item| (item.as_u64(), item[0].as_u64(), item[1].as_u64()));
        }
    }
    Some(())
}

/// Changes, drops, repeats or swaps a few bytes, or cuts off the rest.
pub fn corrupt(bytes: &mut Vec<u8>, rng: &mut Rng) {
    for _ in 0..rng.usize(1..=2) {
        let Some((here, there)) = rng.choice(0..bytes.len()).zip(rng.choice(0..bytes.len())) else {
            return;
        };
        match rng.u8(..16) {
            0 => bytes.truncate(here),
            1 => drop(bytes.remove(here)),
            2 => bytes.insert(here, bytes[there]),
            3 => bytes.swap(here, there),
            4 | 5 => bytes[here] = rng.u8(..),
            6..9 => bytes[here] ^= 1 << rng.u8(..8),
            _ => bytes[here] = bytes[here].wrapping_add_signed(if rng.bool() { 1 } else { -1 }),
        }
    }
}
