//! What a Soufflé program is run for, and what Soufflé would build for that.

use whycert_certs::Lists;
use whycert_certs::datalog::RelationId;

use super::strata::{Strata, reached, uses};
use super::{Dialect, Document};

impl Document {
    /// The relations that a Soufflé program writes or prints, ascending. None in other dialects.
    pub fn results(&self) -> Vec<RelationId> {
        let written = self.outputs().iter().map(|output| &output.relation);
        let all = written.chain(self.printed()).chain(self.printed_sizes());
        let mut all: Vec<_> = all.copied().filter(|_| self.dialect() == Dialect::Souffle).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The relations to build whole for the sake of the `wanted` ones, ascending: those, all that no
    /// rule concludes, and those that they depend on. But of a relation that is `magic`, or `inline`
    /// and in no recursion, only the part that is looked up is needed. None is auxiliary.
    pub fn needed_for(&self, wanted: &[RelationId]) -> Vec<RelationId> {
        let (program, signature) = (self.program(), &self.source.signature);
        let (count, uses) = (program.relations.len(), uses(&program.rules));
        let needs = Lists::grouped(uses.iter().map(|it| (it.head, it.needed)));
        let (is_needed, strata) =
            (reached(count, &needs, wanted.to_vec()), Strata::new(count, &uses));
        let (mut is_derived, mut is_recursive) = (vec![false; count], vec![false; count]);
        for rule in &program.rules {
            is_derived[rule.head.relation as usize] = true;
            is_recursive[rule.head.relation as usize] |= strata.is_recursive(rule);
        }
        let is_built = |&relation: &RelationId| {
            let (at, shape) = (relation as usize, signature.shape(relation));
            let is_on_demand = shape.is_magic || shape.is_inline && !is_recursive[at];
            let is_own = !is_derived[at] || is_needed[at] && !is_on_demand;
            is_own && !shape.is_auxiliary || wanted.contains(&relation)
        };
        (0..count as RelationId).filter(is_built).collect()
    }
}
