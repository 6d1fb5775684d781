//! Laconic justifications, from claims about small theories that are derived from the ontology.

use rustc_hash::FxHashMap;
use whycert_certs::{AxiomId, Text};
use whycert_kernel::Statement;
use whycert_prover::explain::Request;
use whycert_syntax::Document;
use whycert_syntax::owl::{self, Notation};
use whycert_verdict::{Citation, Error, Qualifications, Result};

use crate::Reasoner;
use crate::view::{Derivation, Laconic, WeakenedAxiom};

/// The search in one justification ends once it has made or tried this many bytes of axioms.
const MOST_BYTES: usize = 1 << 24;

/// A long list loses one of so many runs of members at a time, and shorter ones once none can go.
const FIRST_RUNS: usize = 4;
/// To prove a disjointness takes a goal for each pair. So that an axiom with a longer list than this
/// follows from its original is checked once, at the end.
const WIDE: usize = 16;

/// Why a program has no laconic justifications.
pub const NOT_FOR_PROGRAMS: &str = "--laconic is for ontologies: a fact has no parts, and \
    striking a condition out of a rule makes it stronger, not weaker";

/// Axioms in canonical text, each with the axiom that it comes from.
type Axioms = Vec<(AxiomId, Text)>;

impl Reasoner<'_> {
    /// Strikes out the parts of a justification that play no role in entailing a goal, which is in
    /// canonical text. The kernel checks that each weaker axiom follows from its original alone,
    /// that together they entail the goal, and that none is spare.
    pub fn laconic(&self, goal: &Text, justification: &[AxiomId]) -> Result<Laconic> {
        let document = self.document();
        let Document::Owl(ontology) = document else {
            return Err(Error::Usage(NOT_FOR_PROGRAMS.into()));
        };
        let canonical =
            |&axiom: &AxiomId| (axiom, ontology.axiom_in(axiom, Notation::Canonical).into());
        let originals: Axioms = justification.iter().map(canonical).collect();
        let mut axioms = originals.clone();
        let exhaustive = self.weaken(ontology, goal, &mut axioms)?;

        let excerpt = Document::Owl(ontology.rewritten(&axioms)?);
        let (reasoner, asked) = (self.about(&excerpt), excerpt.reread(std::slice::from_ref(goal))?);
        let minimal = reasoner.justify(asked.clone(), Request::default())?.checked;
        let qualifications = minimal.findings().find_map(|it| match &it.statement {
            Statement::Justifications(list) if list.sets.get(0)?.len() == axioms.len() => {
                Some(Qualifications::of(it))
            }
            _ => None,
        });
        let qualifications = qualifications.ok_or_else(|| {
            Error::Undecided("the weakened axioms were not shown to be a justification".into())
        })?;
        let proof = Derivation::of(&reasoner.prove(asked)?).proof(0);

        let weaker: FxHashMap<u32, AxiomId> =
            excerpt.source_order().into_iter().map(|it| (excerpt.axiom_number(it), it)).collect();
        let needed = |(original, last): (&(AxiomId, Text), &(AxiomId, Text))| {
            let axiom = Citation::of(document, original.0);
            let weakened = (original != last).then(|| excerpt.axiom_text(weaker[&axiom.number]));
            WeakenedAxiom { axiom, weakened }
        };
        let mut axioms: Vec<WeakenedAxiom> = originals.iter().zip(&axioms).map(needed).collect();
        let order: FxHashMap<u32, usize> =
            proof.axioms_by_use().into_iter().map(|it| it.number).zip(0..).collect();
        axioms.sort_by_key(|it| (order.get(&it.axiom.number), it.axiom.number));
        Ok(Laconic { axioms, proof, exhaustive, qualifications })
    }

    /// Weakens each axiom in turn as far as it goes, and says whether it came to the end. One pass
    /// is enough: a part that is needed stays needed as the others get weaker.
    fn weaken(&self, ontology: &owl::Document, goal: &Text, axioms: &mut Axioms) -> Result<bool> {
        let (mut bytes, mut is_exhaustive) = (0, true);
        for position in 0..axioms.len() {
            let original = [axioms[position].clone()];
            self.weaken_one(ontology, goal, axioms, position, &mut bytes)?;
            let is_changed = axioms[position] != original[0];
            if is_changed && !self.follows(ontology, &original, &axioms[position].1)? {
                ([axioms[position]], is_exhaustive) = (original, false);
            }
            if bytes > MOST_BYTES {
                return Ok(false);
            }
        }
        Ok(is_exhaustive)
    }

    /// Ends early if `bytes` passes its limit.
    fn weaken_one(
        &self,
        ontology: &owl::Document,
        goal: &Text,
        axioms: &mut Axioms,
        position: usize,
        bytes: &mut usize,
    ) -> Result<()> {
        let (original, mut runs) = ([axioms[position].clone()], FIRST_RUNS);
        'further: loop {
            let current = ontology.rewritten(&axioms[position..=position])?;
            let (weaker, width) = (current.weakenings(AxiomId(0), runs), current.width(AxiomId(0)));
            *bytes += weaker.iter().map(|it| it.len()).sum::<usize>();
            for text in weaker {
                *bytes += axioms.iter().map(|it| it.1.len()).sum::<usize>();
                if *bytes > MOST_BYTES {
                    return Ok(());
                }
                let stronger = std::mem::replace(&mut axioms[position].1, text);
                if self.follows(ontology, axioms, goal)?
                    && (width > WIDE || self.follows(ontology, &original, &axioms[position].1)?)
                {
                    continue 'further;
                }
                axioms[position].1 = stronger;
            }
            if runs >= width {
                return Ok(());
            }
            runs *= 2;
        }
    }

    /// Whether the kernel verifies that these axioms alone entail the goal.
    fn follows(
        &self,
        ontology: &owl::Document,
        axioms: &[(AxiomId, Text)],
        goal: &Text,
    ) -> Result<bool> {
        let excerpt = Document::Owl(ontology.rewritten(axioms)?);
        match self.about(&excerpt).prove(excerpt.reread(std::slice::from_ref(goal))?) {
            Ok(checked) => Ok(checked.findings().any(|it| it.statement == Statement::Entailed(0))),
            Err(Error::Undecided(_)) if !self.is_stopped() => Ok(false),
            Err(error) => Err(error),
        }
    }
}
