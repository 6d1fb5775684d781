//! The compact forms of ascending ids and of sorted texts, and the steps that a claim needs.

use whycert_certs::{Id, Lists, StepId, Text};

/// Turns ascending ids into gaps, or gaps into ids.
#[derive(Default)]
pub struct Gaps(u32);

impl Gaps {
    pub fn gap(&mut self, id: impl Id) -> u32 {
        id.into() - std::mem::replace(&mut self.0, id.into())
    }

    pub fn id<I: Id>(&mut self, gap: u32) -> I {
        self.0 = self.0.saturating_add(gap);
        self.0.into()
    }
}

/// Front coding: a text leaves out up to 255 bytes that it shares with the one before.
#[derive(Default)]
pub struct Prefixes(String);

impl Prefixes {
    pub fn shorten(&mut self, text: &str) -> (u8, Text) {
        let same = self.0.chars().zip(text.chars()).take_while(|(a, b)| a == b);
        let ends = same.scan(0_u8, |end, (it, _)| {
            *end = end.checked_add(it.len_utf8() as u8)?;
            Some(*end)
        });
        let shared = ends.last().unwrap_or(0);
        text.clone_into(&mut self.0);
        (shared, text[shared.into()..].into())
    }

    pub fn restore(&mut self, shared: u8, rest: &str) -> Option<&str> {
        self.0.is_char_boundary(shared.into()).then(|| {
            self.0.replace_range(usize::from(shared).., rest);
            &*self.0
        })
    }
}

/// The `roots` and all the steps that they rest on, ascending. Premises come before their step.
pub fn ancestors(premises: &Lists<StepId>, roots: impl Iterator<Item = StepId>) -> Vec<StepId> {
    let mut is_needed = vec![false; premises.len()];
    roots.for_each(|root| is_needed[root] = true);
    for (step, premises) in premises.iter().enumerate().rev() {
        if is_needed[step] {
            premises.iter().for_each(|&premise| is_needed[premise] = true);
        }
    }
    StepId::all().zip(is_needed).filter(|it| it.1).map(|it| it.0).collect()
}

/// The step that lies so far `back` from another, which must be an earlier one.
pub fn premise(step: StepId, back: u32) -> Option<StepId> {
    step.0.checked_sub(back).filter(|_| back > 0).map(StepId)
}

pub fn ascending<T: Ord>(mut ids: Vec<T>) -> Vec<T> {
    ids.sort_unstable();
    ids.dedup();
    ids
}
