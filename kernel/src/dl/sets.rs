//! Sets of a model's nodes. Most hold few of them or nearly all.

use whycert_certs::dl::Node;

use crate::failure::Result;
use crate::work::Meter;

/// The nodes of an ascending list, or all the others.
#[derive(Clone, Copy)]
pub(super) struct Set<Listed> {
    pub listed: Listed,
    pub is_complement: bool,
}

impl<Listed: AsRef<[Node]>> Set<Listed> {
    pub fn of(listed: Listed) -> Self {
        Set { listed, is_complement: false }
    }

    pub fn complement(self) -> Self {
        Set { is_complement: !self.is_complement, ..self }
    }

    pub fn borrowed(&self) -> Set<&[Node]> {
        Set { listed: self.listed.as_ref(), is_complement: self.is_complement }
    }

    pub fn has(&self, node: Node) -> bool {
        self.listed.as_ref().binary_search(&node).is_ok() != self.is_complement
    }

    /// Ascending, in a model with so many `nodes`.
    pub fn members(&self, nodes: Node, meter: &mut Meter) -> Result<Vec<Node>> {
        meter.spend(self.listed.as_ref().len())?;
        if !self.is_complement {
            return Ok(self.listed.as_ref().to_vec());
        }
        meter.spend(nodes as usize).map(|()| (0..nodes).filter(|&it| self.has(it)).collect())
    }
}

pub(super) fn intersection(sets: &[Set<&[Node]>], meter: &mut Meter) -> Result<Set<Vec<Node>>> {
    let shortest = sets.iter().filter(|it| !it.is_complement).min_by_key(|it| it.listed.len());
    if let Some(Set { listed, .. }) = shortest {
        meter.spend(listed.len().saturating_mul(sets.len()))?;
        let is_in_all = |node: &Node| sets.iter().all(|set| set.has(*node));
        return Ok(Set::of(listed.iter().copied().filter(is_in_all).collect()));
    }
    let mut outside = Vec::new();
    for set in sets {
        meter.peak((outside.len() + set.listed.len()) / 12)?;
        meter.spend(set.listed.len())?;
        outside.extend(set.listed);
    }
    outside.sort_unstable();
    outside.dedup();
    Ok(Set::of(outside).complement())
}
