//! The edges that one version of an ontology entails and another does not.
//!
//! Every property with every class would be millions of restrictions. So the comparison takes those
//! that either version gives cause to: each property with each class that occurs in a restriction on
//! it and, for a property of an edited property axiom, in a restriction on any that feeds it.

use std::collections::BTreeSet;

use whycert_certs::el::{Concept, ConceptId, Part, THING};
use whycert_certs::{Lists, Text};
use whycert_syntax::owl::vocabulary::is_built_in;
use whycert_syntax::owl::{self, Kind, Notation, Op, Restriction, TermId};
use whycert_verdict::{Checked, Result, Taxonomy, Verdict};

use crate::asserted::{self, entities, reachable};
use crate::edges::counterpart;
use crate::reasoner::unless_undecided;
use crate::{Edges, Reasoner};

/// The edges that each of two versions has over the other.
#[derive(Default)]
pub(super) struct EdgeDiff {
    pub gained: EdgeChanges,
    pub lost: EdgeChanges,
    /// Whether there may be others.
    pub is_open: bool,
    /// On the two classifications, if they were needed.
    pub verdict: Option<Verdict>,
}

#[derive(Default)]
pub(super) struct EdgeChanges {
    pub count: usize,
    /// The first of them, the direct ones first.
    pub listed: Vec<EdgeChange>,
}

pub(super) struct EdgeChange {
    pub text: String,
    pub goal: Text,
    /// Whether it is not inherited, and no edge of its subject and property leads further down.
    pub is_direct: bool,
}

impl Reasoner<'_> {
    /// Lists so many in each direction. There are none between programs, or beside an inconsistency.
    pub(super) fn edge_diff(
        &self,
        old: &Checked,
        new: &Checked,
        listed: usize,
    ) -> Result<EdgeDiff> {
        let is_consistent = |it: &Taxonomy| !it.is_inconsistent();
        let (Some(old), Some(new)) =
            (Taxonomy::of(old).filter(is_consistent), Taxonomy::of(new).filter(is_consistent))
        else {
            return Ok(EdgeDiff::default());
        };
        let restrictions = restrictions([old.ontology, new.ontology]);
        if restrictions.is_empty() {
            return Ok(EdgeDiff::default());
        }
        let edges = |side: &Taxonomy| unless_undecided(self.edges(side, &restrictions));
        let (before, after) = self.both(|| edges(&old), || edges(&new));
        let (Some(before), Some(after)) = (before?, after?) else {
            return Ok(EdgeDiff { is_open: true, ..EdgeDiff::default() });
        };
        Ok(EdgeDiff {
            gained: changes((&new, &after), (&old, &before), &restrictions, listed),
            lost: changes((&old, &before), (&new, &after), &restrictions, listed),
            is_open: !before.open.is_empty() || !after.open.is_empty(),
            verdict: Some(before.verdict.and(after.verdict)),
        })
    }
}

/// Ascending. There are none if no axiom is edited.
fn restrictions(versions: [&owl::Document; 2]) -> Vec<Restriction<'_>> {
    let [old, new] = versions;
    let (mut is_edited, mut rewired) = (false, BTreeSet::new());
    for (own, other) in [(old, new), (new, old)] {
        let terms = own.terms();
        for (_, axiom) in asserted::axioms(own).filter(|it| other.counterpart(own, it.0).is_none())
        {
            is_edited = true;
            if terms
                .args(axiom)
                .first()
                .is_some_and(|&it| Kind::RoleOrChain.admits(terms.op(it).kind()))
            {
                rewired.extend(entities(terms, axiom).into_iter().map(|it| terms.text(it)));
            }
        }
    }
    let mut all = BTreeSet::new();
    for ontology in versions.into_iter().filter(|_| is_edited) {
        let (terms, fillers) = (ontology.terms(), fillers(ontology));
        let feeding = asserted::feeding_properties(ontology);
        let is_named = |op, term| terms.op(term) == op && !is_built_in(op, terms.text(term));
        for property in terms.ids().filter(|&it| is_named(Op::ObjectProperty, it)) {
            let is_rewired = rewired.contains(terms.text(property));
            let sources =
                reachable([property], |it| feeding.of(it).iter().copied().filter(|_| is_rewired));
            let fillers = sources.into_iter().flat_map(|it| fillers.of(it));
            all.extend(fillers.filter(|&&it| is_named(Op::Class, it)).map(|&filler| Restriction {
                property: terms.text(property),
                filler: terms.text(filler),
            }));
        }
    }
    all.into_iter().collect()
}

/// For each property's term, the entities within its restrictions and its ranges.
fn fillers(ontology: &owl::Document) -> Lists<TermId> {
    let (terms, mut pairs) = (ontology.terms(), Vec::new());
    for term in terms.ids() {
        if let [.., property, filler] = *terms.args(term)
            && terms.op(property) == Op::ObjectProperty
            && terms.op(filler).kind() == Kind::Class
            && terms.op(term) != Op::ObjectPropertyDomain
        {
            pairs.extend(entities(terms, filler).into_iter().map(|it| (property, it)));
        }
    }
    Lists::grouped(pairs.into_iter())
}

/// Whether an individual may be more than a thing just because it has a name.
pub(super) fn has_keys_or_rules(ontology: &owl::Document) -> bool {
    ontology.ontology().core.parts.iter().any(|it| matches!(it.0, Part::Key(..)))
        || ontology.has_rules()
}

fn changes(
    (has, own): (&Taxonomy, &Edges),
    (lacks, other): (&Taxonomy, &Edges),
    restrictions: &[Restriction],
    listed: usize,
) -> EdgeChanges {
    let fillers = Vec::from_iter(restrictions.iter().map(|it| has.ontology.class(it.filler)));
    let is_strictly_below =
        |sub, sup| has.is_below(sub, sup) && !has.is_below(sup, sub) && sub != sup;
    let is_direct = |subject: ConceptId, edge: u32| {
        let inherits = |sup| {
            is_strictly_below(subject, sup) && own.by_subject.of(sup).binary_search(&edge).is_ok()
        };
        let is_narrower = |&it: &u32| {
            restrictions[it as usize].property == restrictions[edge as usize].property
                && fillers[it as usize]
                    .zip(fillers[edge as usize])
                    .is_some_and(|(sub, sup)| is_strictly_below(sub, sup))
        };
        !has.superclasses(subject).any(inherits)
            && !own.by_subject.of(subject).iter().any(is_narrower)
    };
    let (has_keys, mut found) = (has_keys_or_rules(lacks.ontology), Vec::new());
    for subject in has.ontology.ontology().subjects() {
        // A new name has just the edges that everything has, unless a key or a rule applies to it.
        let there = match counterpart(has, subject, lacks.ontology) {
            None if has_keys && has.kind(subject) == Concept::Individual => continue,
            known => known.unwrap_or(THING),
        };
        if !lacks.is_unsatisfiable(there) && other.open.binary_search(&there).is_err() {
            let is_new = |edge: &&u32| other.by_subject.of(there).binary_search(edge).is_err();
            let edges = own.by_subject.of(subject).iter().filter(is_new);
            found.extend(edges.map(|&edge| (!is_direct(subject, edge), subject, edge)));
        }
    }
    found.sort_unstable();
    let change = |&(is_indirect, subject, edge): &(bool, ConceptId, u32)| {
        let text =
            |notation| has.ontology.edge_text(subject, restrictions[edge as usize], notation);
        EdgeChange {
            text: text(Notation::Manchester),
            goal: text(Notation::Canonical).into(),
            is_direct: !is_indirect,
        }
    };
    EdgeChanges { count: found.len(), listed: found.iter().take(listed).map(change).collect() }
}
