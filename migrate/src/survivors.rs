//! The claims that outlive an edit: proofs and justifications whose axioms are still there.

use std::borrow::Cow;
use std::fmt;

use hashbrown::HashMap;
use whycert_certs::datalog::{Program, RelationId};
use whycert_certs::{
    AxiomId, Certificate, Citations, Claim, Coverage, Evidence, Explanation, GoalId, Lists, StepId,
    Text,
};
use whycert_kernel::Verified;
use whycert_syntax::{Asked, Document};

use crate::lists::ascending;
use crate::{Malformed, datalog, dl, el};

/// The checked certificate, with the citations that let its proofs and justifications outlive edits.
pub fn cited<'a>(asked: &Asked, verified: &'a Verified) -> Cow<'a, Certificate> {
    let certificate = verified.certificate();
    // The kernel may have given up on a claim before it looked at the claim's numbers.
    let claims = certificate.claims.iter().zip(verified.outcomes()).filter(|it| it.1.is_ok());
    let supports: Vec<_> = claims.filter_map(|it| Support::of(it.0, certificate)).collect();
    let steps = supports.iter().flat_map(|it| it.steps).copied();
    let axioms = supports.iter().flat_map(Support::axioms);
    let citations = match (asked, &certificate.evidence) {
        _ if supports.is_empty() => return Cow::Borrowed(certificate),
        // Whether a choice is allowed is a matter of the whole theory.
        (Asked::Datalog(_, asked), Evidence::Datalog(evidence))
            if !makes_choices(asked.document().program(), evidence) =>
        {
            Citations::Datalog(datalog::cite(asked, evidence, steps))
        }
        (Asked::Owl(_, asked), Evidence::El(evidence)) => {
            Citations::El(el::cite(asked, evidence, verified, steps, axioms))
        }
        (Asked::Owl(_, asked), Evidence::Dl(evidence)) => {
            Citations::Dl(dl::cite(asked, evidence, steps))
        }
        _ => return Cow::Borrowed(certificate),
    };
    Cow::Owned(Certificate { citations: Some(citations), ..certificate.clone() })
}

fn makes_choices(program: &Program, evidence: &whycert_certs::datalog::Evidence) -> bool {
    let mut tables = evidence
        .model
        .iter()
        .flat_map(|model| program.choices.iter().map(|choice| &model.relations[choice.table]));
    tables.any(|table| table.rows.count > 0)
}

/// What a claim rests on, if that is less than the whole theory.
struct Support<'a> {
    steps: &'a [StepId],
    list: Option<&'a Explanation>,
}

impl<'a> Support<'a> {
    fn of(claim: &'a Claim, certificate: &Certificate) -> Option<Support<'a>> {
        match (claim, &certificate.evidence) {
            (Claim::Entailed { steps, .. }, _) => Some(Support { steps, list: None }),
            (_, Evidence::Datalog(evidence)) if evidence.excerpt.is_none() => None,
            // That a set is minimal takes models, which must have every individual.
            (_, Evidence::Dl(_)) => None,
            (Claim::Justifications(list), _) if list.coverage == Coverage::Some => {
                Some(Support { steps: &[], list: Some(list) })
            }
            _ => None,
        }
    }

    fn axioms(&self) -> impl Iterator<Item = AxiomId> {
        self.list.into_iter().flat_map(|list| list.sets.items().iter().chain(&list.keep)).copied()
    }
}

/// Why a claim no longer stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// It uses this axiom, which is gone.
    Axiom(String),
    /// It uses a negation or an aggregate that depends on the relation of this name.
    Relation(String),
    /// It is about the whole theory.
    Theory,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Change::Axiom(axiom) => write!(f, "uses `{axiom}`, which the theory no longer has"),
            Change::Relation(name) => write!(
                f,
                "uses a negation or an aggregate that depends on `{name}`, whose facts or rules \
                 have changed"
            ),
            Change::Theory => f.write_str("is about the whole theory, which has changed"),
        }
    }
}

/// A claim that no longer stands.
#[derive(Clone, Debug)]
pub struct Lapse {
    /// Its position in the certificate.
    pub claim: usize,
    /// Its first goal in canonical text.
    pub goal: Option<Text>,
    /// What has changed.
    pub change: Change,
}

/// The citations of a certificate, looked up in the theory as it is now.
pub(crate) trait Relocation {
    /// For each step, its premises.
    fn premises(&self) -> &Lists<StepId>;
    /// What keeps a step from being taken, its premises apart.
    fn step_loss(&self, step: StepId) -> Option<Loss>;
    /// An axiom's new id.
    fn axiom(&self, old: AxiomId) -> Result<AxiomId, Loss>;
    /// What keeps all the lists from being checked.
    fn shared_loss(&self) -> Option<Loss> {
        None
    }
    /// The loss in words.
    fn change(&self, loss: Loss) -> Change;
    /// Goals that nothing is claimed of, but that bring back names which the steps need.
    fn helper_goals(&self) -> Vec<Text> {
        Vec::new()
    }
    /// Adds these steps, ascending, and what else they and the lists need. Returns their new ids.
    fn append(&self, steps: &[StepId], asked: &Asked, onto: &mut Evidence) -> Option<Vec<StepId>>;
}

/// A [`Change`] that has not been put into words. Ids are those of the certificate, but for `Relation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loss {
    Axiom(AxiomId),
    Relation(RelationId),
    Uncited,
}

/// So many lapses of one certificate say what has changed. An axiom's text can be long.
const WORDED_LAPSES: usize = 1 << 12;

/// The claims of a certificate that still stand in another version of its theory.
pub struct Survivors<'a> {
    certificate: &'a Certificate,
    relocation: Box<dyn Relocation + 'a>,
    claims: Vec<&'a Claim>,
    /// Whether to pose the goals of the others too, as the DL form depends on them.
    keeps_goals: bool,
    /// The others.
    pub lapses: Vec<Lapse>,
}

impl<'a> Survivors<'a> {
    /// Looks the citations up in the document. None if it has none for a theory of this logic.
    pub fn of(
        document: &'a Document,
        certificate: &'a Certificate,
    ) -> Result<Option<Survivors<'a>>, Malformed> {
        let relocation: Box<dyn Relocation> =
            match (document, &certificate.citations, &certificate.evidence) {
                (
                    Document::Datalog(it),
                    Some(Citations::Datalog(cited)),
                    Evidence::Datalog(old),
                ) => Box::new(datalog::Relocated::new(it, cited, old).ok_or(Malformed)?),
                (Document::Owl(it), Some(Citations::El(cited)), Evidence::El(old)) => {
                    Box::new(el::Relocated::new(it, cited, old).ok_or(Malformed)?)
                }
                (Document::Owl(it), Some(Citations::Dl(cited)), Evidence::Dl(old)) => Box::new(
                    dl::Relocated::new(it, cited, old, &certificate.goals).ok_or(Malformed)?,
                ),
                _ => return Ok(None),
            };
        let mut losses: Vec<Option<Loss>> = Vec::new();
        for (step, premises) in StepId::all().zip(relocation.premises().iter()) {
            let inherited = premises.iter().find_map(|&premise| losses[premise]);
            losses.push(inherited.or_else(|| relocation.step_loss(step)));
        }
        let (mut claims, mut lapses) = (Vec::new(), Vec::new());
        let shared_loss = relocation.shared_loss();
        for (position, claim) in certificate.claims.iter().enumerate() {
            let goals = claim.goals().iter().map(|&goal| certificate.goals.get(goal as usize));
            let goals: Vec<_> = goals.collect::<Option<_>>().ok_or(Malformed)?;
            let loss = match Support::of(claim, certificate) {
                Some(it) if it.steps.iter().any(|&step| step.index() >= losses.len()) => {
                    return Err(Malformed);
                }
                Some(it) => (it.steps.iter().find_map(|&step| losses[step]))
                    .or_else(|| it.axioms().find_map(|axiom| relocation.axiom(axiom).err()))
                    .or(shared_loss),
                None => Some(Loss::Uncited),
            };
            match loss {
                None => claims.push(claim),
                Some(loss) if lapses.len() < WORDED_LAPSES => {
                    let goal = goals.first().copied().cloned();
                    lapses.push(Lapse { claim: position, goal, change: relocation.change(loss) });
                }
                Some(_) => {}
            }
        }
        let keeps_goals = matches!(certificate.evidence, Evidence::Dl(_));
        Ok(Some(Survivors { certificate, relocation, claims, keeps_goals, lapses }))
    }

    /// Keeps the proofs of the wanted goals alone. In DL, [`Survivors::append`] may then fail.
    pub fn retain_proofs(&mut self, is_wanted: impl Fn(&Text) -> bool) {
        let goals = &self.certificate.goals;
        self.keeps_goals = false;
        self.claims.retain(
            |it| matches!(it, Claim::Entailed { goal, .. } if is_wanted(&goals[*goal as usize])),
        );
    }

    /// Whether no claim stands.
    pub fn is_empty(&self) -> bool {
        self.claims.is_empty()
    }

    /// The goals of these claims.
    pub fn claimed_goals(&self) -> impl Iterator<Item = &'a Text> {
        self.old_goals().into_iter().map(|goal| &self.certificate.goals[goal as usize])
    }

    /// The goals to pose for these claims: those, and perhaps some of which nothing is claimed.
    pub fn goals(&self) -> Vec<Text> {
        let (claimed, all) = (self.old_goals(), (0..).zip(&self.certificate.goals));
        let others = all.filter(|it| self.keeps_goals && claimed.binary_search(&it.0).is_err());
        let own = self.claimed_goals().chain(others.map(|it| it.1));
        own.cloned().chain(self.relocation.helper_goals()).collect()
    }

    /// Evidence of the certificate's kind, with nothing in it.
    pub fn empty_evidence(&self) -> Evidence {
        match self.certificate.evidence {
            Evidence::Datalog(_) => Evidence::Datalog(Default::default()),
            Evidence::El(_) => Evidence::El(Default::default()),
            Evidence::Dl(_) => Evidence::Dl(Default::default()),
        }
    }

    fn old_goals(&self) -> Vec<GoalId> {
        ascending(self.claims.iter().flat_map(|claim| claim.goals()).copied().collect())
    }

    /// Adds these claims and their evidence to others. `asked` starts with [`Survivors::goals`].
    pub fn append(
        &self,
        asked: &Asked,
        claims: &mut Vec<Claim>,
        evidence: &mut Evidence,
    ) -> Result<(), Malformed> {
        let supports = self.claims.iter().filter_map(|claim| Support::of(claim, self.certificate));
        let roots = supports.flat_map(|support| support.steps).copied();
        let old_steps = crate::lists::ancestors(self.relocation.premises(), roots);
        let new_steps = self.relocation.append(&old_steps, asked, evidence).ok_or(Malformed)?;
        let step = |old: &StepId| new_steps[old_steps.partition_point(|it| it < old)];
        let goals: HashMap<_, _> = self.old_goals().into_iter().zip(0..).collect();
        let axioms = |set: &[AxiomId]| {
            ascending(set.iter().flat_map(|&axiom| self.relocation.axiom(axiom)).collect())
        };
        claims.extend(self.claims.iter().map(|&claim| match claim {
            Claim::Entailed { goal, steps } => {
                Claim::Entailed { goal: goals[goal], steps: steps.iter().map(step).collect() }
            }
            Claim::Justifications(list) => Claim::Justifications(Explanation {
                goals: list.goals.iter().map(|goal| goals[goal]).collect(),
                keep: axioms(&list.keep),
                sets: list.sets.iter().map(axioms).collect(),
                coverage: Coverage::Some,
            }),
            _ => unreachable!("no other claim has a support"),
        }));
        Ok(())
    }
}
