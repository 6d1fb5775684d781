//! Asserted subsumptions that an ontology does not need.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::el::{Concept, ConceptId};
use whycert_certs::{AxiomId, Text};
use whycert_syntax::owl::Op;
use whycert_verdict::{Result, Taxonomy};

use crate::{Reasoner, asserted};

/// `sub SubClassOf sup`, as an axiom between two named classes.
#[derive(Clone, Copy)]
struct Link {
    axiom: AxiomId,
    sub: ConceptId,
    sup: ConceptId,
}

impl Reasoner<'_> {
    /// The asserted subsumptions that skip a level of the taxonomy, in source order, as far as the
    /// kernel verifies that they all still follow once they are all removed.
    pub fn redundant(&self, taxonomy: &Taxonomy) -> Result<Vec<AxiomId>> {
        let mut links = shortcuts(taxonomy);
        loop {
            let mut axioms = Vec::from_iter(links.iter().map(|it| it.axiom));
            let goal = |it: &Link| taxonomy.ontology.subsumption_goal(it.sub, it.sup);
            let (goals, reduced) =
                (Vec::from_iter(links.iter().map(goal)), self.document().without(&axioms));
            let follow =
                FxHashSet::<Text>::from_iter(self.about(&reduced).answered(&goals, true)?.0);
            let failed = links.iter().zip(&goals).filter(|it| !follow.contains(it.1));
            let needed = needed(taxonomy, &Vec::from_iter(failed.map(|it| *it.0)));
            if needed.is_empty() {
                axioms.sort_by_cached_key(|&it| self.document().axiom_number(it));
                return Ok(axioms);
            }
            links.retain(|it| !needed.contains(&it.axiom));
        }
    }
}

/// The links of satisfiable classes that have another class strictly between their ends.
fn shortcuts(taxonomy: &Taxonomy) -> Vec<Link> {
    let (ontology, terms) = (taxonomy.ontology, taxonomy.ontology.terms());
    let link = |(axiom, term)| {
        let (Op::SubClassOf, &[sub, sup]) = (terms.op(term), terms.args(term)) else { return None };
        let class =
            |term| ontology.concept_of(term).filter(|&it| taxonomy.kind(it) == Concept::Class);
        Some(Link { axiom, sub: class(sub)?, sup: class(sup)? })
    };
    let is_under =
        |sub, sup| sub != sup && taxonomy.is_below(sub, sup) && !taxonomy.is_below(sup, sub);
    let skips = |it: &Link| {
        taxonomy.superclasses(it.sub).any(|via| is_under(it.sub, via) && is_under(via, it.sup))
    };
    asserted::axioms(ontology).filter_map(link).filter(skips).collect()
}

/// Those of the `failed` links to put back. A definition may need a link in order to place the very
/// class that the link skips. Links that span such a one may follow once it is back.
fn needed(taxonomy: &Taxonomy, failed: &[Link]) -> FxHashSet<AxiomId> {
    let mut by_subclass = FxHashMap::<ConceptId, Vec<Link>>::default();
    failed.iter().for_each(|&it| by_subclass.entry(it.sub).or_default().push(it));
    let is_within = |sub, sup| sub == sup || taxonomy.is_below(sub, sup);
    let spans = |outer: &Link, inner: &Link| {
        is_within(outer.sub, inner.sub) && is_within(inner.sup, outer.sup)
    };
    let is_innermost = |link: &&Link| {
        let above = taxonomy.superclasses(link.sub).chain([link.sub]);
        let mut others = above.filter_map(|it| by_subclass.get(&it)).flatten();
        !others.any(|other| spans(link, other) && !spans(other, link))
    };
    // Where the taxonomy is open, spanning need not be an order.
    let innermost = Vec::from_iter(failed.iter().filter(is_innermost).copied());
    if innermost.is_empty() { failed } else { &innermost }.iter().map(|it| it.axiom).collect()
}
