//! How likely each axiom is to be the mistake.
//!
//! An axiom that many sound classes live with has stood a test that the others have not. So to
//! blame one has a *cost*: a fixed one for supposing a mistake at all, and one for each name that
//! it reaches. The likeliest repair is the one with the least total.

use rustc_hash::FxHashMap;
use whycert_certs::el::{ConceptId, NOTHING};
use whycert_certs::{AxiomId, Lists};
use whycert_syntax::owl::{Op, TermId};
use whycert_verdict::Taxonomy;

use crate::asserted::{self, entities, reachable};
use crate::view::Grounds;

/// One more mistake is as unlikely as one in an axiom that so many more names live with.
const MISTAKE: f64 = 50.0;
/// Disjointness, general inclusions and axioms about properties are written seldom and with care.
const SCHEMA: f64 = 60.0;
/// These factors outweigh any reach, and the second outweighs the first.
const IMPORTED: f64 = 1e6;
const OLD: f64 = 1e12;

/// Weighs the axioms of one classified ontology.
pub(super) struct Suspicion<'a> {
    taxonomy: &'a Taxonomy<'a>,
    recent: Option<&'a [AxiomId]>,
    children: Lists<ConceptId>,
    feeding: Lists<TermId>,
    /// For each entity's term, how often axioms about sound names use it in an expression or a link.
    uses: Vec<usize>,
    reaches: FxHashMap<TermId, usize>,
}

impl<'a> Suspicion<'a> {
    /// `recent` is ascending.
    pub fn new(taxonomy: &'a Taxonomy<'a>, recent: Option<&'a [AxiomId]>) -> Suspicion<'a> {
        let (ontology, terms) = (taxonomy.ontology, taxonomy.ontology.terms());
        let below = asserted::subsumptions(ontology).into_iter().map(|(sub, sup)| (sup, sub));
        let mut suspicion = Suspicion {
            taxonomy,
            recent,
            children: Lists::grouped(below),
            feeding: asserted::feeding_properties(ontology),
            uses: vec![0; terms.ids().len()],
            reaches: FxHashMap::default(),
        };
        for (_, axiom) in asserted::axioms(ontology) {
            let is_sound =
                |&it: &TermId| ontology.concept_of(it).is_none_or(|it| suspicion.is_sound(it));
            if suspicion.is_schema(axiom) || !suspicion.subjects(axiom).iter().all(is_sound) {
                continue;
            }
            let used = terms.args(axiom).iter().filter(|&&it| terms.op(it) != Op::Class);
            used.flat_map(|&it| entities(terms, it))
                .for_each(|it| suspicion.uses[it as usize] += 1);
        }
        suspicion
    }

    /// What speaks for and against blaming an axiom.
    pub fn grounds(&mut self, axiom: AxiomId) -> Grounds {
        let (ontology, term) = (self.taxonomy.ontology, self.taxonomy.ontology.axiom_term(axiom));
        let reaches = self.subjects(term).into_iter().map(|it| self.reach(it));
        Grounds {
            reach: match ontology.terms().op(term) {
                Op::DisjointClasses | Op::DisjointUnion => reaches.sum(),
                _ => reaches.min().unwrap_or(0),
            },
            recent: self.recent.map(|it| it.binary_search(&axiom).is_ok()),
            imported: ontology.axiom_sources(axiom).any(|it| it.file != 0),
        }
    }

    /// Positive. Among equals the later axiom costs less, since files grow at the end.
    pub fn cost(&mut self, axiom: AxiomId) -> f64 {
        let ontology = self.taxonomy.ontology;
        let Grounds { reach, recent, imported } = self.grounds(axiom);
        let kind = if self.is_schema(ontology.axiom_term(axiom)) { SCHEMA } else { 0.0 };
        let earliness = 1.0 / f64::from(ontology.axiom_number(axiom) + 1);
        (MISTAKE + kind + reach as f64 + earliness)
            * if imported { IMPORTED } else { 1.0 }
            * if recent == Some(false) { OLD } else { 1.0 }
    }

    /// In an inconsistent ontology the classification tells no class from another.
    fn is_sound(&self, name: ConceptId) -> bool {
        self.taxonomy.is_inconsistent() || !self.taxonomy.is_unsatisfiable(name)
    }

    /// Whether the axiom is anything but a statement about one named class, or about individuals.
    fn is_schema(&self, axiom: TermId) -> bool {
        let (ontology, terms) = (self.taxonomy.ontology, self.taxonomy.ontology.terms());
        let is_named = |&term: &TermId| terms.op(term) == Op::Class;
        match (terms.op(axiom), terms.args(axiom)) {
            (Op::SubClassOf, &[sub, sup]) => {
                !is_named(&sub)
                    || terms.op(sup) == Op::ObjectComplementOf
                    || ontology.concept_of(sup) == Some(NOTHING)
            }
            (Op::EquivalentClasses, members) => !members.iter().any(is_named),
            (op, _) => op < Op::SameIndividual,
        }
    }

    /// The entities that an axiom is about.
    fn subjects(&self, axiom: TermId) -> Vec<TermId> {
        let terms = self.taxonomy.ontology.terms();
        match (terms.op(axiom), terms.args(axiom)) {
            (Op::EquivalentClasses, members) if !self.is_schema(axiom) => {
                members.iter().copied().filter(|&it| terms.op(it) == Op::Class).collect()
            }
            (op, _) if op >= Op::SameIndividual => Vec::new(),
            (op, &[first, ..])
                if op != Op::InverseObjectProperties && !op.signature().0.is_empty() =>
            {
                entities(terms, first)
            }
            _ => entities(terms, axiom),
        }
    }

    /// The sound names at or below a class, and its uses; or the uses of all that feeds a property.
    fn reach(&mut self, entity: TermId) -> usize {
        if let Some(&known) = self.reaches.get(&entity) {
            return known;
        }
        let reach = match self.taxonomy.ontology.concept_of(entity) {
            Some(name) if !self.is_sound(name) => 0,
            Some(name) => {
                let sound =
                    |it| self.children.of(it).iter().copied().filter(|&it| self.is_sound(it));
                reachable([name], sound).len() + self.uses[entity as usize]
            }
            None => {
                let feeding = reachable([entity], |it| self.feeding.of(it).iter().copied());
                feeding.into_iter().map(|it| self.uses[it as usize]).sum()
            }
        };
        self.reaches.insert(entity, reach);
        reach
    }
}
