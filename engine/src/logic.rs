//! The choice between the EL prover, which is the faster, and the DL prover.
//!
//! The DL form is made only once the EL form has been seen to fall short, so EL pays nothing.

use rustc_hash::FxHashSet;
use whycert_certs::el::{Axiom, Part, Witness};
use whycert_certs::{AxiomId, Claim, Evidence, GoalId, Questions, dl};
use whycert_prover::explain::{Kind, Request, Wanted};
use whycert_prover::{self as prover, Budget, Error, Explained, Proof};
use whycert_syntax::owl::{self, Logic};
use whycert_syntax::{Asked, Document};

/// The DL form of an ontology and its goals, where the EL form falls short of them.
pub fn dl_form<'p>(asked: &'p Asked) -> Option<&'p dl::Ontology> {
    let Asked::Owl(Document::Owl(document), own) = asked else { return None };
    let Questions::El(questions) = asked.questions() else { return None };
    let axioms = &document.ontology().axioms;
    let is_short = axioms.contains(&Axiom::Partial) || questions.goals.iter().any(|it| !it.exact);
    let form = (is_short && document.logic() == Logic::Dl).then(|| own.dl().ontology())?;
    let mut lowered = form.parts.iter().filter_map(|part| part.1);
    let mut goals = questions.goals.iter().zip(&form.goals);
    (own.dl().supports_more()
        || lowered.any(|it| axioms[it] == Axiom::Partial)
        || goals.any(|(el, dl)| dl.exact && !el.exact))
    .then_some(form)
}

/// The DL form of an ontology with a chain and a range. The EL search can miss a range that a chain
/// brings, which OWL 2 EL forbids, and the kernel then rejects its list.
pub(crate) fn dl_form_for_ranges<'p>(asked: &'p Asked) -> Option<&'p dl::Ontology> {
    let Asked::Owl(Document::Owl(document), own) = asked else { return None };
    let has =
        |is_kind: fn(&Part) -> bool| document.ontology().core.parts.iter().any(|it| is_kind(&it.0));
    (has(|it| matches!(it, Part::Chain(..))) && has(|it| matches!(it, Part::Range(..))))
        .then(|| own.dl().ontology())
        .filter(|form| form.partial.is_empty() && document.logic() == Logic::Dl)
}

/// Goals about a theory, and the provers that may be put to them.
#[derive(Clone, Copy)]
pub(crate) struct Provers<'p, 'a> {
    pub asked: &'p Asked<'a>,
    pub budget: &'p Budget,
    /// Whether an answer about the EL part will do, if DL is too hard.
    pub may_fall_back: bool,
}

impl<'p> Provers<'p, '_> {
    /// The ontology and the goals, unless this is a program or only EL is asked about.
    fn ontology(&self) -> Option<(&'p owl::Document, &'p owl::Asked<'p>)> {
        match self.asked {
            Asked::Owl(Document::Owl(document), asked) if document.logic() == Logic::Dl => {
                Some((document, asked))
            }
            _ => None,
        }
    }

    fn is_partial(&self, axiom: AxiomId) -> bool {
        self.ontology().is_some_and(|it| it.0.ontology().axioms[axiom] == Axiom::Partial)
    }

    fn has_partial(&self) -> bool {
        self.ontology().is_some_and(|it| it.0.ontology().axioms.contains(&Axiom::Partial))
    }

    /// The DL form, if it says all that the ontology does.
    fn whole_form(&self) -> Option<&'p dl::Ontology> {
        Some(self.ontology()?.1.dl().ontology()).filter(|form| form.partial.is_empty())
    }

    pub fn classify(&self, ontology: &whycert_certs::el::Ontology) -> Result<Proof, Error> {
        let open = |proof: &Result<Proof, Error>| match proof.as_ref().map(|it| &it.claims[..]) {
            Ok([Claim::Classification { witnesses }]) => {
                witnesses.iter().filter(|it| **it == Witness::Open).count()
            }
            _ => usize::MAX,
        };
        let in_el = || prover::el::classify(ontology, self.budget);
        if let Some(form) = dl_form(self.asked) {
            let proof = prover::dl::classify(form, self.budget);
            let falls_back =
                self.may_fall_back && open(&proof) > 0 && self.budget.allows(0).is_ok();
            return if falls_back { in_el() } else { proof };
        }
        let first =
            match self.ontology().map(|_| prover::el::classify_if_sparse(ontology, self.budget)) {
                None => in_el(),
                Some(Some(proof)) => proof,
                Some(None) => {
                    let in_dl = self.whole_form().map(|it| prover::dl::classify(it, self.budget));
                    return in_dl.filter(|it| open(it) == 0).unwrap_or_else(in_el);
                }
            };
        let first = Ok(first?);
        let second = (open(&first) > 0)
            .then(|| self.whole_form())
            .flatten()
            .map(|it| prover::dl::classify(it, self.budget));
        second.filter(|it| open(it) < open(&first)).unwrap_or(first)
    }

    /// The first attempt: in EL or Datalog, unless long paths make DL the cheaper and it settles all.
    fn prove_if_sparse(&self) -> Result<Proof, Error> {
        let (theory, questions) = (self.asked.document().theory(), self.asked.questions());
        if let (Some((document, asked)), Questions::El(goals)) = (self.ontology(), questions) {
            if let Some(proof) =
                prover::el::prove_if_sparse(document.ontology(), goals, self.budget)
            {
                return proof;
            }
            let in_dl = prover::dl::prove(asked.dl().ontology(), self.budget).ok();
            if let Some(proof) = in_dl.filter(|it| it.claims.len() == goals.goals.len()) {
                return Ok(proof);
            }
        }
        prover::prove(theory, questions, self.budget)
    }

    /// A certificate has the evidence of one logic, so this takes the one that settles more goals.
    pub fn prove(&self) -> Result<Proof, Error> {
        let mut first = self.prove_if_sparse()?;
        if matches!(first.evidence, Evidence::Dl(_)) {
            return Ok(first);
        }
        let worth = |proof: &Proof, is_whole: bool| {
            let entailed =
                proof.claims.iter().filter(|it| matches!(it, Claim::Entailed { .. })).count();
            (
                if is_whole || self.may_fall_back { proof.claims.len() } else { entailed },
                entailed,
                proof.claims.len(),
            )
        };
        let (own, goals) = (worth(&first, !self.has_partial()), self.asked.goal_count());
        if own.1 == goals || (own.2 == goals && !self.has_partial()) {
            return Ok(first);
        }
        let Some(form) =
            dl_form(self.asked).or_else(|| (own.2 < goals).then(|| self.whole_form())?)
        else {
            return Ok(first);
        };
        let mut second = prover::dl::prove(form, self.budget);
        // A "no" about the supported part of one form is not given where the other has a proof.
        let claims = first.claims.iter().chain(second.iter().flat_map(|it| &it.claims));
        let entailed = FxHashSet::from_iter(claims.filter_map(|claim| match claim {
            Claim::Entailed { goal, .. } => Some(*goal),
            _ => None,
        }));
        for proof in second.iter_mut().chain([&mut first]) {
            proof.claims.retain(
                |it| !matches!(it, Claim::NotEntailed { goal, .. } if entailed.contains(goal)),
            );
        }
        let own = worth(&first, !self.has_partial());
        Ok(match second {
            Ok(second) if worth(&second, form.partial.is_empty()) >= own => second,
            // A "no" about the EL part would hide that the search was cut short.
            Ok(second) if own.0 == 0 => second,
            Err(error) if own.0 == 0 => return Err(error),
            _ => first,
        })
    }

    /// A list for each group of goals.
    pub fn explain(
        &self,
        kind: Kind,
        groups: &[Vec<GoalId>],
        request: &Request,
    ) -> Result<Explained, Error> {
        let in_el = || {
            let search = if kind == Kind::Repairs { prover::repair } else { prover::justify };
            search(
                self.asked.document().theory(),
                self.asked.questions(),
                groups,
                request,
                self.budget,
            )
        };
        let Some(form) = dl_form(self.asked) else { return in_el() };
        // A justification within the EL part is one, whatever the other axioms say.
        let stands = |claim: &Claim| {
            let (Claim::Justifications(list), Questions::El(questions)) =
                (claim, self.asked.questions())
            else {
                return false;
            };
            let is_exact = list.goals.iter().all(|&it| questions.goals[it as usize].exact);
            is_exact
                && !list.sets.is_empty()
                && !list.sets.items().iter().chain(&list.keep).any(|&it| self.is_partial(it))
        };
        if (kind, request.wanted) == (Kind::Justifications, Wanted::One)
            && let Ok(found) = in_el()
            && found.proof.claims.iter().filter(|it| stands(it)).count() == groups.len()
        {
            return Ok(found);
        }
        let found = prover::dl::explain(form, kind, groups, request, self.budget);
        let is_short = found.as_ref().map_or(true, |it| it.proof.claims.len() < groups.len());
        if is_short && self.may_fall_back && self.budget.allows(0).is_ok() {
            in_el()
        } else {
            found
        }
    }
}
