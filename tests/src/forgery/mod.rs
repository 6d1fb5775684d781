//! Altered certificates. Whatever the kernel accepts of them must be true, and it must not panic.

mod blind;
mod choices;
pub mod dl;
mod informed;
mod second;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use whycert_certs::datalog::Program;
use whycert_certs::{AxiomId, Certificate, Text, Theory};
use whycert_kernel::Failure;
use whycert_prover as prover;
use whycert_prover::explain::{Kind, Method, Request, Wanted};

use crate::agreement::encodings;
use crate::datalog::Negation;
use crate::{Case, Family, Fault, Subject, Tally, datalog};
use blind::Outline;

pub use choices::{choose_freely, hide_faults};
pub use informed::{all_but, explanation, hide_set, swept};
pub use second::attack_both;

/// How many altered certificates [`attack`] tries for one seed.
pub const ATTEMPTS: u64 = 250;

/// Makes a case from the seed, and tries [`ATTEMPTS`] altered certificates on it.
///
/// Each is counted under `made by` its way of altering, and under `accepted`, `rejected` or
/// `undecided`. None equals an honest certificate of the case.
pub fn attack(seed: u64, tally: &mut Tally) -> Result<(), Fault> {
    attack_watched(target_of(seed), tally, &mut |_, _, _| {})
}

/// As [`attack`], on a case of one sort.
pub fn attack_on(target: Target, seed: u64, tally: &mut Tally) -> Result<(), Fault> {
    attack_watched((target, seed), tally, &mut |_, _, _| {})
}

/// A sort of case, with the alterations that are aimed at it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// Ontologies, and programs with integers and symbols alone.
    Plain,
    /// Programs with other values.
    Values,
    /// Programs with a choice.
    Choices,
}

/// Four seeds in six are for plain cases. Each target has its own seeds without gaps.
fn target_of(seed: u64) -> (Target, u64) {
    match (seed / 6, seed % 6) {
        (round, 4) => (Target::Values, round),
        (round, 5) => (Target::Choices, round),
        (round, place) => (Target::Plain, 4 * round + place),
    }
}

/// Is shown each certificate of a case, and whether it is an honest one.
type Watcher<'a> = &'a mut dyn FnMut(&Subject, &Certificate, bool);

fn attack_watched(
    (target, seed): (Target, u64),
    tally: &mut Tally,
    watch: Watcher,
) -> Result<(), Fault> {
    let (mut rng, has_values) = (Rng::with_seed(seed), target == Target::Values);
    let own = rng.u64(..);
    let explains = match target {
        Target::Plain => seed % 4 >= 2,
        Target::Values => seed % 4 == 3,
        Target::Choices => false,
    };
    let negation = if rng.u8(..3) == 0 { Negation::Stratified } else { Negation::None };
    let case = match seed % 4 {
        _ if target == Target::Choices => Family::Choices.case(own),
        0 | 1 if has_values => Family::Values.case(own),
        2 if has_values => Family::Functions.case(own),
        _ if has_values => Family::ValuesToExplain.case(own),
        0 if seed % 8 == 4 => Family::UnstratifiedPrograms.case(own),
        0 => Family::Programs.case(own),
        1 if seed % 16 == 1 => Family::OntologiesWithChains.case(own),
        1 => Family::Ontologies.case(own),
        2 => Case::Datalog(datalog::Case::to_explain(own, negation)),
        _ if seed % 16 == 3 => Family::CornerCasesToExplain.case(own),
        _ => Family::OntologiesToExplain.case(own),
    };
    let run =
        AssertUnwindSafe(|| Forger::new(&Subject::new(&case)?, explains, rng)?.run(tally, watch));
    let result = catch_unwind(run).unwrap_or(Err("a panic".into()));
    result.map_err(|fault| format!("{fault}{case:?}"))
}

struct Forger<'a> {
    subject: &'a Subject,
    honest: Vec<(Certificate, Outline)>,
    /// Honest certificates of slightly different theories, under this theory's digest.
    foreign: Vec<(Certificate, Outline)>,
    rng: Rng,
}

impl<'a> Forger<'a> {
    fn new(subject: &'a Subject, explains: bool, mut rng: Rng) -> Result<Forger<'a>, Fault> {
        let mut honest = vec![subject.whole()?];
        let mut foreign = Vec::new();
        for _ in 0..12 {
            // The prover refuses to explain a goal that depends on negation.
            honest.extend(certify(subject, explains, &mut rng));
            let neighbour = Subject::new(&subject.case.neighbour(&mut rng));
            let neighbour = neighbour.into_iter().filter(|it| it.outcomes() > 0);
            foreign.extend(neighbour.flat_map(|it| certify(&it, explains, &mut rng)));
            let misread = match subject.theory() {
                _ if with_choices(subject).is_some() => None,
                Theory::Datalog(program) if subject.case.has_values() => {
                    values::misread(program, &mut rng)
                }
                other => informed::misread(other, &mut rng),
            };
            foreign.extend(chosen_freely(subject, &mut rng));
            if let Some(theory) = misread {
                foreign.extend(certify(
                    &Subject::new(&subject.case)?.with_theory(theory),
                    explains,
                    &mut rng,
                ));
            }
        }
        let digest = subject.theory().digest();
        let [honest, foreign] = [honest, foreign].map(|certificates| {
            let renamed = certificates.into_iter().map(|it| Certificate { theory: digest, ..it });
            renamed.map(|it| (it.clone(), Outline::new(&it))).collect()
        });
        Ok(Forger { subject, honest, foreign, rng })
    }

    fn run(mut self, tally: &mut Tally, watch: Watcher) -> Result<(), Fault> {
        self.honest.iter().for_each(|(honest, _)| watch(self.subject, honest, true));
        let mut unaltered: Vec<Certificate> = self.foreign.iter().map(|it| it.0.clone()).collect();
        let mut tried = 0;
        while tried < ATTEMPTS {
            let transplant = unaltered.pop().map(|it| ("another theory", Some(it)));
            let Some((way, forged)) = transplant.or_else(|| self.forge()) else { continue };
            if self.honest.iter().all(|(honest, _)| Some(honest) != forged.as_ref()) {
                tried += 1;
                forged.iter().for_each(|forged| watch(self.subject, forged, false));
                tally.count(format!("made by: {way}"));
                let fate = forged.map_or(Ok("rejected: Malformed".into()), |it| self.submit(it))?;
                if values::ILL_FORMED.contains(&way) && !fate.starts_with("rejected") {
                    return Err(format!("{way} is {fate}"));
                }
                tally.count(fate);
            }
        }
        Ok(())
    }

    /// The way of altering, and the result unless it cannot be decoded.
    fn forge(&mut self) -> Option<(&'static str, Option<Certificate>)> {
        let Forger { subject, honest, foreign, rng } = self;
        let [(original, outline), (donor, material)] = [(); 2].map(|()| {
            let pool = if foreign.is_empty() || rng.u8(..3) != 0 { &*honest } else { &*foreign };
            &pool[rng.usize(..pool.len())]
        });
        let mut forged = original.clone();
        let way = match rng.u8(..if subject.case.has_values() { 40 } else { 20 }) {
            _ if with_choices(subject).is_some() && rng.u8(..6) == 0 => {
                forged = chosen_freely(subject, rng)?;
                if rng.bool() {
                    return Some(("free choices", Some(forged)));
                }
                hide_faults(&mut forged.evidence, with_choices(subject)?, rng)?;
                "free choices, their faults hidden"
            }
            0..7 => {
                forged = outline.alter(material, rng)?;
                "one node"
            }
            7..9 => {
                forged = Outline::new(&outline.alter(material, rng)?).alter(material, rng)?;
                "two nodes"
            }
            9 => {
                forged.evidence = donor.evidence.clone();
                "another's evidence"
            }
            10 => {
                *rng.choice(&mut forged.goals)? = rng.choice(&subject.goals)?.clone();
                "another goal"
            }
            11..13 => informed::claim_otherwise(&mut forged, rng).map(|()| "another claim")?,
            13..17 => {
                informed::edit(&mut forged, subject.theory(), rng)?;
                if rng.bool() {
                    informed::claim_otherwise(&mut forged, rng)?;
                }
                "a well-formed edit"
            }
            20.. => {
                let Theory::Datalog(program) = subject.theory() else { return None };
                let way = values::swap(&mut forged, program, &subject.constants(original)?, rng)?;
                if rng.u8(..3) == 0 {
                    informed::claim_otherwise(&mut forged, rng)?;
                }
                way
            }
            _ => {
                let mut bytes =
                    encodings(original).into_iter().nth(usize::from(rng.u8(..4) == 0))?;
                blind::corrupt(&mut bytes, rng);
                return Some(("bytes", Certificate::decode(&bytes).ok()));
            }
        };
        Some((way, Some(forged)))
    }

    /// How the certificate fares, as a label.
    fn submit(&self, forged: Certificate) -> Result<String, Fault> {
        Ok(match self.subject.check(forged) {
            Err(_) => "rejected: UnreadableGoals".into(),
            Ok(Err(Failure::Rejected(rejection))) => format!("rejected: {:?}", rejection.cause),
            Ok(Err(Failure::Undecided(limit))) => format!("undecided: {limit:?}"),
            Ok(Ok(verified)) => {
                let json =
                    || String::from_utf8_lossy(&encodings(verified.certificate())[1]).into_owned();
                let judged =
                    self.subject.judge(&verified).map_err(|it| format!("{it}\n{}", json()))?;
                match judged.iter().max_by_key(|(_, outcome)| *outcome != "true") {
                    Some((_, "undecided")) | None => "undecided: a claim".into(),
                    Some((kind, outcome)) => format!("accepted, {outcome}: {kind}"),
                }
            }
        })
    }
}

fn with_choices(subject: &Subject) -> Option<&Program> {
    let Theory::Datalog(program) = subject.theory() else { return None };
    Some(program).filter(|it| !it.choices.is_empty())
}

/// A model or the answer to some goals, if the subject has choices and they need not be allowed.
fn chosen_freely(subject: &Subject, rng: &mut Rng) -> Option<Certificate> {
    let (program, count) = (with_choices(subject)?, rng.usize(..4));
    let goals = rng.choose_multiple(subject.goals.iter().cloned(), count);
    subject
        .certify(&goals, |_, questions, budget| {
            choose_freely(program, questions, &[0, 1, 1], budget, rng)
        })
        .ok()
}

/// The answer to a random question of the subject's.
fn certify(subject: &Subject, explains: bool, rng: &mut Rng) -> Result<Certificate, Fault> {
    let count = 1 + usize::from(rng.u8(..4) == 0);
    let goals: Vec<Text> = rng.choose_multiple(subject.goals.iter().cloned(), count);
    let method = if rng.bool() { Method::Trace } else { Method::Hst };
    let wanted = [Wanted::All, Wanted::All, Wanted::Smallest, Wanted::One][rng.usize(..4)];
    let keep =
        rng.choice(AxiomId::below(subject.theory().axiom_count())).filter(|_| rng.u8(..4) == 0);
    let request =
        Request { method, wanted, keep: keep.into_iter().collect(), ..Request::default() };
    match rng.u8(..5) {
        _ if goals.is_empty() => subject.whole(),
        0 | 1 if explains => subject.explain(&goals, Kind::Justifications, &request),
        2 | 3 if explains => subject.explain(&goals, Kind::Repairs, &request),
        0 => subject.whole(),
        _ => subject.certify(&goals, prover::prove),
    }
}
