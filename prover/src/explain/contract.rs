//! Expand–contract: one minimal set from a black box.
//!
//! The result is that of the textbook method, which adds axioms in order until the set works and
//! then tries to drop each in order. Both phases move in strides here, to ask fewer questions.

use super::oracle::Cached;
use super::{Kind, Var};
use crate::Error;

/// A minimal working subset of `candidates`, which must work.
pub(super) fn expand_contract(
    oracle: &mut Cached,
    kind: Kind,
    mut candidates: Vec<Var>,
) -> Result<Vec<Var>, Error> {
    let (mut low, mut high) = (0, candidates.len());
    while low < high {
        let middle = low.midpoint(high);
        if oracle.works(kind, &candidates[..middle])? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    candidates.truncate(high);

    // The last axiom is needed, since the set did not work before it came.
    let (mut needed, mut stride) = (0, 1);
    while needed + 1 < candidates.len() {
        stride = stride.min(candidates.len() - 1 - needed);
        let rest = [&candidates[..needed], &candidates[needed + stride..]].concat();
        if oracle.works(kind, &rest)? {
            candidates = rest;
            stride *= 2;
        } else if stride == 1 {
            needed += 1;
        } else {
            stride /= 2;
        }
    }
    Ok(candidates)
}
