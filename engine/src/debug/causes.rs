//! Unsatisfiable classes and properties, each with axioms that make it so.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use whycert_certs::el::{ConceptId, NOTHING, THING};
use whycert_certs::{AxiomId, Text};
use whycert_kernel::Statement;
use whycert_prover::explain::Request;
use whycert_syntax::Document;
use whycert_syntax::owl::Property;
use whycert_verdict::{Checked, Result, RootCauses, Taxonomy, Verdict};

use crate::Reasoner;
use crate::reasoner::unless_undecided;
use crate::view::{Derivation, Entity};

/// So many causes get a justification at a time. The others have a proof.
const MOST_JUSTIFIED: usize = 200;

/// A class or property that may be unsatisfiable.
#[derive(Clone)]
pub(super) struct Suspect {
    pub entity: Entity,
    /// That it is.
    pub goal: Text,
}

impl Suspect {
    pub fn class(taxonomy: &Taxonomy, class: ConceptId) -> Suspect {
        let (name, iri) = (taxonomy.name(class), taxonomy.iri(class).into());
        let goal = taxonomy.ontology.subsumption_goal(class, NOTHING);
        Suspect { entity: Entity { name, iri, is_property: false }, goal }
    }

    pub fn property(Property { name, iri, emptiness, .. }: Property) -> Suspect {
        Suspect { entity: Entity { name, iri, is_property: true }, goal: emptiness }
    }
}

/// A suspect that is verified to be unsatisfiable, with those that are derived from it.
pub(super) struct Cause {
    pub suspect: Suspect,
    pub derived: Vec<Entity>,
    /// The axioms of its proof, ascending.
    pub axioms: Vec<AxiomId>,
    /// Whether none of them is spare.
    pub is_justified: bool,
}

/// What the kernel has verified of some suspects.
pub(super) struct Inquiry<'a> {
    /// Those that are unsatisfiable.
    pub causes: Vec<Cause>,
    /// On the claim that the others are not.
    pub verdict: Verdict,
    pub checked: Checked<'a>,
}

/// The roots as far as the classification's proofs show, those with the most derived classes first.
pub(super) fn roots(taxonomy: &Taxonomy, causes: &RootCauses) -> Vec<Cause> {
    let mut derived: BTreeMap<ConceptId, Vec<Entity>> = BTreeMap::new();
    for class in taxonomy.unsatisfiable() {
        let origin = causes.root(class);
        let entity = (origin != class).then(|| Suspect::class(taxonomy, class).entity);
        derived.entry(origin).or_default().extend(entity);
    }
    let root = |(class, derived)| Cause {
        suspect: Suspect::class(taxonomy, class),
        derived,
        axioms: causes.axioms(class),
        is_justified: false,
    };
    let mut roots = Vec::from_iter(derived.into_iter().map(root));
    roots.sort_by_key(|it| Reverse(it.derived.len()));
    roots
}

/// Every class that is not known to be satisfiable: first those that no other is derived from, whose
/// number is the second result.
pub(super) fn doubted_classes(taxonomy: &Taxonomy, causes: &RootCauses) -> (Vec<Suspect>, usize) {
    let open =
        taxonomy.open().iter().filter(|&&it| taxonomy.ontology.class(taxonomy.iri(it)) == Some(it));
    let thing = taxonomy.is_inconsistent().then_some(THING);
    let mut classes =
        Vec::from_iter(thing.into_iter().chain(taxonomy.unsatisfiable()).chain(open.copied()));
    classes.sort_by_key(|&it| causes.has_derived(it));
    let leaves = classes.partition_point(|&it| !causes.has_derived(it));
    (classes.into_iter().map(|it| Suspect::class(taxonomy, it)).collect(), leaves)
}

/// Maps the axioms of a document that was made from `whole` to those of `whole`.
pub(super) struct Originals(FxHashMap<u32, AxiomId>);

impl Originals {
    /// Of these axioms of `whole`.
    pub fn new(whole: &Document, axioms: impl Iterator<Item = AxiomId>) -> Originals {
        Originals(axioms.map(|it| (whole.axiom_number(it), it)).collect())
    }

    /// Ascending.
    pub fn of(&self, part: &Document, axioms: &[AxiomId]) -> Vec<AxiomId> {
        let mut originals = Vec::from_iter(axioms.iter().map(|&it| self.0[&part.axiom_number(it)]));
        originals.sort_unstable();
        originals
    }
}

impl<'a> Reasoner<'a> {
    /// Asks whether each suspect is unsatisfiable. There is at least one.
    pub(super) fn inquire(&self, suspects: &[&Suspect]) -> Result<Inquiry<'a>> {
        let goals = Vec::from_iter(suspects.iter().map(|it| it.goal.clone()));
        let checked = self.prove(self.document().reread(&goals)?)?;
        let (derivation, mut causes) = (Derivation::of(&checked), Vec::new());
        for finding in checked.findings() {
            if let Statement::Entailed(goal) = finding.statement {
                let (suspect, axioms) = (suspects[goal as usize].clone(), derivation.axioms(goal));
                causes.push(Cause { suspect, derived: Vec::new(), axioms, is_justified: false });
            }
        }
        let verdicts = (0..suspects.len()).map(|it| checked.verdict(it));
        let verdict = verdicts.reduce(Verdict::and).unwrap_or(Verdict::UNDECIDED);
        Ok(Inquiry { causes, verdict, checked })
    }

    /// Gives the first causes, and at least so many, a justification. A cause whose axioms hold those
    /// of another has the same fault, and is counted as derived from it.
    pub(super) fn distil(&self, mut causes: Vec<Cause>, least: usize) -> Result<Vec<Cause>> {
        let others = causes.split_off(causes.len().min(MOST_JUSTIFIED.max(least)));
        let justified = merge_nested(causes, |cause| self.justify_cause(cause))?;
        let mut causes = merge_nested(justified, |_| Ok(()))?;
        let holders = causes.len();
        for cause in others {
            let unmerged = merge_into(&mut causes[..holders], cause);
            causes.extend(unmerged);
        }
        causes.sort_by_key(|it| Reverse(it.derived.len()));
        Ok(causes)
    }

    /// Looks among the axioms of the proof alone, which takes no time in proportion to the ontology.
    fn justify_cause(&self, cause: &mut Cause) -> Result<()> {
        let excerpt = self.excerpt(&cause.axioms);
        let goal = excerpt.reread(std::slice::from_ref(&cause.suspect.goal))?;
        let found = unless_undecided(self.about(&excerpt).justify(goal, Request::default()))?;
        for finding in found.iter().flat_map(|it| it.checked.findings()) {
            if let Statement::Justifications(list) = &finding.statement
                && let Some(set) = list.sets.get(0)
            {
                let originals = Originals::new(self.document(), cause.axioms.iter().copied());
                (cause.axioms, cause.is_justified) = (originals.of(&excerpt, set), true);
            }
        }
        Ok(())
    }

    /// The ontology with these axioms alone.
    pub(super) fn excerpt(&self, axioms: &[AxiomId]) -> Document {
        let Document::Owl(ontology) = self.document() else {
            unreachable!("only an ontology has a classification");
        };
        Document::Owl(ontology.excerpt(axioms))
    }
}

/// Takes the causes with the fewest axioms first, and refines each that has a fault of its own.
fn merge_nested(
    mut causes: Vec<Cause>,
    refine: impl Fn(&mut Cause) -> Result<()>,
) -> Result<Vec<Cause>> {
    causes.sort_by_key(|it| it.axioms.len());
    let mut roots = Vec::new();
    for cause in causes {
        if let Some(mut root) = merge_into(&mut roots, cause) {
            refine(&mut root)?;
            roots.push(root);
        }
    }
    Ok(roots)
}

/// Gives the cause back, unless it has all the axioms of one of the roots.
fn merge_into(roots: &mut [Cause], cause: Cause) -> Option<Cause> {
    let is_held = |root: &&mut Cause| {
        root.is_justified && root.axioms.iter().all(|it| cause.axioms.binary_search(it).is_ok())
    };
    let Some(root) = roots.iter_mut().find(is_held) else { return Some(cause) };
    root.derived.extend([cause.suspect.entity].into_iter().chain(cause.derived));
    None
}
