//! Altered certificates with DL evidence. What is accepted must agree with the honest answers, which
//! the campaign compares with HermiT's.

use std::cell::OnceCell;

use fastrand::Rng;
use whycert_certs::dl::{Axioms, Concept, Expression, NOTHING, Ontology, Part};
use whycert_certs::el::ConceptId;
use whycert_certs::{Certificate, Evidence};
use whycert_kernel::{Classification, Failure, List, Statement};
use whycert_prover::explain::{Kind, Request, Wanted};
use whycert_prover::{Budget, dl as prover};
use whycert_syntax::{Asked, Document};

use super::blind::{self, Outline};
use super::{ATTEMPTS, informed};
use crate::agreement::encodings;
use crate::dl::{Case, ask, brute_force, certify, check, decide, form};
use crate::judge::judge_list;
use crate::subsets::{Subset, Table, subset};
use crate::{Fault, Tally};

/// As [`super::attack`], for a random ontology in OWL 2 DL.
pub fn attack(seed: u64, tally: &mut Tally) -> Result<(), Fault> {
    let (case, rng) = (Case::random(seed, 5), &mut Rng::with_seed(seed));
    let (document, mut questions) = (case.read()?, case.questions());
    rng.shuffle(&mut questions);
    let answers = decide(&document, &questions)?;
    // Lists are about the first goal, so that one is entailed if any is.
    let entailed = answers.iter().position(|it| *it == Some(true)).unwrap_or(0);
    let goals = [entailed, (entailed + 1) % answers.len()].map(|it| questions[it].clone());
    let asked = ask(&document, &goals)?;
    let truth = Truth::new(&document, &asked, &goals)?;

    let honest = certificates(&asked, form(&asked), rng);
    let mut untried = Vec::new();
    for _ in 0..8 {
        untried.extend(certificates(&asked, &misread(form(&asked), rng), rng));
    }
    let pool = Vec::from_iter(honest.iter().chain(&honest).chain(&untried).cloned());
    let outlines = Vec::from_iter(pool.iter().map(Outline::new));
    let mut tried = 0;
    while tried < ATTEMPTS && !pool.is_empty() {
        let (own, donor) = (rng.usize(..pool.len()), rng.usize(..pool.len()));
        let mut forged = pool[own].clone();
        let (way, forged) = match (untried.pop(), rng.u8(..10)) {
            (Some(foreign), _) => ("a misread theory", Some(foreign)),
            (_, 0..5) => ("one node", outlines[own].alter(&outlines[donor], rng)),
            (_, 5) => {
                forged.evidence = pool[donor].evidence.clone();
                ("another's evidence", Some(forged))
            }
            (_, 6) => {
                ("another claim", informed::claim_otherwise(&mut forged, rng).map(|()| forged))
            }
            (_, 7 | 8) => ("a well-formed edit", edit(&mut forged, rng).map(|()| forged)),
            _ => {
                let [mut bytes, _] = encodings(&forged);
                blind::corrupt(&mut bytes, rng);
                ("bytes", Certificate::decode(&bytes).ok())
            }
        };
        if let Some(forged) = forged.filter(|it| !honest.contains(it)) {
            tried += 1;
            tally.count(format!("made by: {way}"));
            tally.count(truth.submit(forged).map_err(|it| format!("{it}\n{goals:?} in {case:?}"))?);
        }
    }
    Ok(())
}

/// Each kind of claim, as the prover finds it in some DL form, under the digest of what is `asked`.
fn certificates(asked: &Asked, form: &Ontology, rng: &mut Rng) -> Vec<Certificate> {
    let budget = Budget { max_facts: 100_000, ..Budget::default() };
    let mut list = |kind| {
        let wanted = [Wanted::All, Wanted::All, Wanted::Smallest, Wanted::One][rng.usize(..4)];
        let request = Request { wanted, ..Request::default() };
        prover::explain(form, kind, &[vec![0]], &request, &budget).map(|it| it.proof)
    };
    let (justifications, repairs) = (list(Kind::Justifications), list(Kind::Repairs));
    let proofs =
        [justifications, repairs, prover::prove(form, &budget), prover::classify(form, &budget)];
    let digest = asked.document().theory().digest();
    let found = proofs.into_iter().flatten().filter(|it| !it.claims.is_empty());
    found.map(|it| it.into_certificate(digest, asked.questions())).collect()
}

/// The form with one part or count forgotten or misread, and every id unchanged.
fn misread(form: &Ontology, rng: &mut Rng) -> Ontology {
    let mut form = form.clone();
    let counts = form.concepts.iter_mut().filter_map(|concept| match concept {
        Concept::AtLeast(count, ..) => Some(count),
        _ => None,
    });
    if let Some(count) = rng.choice(Vec::from_iter(counts)).filter(|_| rng.u8(..4) == 0) {
        *count = if *count > 1 && rng.bool() { *count - 1 } else { *count + 1 };
        return form;
    }
    let stated = Vec::from_iter(form.parts.iter_mut().filter(|it| it.1.is_some()));
    match (rng.choice(stated).map(|it| &mut it.0), rng.bool()) {
        (Some(Part::Cover(members)), true) if members.len() > 1 => _ = members.pop(),
        (Some(Part::Chain(links, _)), true) => links[0] = links[0].inverse(),
        (Some(part), _) => *part = Part::Cover(vec![!Expression::of(NOTHING)]),
        (None, _) => {}
    }
    form
}

/// Hides a set of a list, or claims a model for all the axioms, or takes something out of one.
fn edit(certificate: &mut Certificate, rng: &mut Rng) -> Option<()> {
    let Evidence::Dl(evidence) = &mut certificate.evidence else { return None };
    let model = rng.choice(&mut evidence.models)?;
    match rng.u8(..4) {
        0 => {
            let list = informed::explanation(rng.choice(&mut certificate.claims)?)?;
            informed::hide_set(list, rng.choice(0..list.sets.len())?);
        }
        1 => model.axioms = Axioms::ALL,
        2 => _ = model.edges.remove(rng.choice(0..model.edges.len())?),
        _ => {
            let name = *rng.choice(model.names.items())?;
            let others = |names: &[ConceptId]| {
                Vec::from_iter(names.iter().copied().filter(|&it| it != name))
            };
            model.names = model.names.iter().map(others).collect();
        }
    }
    if rng.bool() { informed::claim_otherwise(certificate, rng) } else { Some(()) }
}

/// The honest answers.
struct Truth<'a> {
    document: &'a Document,
    asked: &'a Asked<'a>,
    goals: &'a [String; 2],
    answers: Vec<Option<bool>>,
    classification: Option<Classification>,
    /// For each set of the goals, a bit for each.
    tables: [OnceCell<Option<Table>>; 4],
}

impl<'a> Truth<'a> {
    fn new(
        document: &'a Document,
        asked: &'a Asked<'a>,
        goals: &'a [String; 2],
    ) -> Result<Self, Fault> {
        let verified = certify(asked, prover::classify)?;
        let mut findings = verified.iter().flat_map(|it| it.outcomes().iter().flatten());
        let classification = findings.find_map(|finding| match &finding.statement {
            Statement::Classification(it) if it.open.is_empty() => Some(it.clone()),
            _ => None,
        });
        let (answers, tables) = (decide(document, goals)?, Default::default());
        Ok(Truth { document, asked, goals, answers, classification, tables })
    }

    /// How the certificate fares, as a label.
    fn submit(&self, forged: Certificate) -> Result<String, Fault> {
        let verified = match check(self.asked, forged) {
            Err(Failure::Rejected(it)) => return Ok(format!("rejected: {:?}", it.cause)),
            Err(Failure::Undecided(limit)) => return Ok(format!("undecided: {limit:?}")),
            Ok(verified) => verified,
        };
        let mut label = "undecided: a claim";
        for finding in verified.outcomes().iter().flatten() {
            label = match self.holds(&finding.statement) {
                Some(false) => {
                    return Err(format!("FALSE {finding:?} by {:?}", verified.certificate()));
                }
                Some(true) if label != "accepted, unknown" => "accepted, true",
                _ => "accepted, unknown",
            };
        }
        Ok(label.into())
    }

    fn holds(&self, statement: &Statement) -> Option<bool> {
        match statement {
            Statement::Entailed(goal) => self.answers[*goal as usize],
            Statement::NotEntailed(goal) => self.answers[*goal as usize].map(|it| !it),
            Statement::Classification(found) => self.is_classification(found),
            Statement::Justifications(list) => self.is_list(list, Table::justifications),
            Statement::Repairs(list) => self.is_list(list, Table::repairs),
            _ => Some(false),
        }
    }

    fn is_classification(&self, found: &Classification) -> Option<bool> {
        let honest = self.classification.as_ref()?;
        Some(ConceptId::below(honest.above.len().max(found.above.len())).all(|subject| {
            let [claimed, is_empty] = [found, honest].map(|it| it.unsatisfiable.contains(&subject));
            let [listed, above] = [found, honest].map(|it| it.above.of(subject));
            match found.open.contains(&subject) {
                true => is_empty || (!claimed && listed.iter().all(|it| above.contains(it))),
                false => (claimed, listed) == (is_empty, above),
            }
        }))
    }

    fn is_list(&self, list: &List, all: fn(&Table, Subset) -> Vec<Subset>) -> Option<bool> {
        let goals = Vec::from_iter(list.goals.iter().map(|&it| self.goals[it as usize].clone()));
        let table = self.tables[subset(&list.goals) as usize]
            .get_or_init(|| brute_force(self.document, &goals));
        Some(judge_list(list, &all(table.as_ref()?, subset(&list.keep))).is_ok())
    }
}
