//! From a theory, its goals and a certificate to a verdict.

use whycert_certs::{Certificate, Claim, Digest, Evidence, Questions, Text, Theory};

use crate::failure::{Cause, Failure, Result, id, require};
use crate::verified::{Conclusions, Finding, Outcome, Verified};
use crate::work::{Options, Work};
use crate::{datalog, dl, el};

/// A theory, ready for any number of certificates.
pub struct Checker<'a> {
    theory: Prepared<'a>,
    digest: Digest,
    axioms: usize,
    options: Options,
}

enum Prepared<'a> {
    Datalog(datalog::Theory<'a>),
    El(&'a whycert_certs::el::Ontology),
}

/// A theory with the goals of a certificate.
pub struct Session<'a> {
    checker: &'a Checker<'a>,
    problem: Problem<'a>,
    goals: Vec<Text>,
}

enum Problem<'a> {
    Datalog(datalog::Problem<'a>),
    El(Box<el::Problem<'a>>),
}

impl<'a> Checker<'a> {
    /// Computes the theory's digest, and what else does not depend on the goals.
    pub fn new(theory: &'a Theory, options: Options) -> Result<Checker<'a>> {
        let axioms = id(theory.axiom_count())? as usize;
        let prepared = match theory {
            Theory::Datalog(program) => Prepared::Datalog(datalog::Theory::new(program)?),
            Theory::El(ontology) => Prepared::El(ontology),
        };
        Ok(Checker { theory: prepared, digest: theory.digest(), axioms, options })
    }

    /// The digest that a certificate must name.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// Fixes the goals. They come from the user, or from reading a certificate's goal texts.
    pub fn pose<'b>(&'b self, questions: &'b Questions) -> Result<Session<'b>> {
        let problem = match (&self.theory, questions) {
            (Prepared::Datalog(theory), Questions::Datalog(questions)) => {
                Problem::Datalog(datalog::Problem::new(theory, questions)?)
            }
            (Prepared::El(ontology), Questions::El(questions)) => {
                Problem::El(Box::new(el::Problem::new(ontology, questions)?))
            }
            _ => return Err(Cause::WrongLogic.into()),
        };
        Ok(Session { checker: self, problem, goals: questions.texts() })
    }
}

impl Session<'_> {
    /// Does the part of checking justifications or repairs that needs no certificate, so that it
    /// can run while one is being made. [`Session::check`] does it otherwise.
    pub fn prepare_oracle(&self) {
        if let Problem::El(problem) = &self.problem {
            _ = problem.saturation(&Work::new(&self.checker.options, self.checker.axioms, 0));
        }
    }

    /// Checks all the evidence, and then every claim.
    pub fn check(&self, certificate: Certificate) -> Result<Verified> {
        self.check_with(None, certificate)
    }

    /// The same, with the DL form of this ontology and these goals, which DL evidence needs. Like
    /// the theory it is part of the statement, and comes from the user's files.
    pub fn check_with(
        &self,
        dl_form: Option<&whycert_certs::dl::Ontology>,
        certificate: Certificate,
    ) -> Result<Verified> {
        require(certificate.theory == self.checker.digest, Cause::WrongTheory)?;
        require(certificate.goals == self.goals, Cause::WrongGoals)?;
        require(!certificate.claims.is_empty(), Cause::NothingClaimed)?;
        let work = Work::new(&self.checker.options, self.checker.axioms, items(&certificate));
        let claims = &certificate.claims;
        let (outcomes, conclusions) = match (&self.problem, &certificate.evidence) {
            (Problem::Datalog(problem), Evidence::Datalog(evidence)) => {
                problem.check(evidence, claims, &work)?
            }
            (Problem::El(problem), Evidence::El(evidence)) => {
                problem.check(evidence, claims, &work)?
            }
            (Problem::El(problem), Evidence::Dl(evidence)) => {
                let form = dl_form.ok_or(Cause::WrongLogic)?;
                require(form.goals.len() == self.goals.len(), Cause::WrongGoals)?;
                (dl::check(problem.ontology, form, evidence, claims, &work)?, Conclusions::Dl)
            }
            _ => return Err(Cause::WrongLogic.into()),
        };
        Ok(Verified { certificate, outcomes, conclusions })
    }
}

/// One rejected claim rejects the certificate. An undecided one leaves the others standing.
pub(crate) fn judge_each(
    claims: &[Claim],
    work: &Work,
    judge: impl Fn(&Claim) -> Result<Finding> + Sync,
) -> Result<Vec<Outcome>> {
    let numbered: Vec<_> = claims.iter().enumerate().collect();
    work.map(&numbered, |&(position, claim)| match work.spend(0).and_then(|()| judge(claim)) {
        Ok(finding) => Ok(Ok(finding)),
        Err(Failure::Undecided(limit)) => Ok(Err(limit)),
        Err(Failure::Rejected(mut rejection)) => {
            rejection.claim = Some(position);
            Err(Failure::Rejected(rejection))
        }
    })
}

/// The certificate's size, for the bound on work.
fn items(certificate: &Certificate) -> usize {
    let facts = |evidence: &whycert_certs::datalog::Evidence| {
        let relations = evidence.model.iter().flat_map(|model| &model.relations);
        evidence.steps.len() + relations.map(|facts| facts.waves.len()).sum::<usize>()
    };
    let members = certificate.claims.iter().map(|claim| match claim {
        Claim::Justifications(list) | Claim::Repairs(list) | Claim::Supports(list) => {
            list.sets.items().len()
        }
        Claim::Changes(changes) => changes.trials.iter().map(|it| facts(&it.evidence)).sum(),
        _ => 1,
    });
    let evidence = match &certificate.evidence {
        Evidence::Datalog(evidence) => facts(evidence),
        Evidence::El(evidence) => {
            let elements = evidence.models.iter().map(|model| model.names.len());
            evidence.steps.len() + elements.sum::<usize>()
        }
        Evidence::Dl(evidence) => {
            let elements = evidence.models.iter().map(|it| it.names.len() + it.edges.len());
            evidence.steps.len() + elements.sum::<usize>()
        }
    };
    evidence + members.sum::<usize>()
}
