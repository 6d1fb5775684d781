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
    /// rule concludes, and those that they depend on and that are not [`Document::on_demand`]. None
    /// is auxiliary.
    pub fn needed_for(&self, wanted: &[RelationId]) -> Vec<RelationId> {
        let (program, on_demand) = (self.program(), self.on_demand());
        let needs = Lists::grouped(uses(&program.rules).iter().map(|it| (it.head, it.needed)));
        let is_needed = reached(program.relations.len(), &needs, wanted.to_vec());
        let mut is_derived = vec![false; program.relations.len()];
        program.rules.iter().for_each(|rule| is_derived[rule.head.relation] = true);
        let is_built = |&it: &RelationId| {
            let is_own = !is_derived[it] || is_needed[it] && on_demand.binary_search(&it).is_err();
            is_own && !self.is_auxiliary(it) || wanted.contains(&it)
        };
        RelationId::below(program.relations.len()).filter(is_built).collect()
    }

    /// The relations of which only the part that is looked up is needed, ascending: those that are
    /// `magic`, or `inline` and in no recursion.
    pub fn on_demand(&self) -> Vec<RelationId> {
        let (rules, shapes) = (&self.program().rules, &self.source.signature.shapes);
        let mut is_inline = Vec::from_iter(shapes.iter().map(|shape| shape.is_inline));
        if is_inline.contains(&true) {
            let strata = Strata::new(shapes.len(), &uses(rules));
            let recursive = rules.iter().filter(|rule| strata.is_recursive(rule));
            recursive.for_each(|rule| is_inline[rule.head.relation] = false);
        }
        let all = RelationId::all().zip(shapes).zip(is_inline);
        all.filter(|((_, shape), is_inline)| (shape.is_magic || *is_inline) && !shape.is_auxiliary)
            .map(|it| it.0.0)
            .collect()
    }
}
