//! Honest runs: the prover answers, the kernel accepts, and the reference agrees.

use whycert_certs::datalog::{Literal, Step};
use whycert_certs::{AxiomId, Certificate, Claim, Evidence, GoalId, Text, Theory};
use whycert_kernel::{Extent, Statement, Verified};
use whycert_prover as prover;
use whycert_prover::explain::{Kind, Method, Request, Wanted};

use crate::subject::Read;
use crate::{Fault, Subject, Tally};

impl Subject {
    /// The certificate of the least model or of the classification.
    pub fn whole(&self) -> Result<Certificate, Fault> {
        self.certify(&[], |theory, _, budget| match theory {
            Theory::Datalog(program) => prover::datalog::model(program, budget),
            Theory::El(ontology) => prover::el::classify(ontology, budget),
        })
    }

    /// The certificate of one list about all of `goals` together.
    pub fn explain(
        &self,
        goals: &[Text],
        kind: Kind,
        request: &Request,
    ) -> Result<Certificate, Fault> {
        let explain = if kind == Kind::Justifications { prover::justify } else { prover::repair };
        let groups = [(0..goals.len() as GoalId).collect()];
        self.certify(goals, |theory, questions, budget| {
            explain(theory, questions, &groups, request, budget).map(|it| it.proof)
        })
    }

    /// The certificate must survive both encodings and be accepted, and its claims must be true.
    /// Counts each claim under how it came out, and `undecided` if there is none.
    pub fn accept(
        &self,
        certificate: Certificate,
        tally: &mut Tally,
    ) -> Result<Option<Verified>, Fault> {
        for (name, bytes) in ["binary", "JSON"].into_iter().zip(encodings(&certificate)) {
            if Certificate::decode(&bytes).as_ref() != Ok(&certificate) {
                return Err(format!("the {name} encoding changes {certificate:?}"));
            }
        }
        if certificate.claims.is_empty() {
            tally.count("undecided: no claim");
            return Ok(None);
        }
        let claims = format!("{:?} of {:?}", certificate.claims, certificate.goals);
        let verified =
            self.check(certificate)?.map_err(|it| format!("{it:?} for the honest {claims}"))?;
        for (kind, outcome) in self.judge(&verified)? {
            tally.count(format!("{outcome}: {kind}"));
        }
        Ok(Some(verified))
    }
}

/// The certificate in binary and in JSON.
pub fn encodings(certificate: &Certificate) -> [Vec<u8>; 2] {
    let [mut binary, mut json] = [Vec::new(), Vec::new()];
    certificate
        .write_binary(&mut binary)
        .and(certificate.write_json(&mut json))
        .expect("in memory");
    [binary, json]
}

/// The model or the classification, the goals as one batch, and each goal alone.
pub fn answers(subject: &Subject, tally: &mut Tally) -> Result<(), Fault> {
    let whole = subject.accept(subject.whole()?, tally)?;
    if matches!(&subject.read, Read::Datalog(source, ..) if source.has_depths())
        && !whole.is_some_and(|it| it.waves_are_least())
    {
        return Err("the waves of a stratified program are not certified as least".into());
    }
    for goals in subject.goals.chunks(1).chain([&subject.goals[..]]) {
        let certificate = subject.certify(goals, prover::prove)?;
        (certificate.claims.len().max(1)..goals.len())
            .for_each(|_| tally.count("undecided: no claim"));
        if let Some(verified) = subject.accept(certificate, tally)? {
            least_depths(subject, verified.certificate())?;
        }
    }
    Ok(())
}

/// No derivation of a Datalog goal is deeper than it need be.
fn least_depths(subject: &Subject, certificate: &Certificate) -> Result<(), Fault> {
    let (Read::Datalog(source, document, outcomes), Evidence::Datalog(evidence)) =
        (&subject.read, &certificate.evidence)
    else {
        return Ok(());
    };
    let mut premises = evidence.premises.iter();
    let mut depths: Vec<u32> = Vec::new();
    for step in &evidence.steps {
        depths.push(match *step {
            Step::Given(_) => 0,
            Step::Rule(rule) => {
                let body = document.program().rules[rule].body.iter();
                let cited = premises
                    .by_ref()
                    .take(body.filter(|it| matches!(it, Literal::Holds(_))).count());
                1 + cited.map(|back| depths[depths.len() - *back as usize]).max().unwrap_or(0)
            }
        });
    }
    for claim in certificate.claims.iter().filter(|_| source.has_depths()) {
        if let Claim::Entailed { goal, steps } = claim {
            let (goal, depth) = (&certificate.goals[*goal as usize], depths[steps[0]]);
            let least =
                subject.atom(goal).and_then(|it| outcomes[0].depths.get(&it.fact()?).copied());
            if least != Some(depth) {
                return Err(format!("{goal} is proved at depth {depth}, not {least:?}"));
            }
        }
    }
    Ok(())
}

/// Justifications and repairs, by both methods and to each extent, of the first goal and of all
/// goals together; the latter with the first axiom kept.
pub fn explanations(subject: &Subject, tally: &mut Tally) -> Result<(), Fault> {
    let order = subject.source_order();
    let first: Vec<AxiomId> = order.iter().copied().take(1).collect();
    for (goals, keep) in [(&subject.goals[..1], Vec::new()), (&subject.goals[..], first)] {
        for kind in [Kind::Justifications, Kind::Repairs] {
            for method in [Method::Trace, Method::Hst] {
                for wanted in [Wanted::All, Wanted::Smallest, Wanted::One, Wanted::UpTo(2)] {
                    let request = Request {
                        method,
                        wanted,
                        keep: keep.clone(),
                        order: order.clone(),
                        ..Request::default()
                    };
                    let verified = subject
                        .explain(goals, kind, &request)
                        .and_then(|it| subject.accept(it, tally));
                    let verified = verified.map_err(|fault| format!("{request:?}: {fault}"))?;
                    if verified.is_some_and(|it| falls_short(&it, wanted)) {
                        tally.count("undecided: less than was asked for");
                    }
                }
            }
        }
    }
    Ok(())
}

fn falls_short(verified: &Verified, wanted: Wanted) -> bool {
    verified.outcomes().iter().flatten().any(|finding| match &finding.statement {
        Statement::Justifications(list) | Statement::Repairs(list) => match wanted {
            Wanted::All => list.extent != Extent::All,
            Wanted::Smallest => !matches!(list.extent, Extent::All | Extent::Smallest),
            Wanted::UpTo(limit) => list.extent != Extent::All && list.sets.len() != limit,
            Wanted::One => false,
        },
        _ => true,
    })
}
