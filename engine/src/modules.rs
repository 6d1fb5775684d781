//! Locality-based modules: the few axioms of a large ontology that can bear on some statements.
//!
//! An axiom is *local* if it is true once every class and property outside a signature is empty.
//! The module takes each axiom that is not, and adds its names to the signature. It then holds every
//! justification of every statement over that signature. No verdict rests on this: what the kernel
//! verifies to follow from a module follows from the ontology, whatever the module lacks.

use rustc_hash::FxHashSet;
use whycert_certs::{AxiomId, Lists, Text};
use whycert_syntax::owl::vocabulary::is_built_in;
use whycert_syntax::owl::{Document, Op, TermId, Terms};

use crate::asserted::{axioms, entities};

/// To copy more than one in so many axioms takes longer than to reason with them all.
const LARGEST_SHARE: usize = 8;

/// Finds the modules of one ontology, each in time that does not grow with the rest.
pub struct Modules {
    /// For each entity's term, the axioms that may cease to be local when it joins the signature.
    watching: Lists<AxiomId>,
    /// The axioms that are never local.
    global: Vec<AxiomId>,
}

impl Modules {
    /// None if the ontology has anonymous individuals, which would have other names in a module.
    pub fn new(ontology: &Document) -> Option<Modules> {
        let (terms, nothing) = (ontology.terms(), FxHashSet::default());
        let (mut watching, mut global) = (Vec::new(), Vec::new());
        for (axiom, term) in axioms(ontology) {
            let watched = if terms.op(term) == Op::SubClassOf { terms.args(term)[0] } else { term };
            match is_local(terms, term, &nothing) {
                true => watching.extend(entities(terms, watched).into_iter().map(|it| (it, axiom))),
                false => global.push(axiom),
            }
        }
        let is_named = terms.ids().all(|it| terms.op(it) != Op::AnonymousIndividual);
        is_named.then(|| Modules { watching: Lists::grouped(watching.iter().copied()), global })
    }

    /// The module of some statements in canonical text, unless it is large. It has those of them that
    /// are axioms, and the `cited` axioms. They keep their numbers and places, but not their ids.
    pub fn of(&self, ontology: &Document, texts: &[Text], cited: &[AxiomId]) -> Option<Document> {
        let (terms, most) = (ontology.terms(), ontology.ontology().axioms.len() / LARGEST_SHARE);
        if self.global.len() >= most {
            return None;
        }
        let stated = Vec::from_iter(texts.iter().map(|text| (AxiomId(0), text.clone())));
        let known = terms.find_copies(ontology.rewritten(&stated).ok()?.terms());
        let known = known.into_iter().flatten();
        let mut names = Vec::from_iter(known.clone().filter(|&it| terms.op(it).is_entity()));
        let mut joining = Vec::from_iter(known.filter_map(|it| ontology.axiom_of(it)));
        joining.extend(self.global.iter().chain(cited));
        let (mut signature, mut module) = (FxHashSet::default(), FxHashSet::default());
        while module.len() <= most {
            if let Some(axiom) = joining.pop() {
                if module.insert(axiom) {
                    names.extend(entities(terms, ontology.axiom_term(axiom)));
                }
            } else if let Some(name) = names.pop() {
                if signature.insert(name) {
                    let joins =
                        |&&it: &&AxiomId| !is_local(terms, ontology.axiom_term(it), &signature);
                    joining.extend(self.watching.of(name).iter().filter(joins));
                }
            } else {
                return Some(ontology.excerpt(&Vec::from_iter(module)));
            }
        }
        None
    }
}

/// Whether the axiom is true by its form, if all outside the signature is empty.
fn is_local(terms: &Terms, axiom: TermId, signature: &FxHashSet<TermId>) -> bool {
    use Op::*;
    let args = terms.args(axiom);
    let mut inhabited = args.iter().filter(|&&it| !is_empty(terms, it, signature));
    match terms.op(axiom) {
        EquivalentClasses | EquivalentObjectProperties | EquivalentDataProperties => {
            inhabited.next().is_none()
        }
        InverseObjectProperties | DisjointUnion => inhabited.next().is_none(),
        DisjointClasses | DisjointObjectProperties | DisjointDataProperties => {
            inhabited.nth(1).is_none()
        }
        SubClassOf | SubObjectPropertyOf | SubDataPropertyOf | HasKey => {
            is_empty(terms, args[0], signature)
        }
        ObjectPropertyDomain | ObjectPropertyRange | DataPropertyDomain | DataPropertyRange => {
            is_empty(terms, args[0], signature)
        }
        FunctionalObjectProperty | InverseFunctionalObjectProperty | FunctionalDataProperty => {
            inhabited.next().is_none()
        }
        TransitiveObjectProperty | SymmetricObjectProperty => inhabited.next().is_none(),
        AsymmetricObjectProperty | IrreflexiveObjectProperty => inhabited.next().is_none(),
        _ => false,
    }
}

/// Whether a class expression or property is empty by its form, if all outside the signature is.
fn is_empty(terms: &Terms, term: TermId, signature: &FxHashSet<TermId>) -> bool {
    use Op::*;
    let mut empty = terms.args(term).iter().map(|&it| is_empty(terms, it, signature));
    match terms.op(term) {
        op @ (Class | ObjectProperty | DataProperty) => {
            !signature.contains(&term) && !is_built_in(op, terms.text(term))
        }
        ObjectIntersectionOf | ObjectPropertyChain | ObjectInverseOf => empty.any(|it| it),
        ObjectSomeValuesFrom | ObjectHasValue | ObjectHasSelf => empty.any(|it| it),
        DataSomeValuesFrom | DataHasValue => empty.any(|it| it),
        ObjectUnionOf => empty.all(|it| it),
        ObjectMinCardinality
        | ObjectExactCardinality
        | DataMinCardinality
        | DataExactCardinality => terms.text(terms.args(term)[0]) != "0" && empty.any(|it| it),
        _ => false,
    }
}
