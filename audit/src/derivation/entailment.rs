//! Steps about an ontology. One follows as written if its own premises entail it.
//!
//! The statements and the axioms that bear on them make a small ontology of their own, in which the
//! kernel can be asked what a subset entails.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashMap;
use whycert_certs::{
    AxiomId, Claim, Coverage, Evidence, Explanation, GoalId, Lists, Questions, el,
};
use whycert_kernel::{Checker, Options};
use whycert_prover::audit::{Grounds, Horn, Premise, Step};
use whycert_prover::el::Tracer;
use whycert_prover::{Budget, Error, Proof};
use whycert_syntax::Document;
use whycert_syntax::owl::{self, Format, Notation};
use whycert_verdict::Result;

use super::{Fit, Rules};
use crate::Posed;

/// Each with the position of its step.
type Claims = Vec<(usize, Claim)>;

/// The small ontology, and the part of it that each step needs.
pub(super) struct Local {
    document: owl::Document,
    questions: Questions,
    /// By step.
    fits: Vec<Fit>,
    /// What the kernel must verify for a step to keep its fit.
    claims: Claims,
}

/// The ids here are those of the small ontology.
struct Search<'a> {
    posed: &'a Posed<'a>,
    goals: &'a [el::Goal],
    is_true: &'a [bool],
    rules: Rules,
    budget: &'a Budget,
    /// By goal.
    statements: Vec<Option<AxiomId>>,
    /// By the id in the user's theory.
    axioms: FxHashMap<AxiomId, AxiomId>,
    /// The first true step so far that states each.
    lines: FxHashMap<AxiomId, usize>,
}

impl Local {
    /// `claims` are the prover's about the statements.
    pub fn new(
        posed: &Posed,
        claims: &[Claim],
        rules: Rules,
        budget: &Budget,
    ) -> Result<Local, Error> {
        let (Document::Owl(ontology), Questions::El(asked)) =
            (posed.asked.document(), posed.asked.questions())
        else {
            unreachable!("the steps of a program take another way");
        };
        let mut is_true: Vec<bool> = posed.axioms.iter().map(Option::is_some).collect();
        for claim in claims {
            if let Claim::Entailed { goal, .. } = *claim {
                is_true[goal as usize] = true;
            }
        }
        let axioms = relevant_axioms(posed, ontology.ontology(), asked, &is_true, budget)?;
        let axioms: Vec<_> =
            axioms.into_iter().map(|it| (it, ontology.axiom_in(it, Notation::Canonical))).collect();
        let stated = asked.goals.iter().zip(&is_true).filter(|it| *it.1).map(|it| &*it.0.text);
        let texts: Vec<&str> = stated.chain(axioms.iter().map(|it| &*it.1)).collect();
        let text = format!("Ontology(\n{}\n)", texts.join("\n"));
        let document =
            owl::Document::parse(&text, Format::Functional, Path::new("steps")).expect(READS_BACK);
        let questions = document
            .reread(&posed.asked.questions().texts())
            .expect(READS_BACK)
            .questions()
            .clone();

        let Questions::El(own) = &questions else { unreachable!("these are an ontology's goals") };
        let ids: FxHashMap<String, AxiomId> = (document.source_order().into_iter())
            .map(|it| (document.axiom_in(it, Notation::Canonical), it))
            .collect();
        let mut search = Search {
            posed,
            goals: &own.goals,
            is_true: &is_true,
            rules,
            budget,
            statements: asked.goals.iter().map(|goal| ids.get(&*goal.text).copied()).collect(),
            axioms: axioms.iter().filter_map(|(id, text)| Some((*id, *ids.get(text)?))).collect(),
            lines: FxHashMap::default(),
        };
        let (fits, claims) = search.run(&Tracer::new(document.ontology(), own, budget)?)?;
        Ok(Local { document, questions, fits, claims })
    }

    /// The fit of each step, where the kernel bears it out.
    pub fn fits(mut self, options: &Options) -> Result<Vec<Fit>> {
        let (steps, claims): (Vec<_>, Vec<_>) = self.claims.into_iter().unzip();
        if claims.is_empty() {
            return Ok(self.fits);
        }
        let checker = Checker::new(self.document.theory(), options.clone())?;
        let proof = Proof { claims, evidence: Evidence::El(el::Evidence::default()) };
        let certificate = proof.into_certificate(checker.digest(), &self.questions);
        let verified = checker.pose(&self.questions)?.check(certificate);
        let verified = verified.map_err(|failure| match failure.into() {
            whycert_verdict::Error::Rejected(rejected) => whycert_verdict::Error::Fault(rejected),
            other => other,
        })?;
        for (step, outcome) in steps.into_iter().zip(verified.outcomes()) {
            if outcome.is_err() {
                self.fits[step] = Fit::No { cites_wrong_grounds: false };
            }
        }
        Ok(self.fits)
    }
}

const READS_BACK: &str = "canonical text reads back";

/// The axioms that are named, or take part in deriving a true conclusion.
fn relevant_axioms(
    posed: &Posed,
    ontology: &el::Ontology,
    asked: &el::Questions,
    is_true: &[bool],
    budget: &Budget,
) -> Result<BTreeSet<AxiomId>, Error> {
    let steps = &posed.linked.steps;
    let needs_search =
        |&goal: &GoalId| is_true[goal as usize] && posed.axioms[goal as usize].is_none();
    let goals: Vec<_> = steps.iter().filter_map(Step::assertion).filter(needs_search).collect();
    let graph = Tracer::new(ontology, asked, budget)?.inferences(&goals);
    let named = steps.iter().flat_map(|step| &step.axioms).chain(posed.axioms.iter().flatten());
    Ok(graph.steps.iter().filter_map(|it| it.axiom).chain(named.copied()).collect())
}

impl Search<'_> {
    fn run(&mut self, tracer: &Tracer) -> Result<(Vec<Fit>, Claims), Error> {
        let linked = &self.posed.linked;
        let mut fits = vec![Fit::No { cites_wrong_grounds: false }; linked.steps.len()];
        let mut claims = Vec::new();
        for &position in &linked.order {
            let step = &linked.steps[position];
            let Some(goal) = step.assertion().filter(|&it| self.is_true[it as usize]) else {
                continue;
            };
            let is_bare = step.premises.is_empty() && step.axioms.is_empty();
            let own = self.posed.axioms[goal as usize];
            if own.is_some_and(|own| is_bare || step.axioms.contains(&own)) {
                fits[position] = Fit::Follows(Vec::new());
            } else if let Some(named) = self.named(step).filter(|_| !linked.is_circular[position]) {
                let horn = Horn::new(tracer.inferences(&[goal]));
                if let Some(keep) = self.support(step, goal, &named, &horn)? {
                    let lines = keep.iter().filter_map(|it| self.lines.get(it)).copied();
                    let uses = match step.grounds {
                        Grounds::Unstated => lines.collect(),
                        _ => step.cited_steps().collect(),
                    };
                    fits[position] = Fit::Follows(uses);
                    claims.push((position, entails(keep, goal)));
                } else {
                    let relevant = horn.axioms();
                    let cites_wrong_grounds =
                        named.iter().any(|it| relevant.binary_search(it).is_err());
                    fits[position] = Fit::No { cites_wrong_grounds };
                }
            }
            self.statements[goal as usize]
                .inspect(|&it| _ = self.lines.entry(it).or_insert(position));
        }
        Ok((fits, claims))
    }

    /// The premises and axioms that a step names, if each is true and is a step or an axiom.
    fn named(&self, step: &Step) -> Option<Vec<AxiomId>> {
        let premise = |&premise: &Premise| {
            let goal = self.posed.linked.statement(premise)? as usize;
            let is_founded =
                matches!(premise, Premise::Step(_)) || self.posed.axioms[goal].is_some();
            self.statements[goal].filter(|_| is_founded && self.is_true[goal])
        };
        let axioms = step.axioms.iter().map(|axiom| self.axioms.get(axiom).copied());
        step.premises.iter().map(premise).chain(axioms).collect()
    }

    /// Some of what the step may use, which entails it. A step that names no axiom may use one, as
    /// the rules of a calculus do, but may not chain two subsumptions on top of that.
    fn support(
        &self,
        step: &Step,
        goal: GoalId,
        named: &[AxiomId],
        horn: &Horn,
    ) -> Result<Option<Vec<AxiomId>>, Error> {
        let is_free = |axiom| {
            named.contains(&axiom)
                || (step.grounds == Grounds::Unstated && self.lines.contains_key(&axiom))
        };
        if let Some(support) = horn.support(is_free) {
            return Ok(Some(support));
        }
        if !step.axioms.is_empty()
            || (self.rules.stated_premises_only && step.grounds != Grounds::Given)
        {
            return Ok(None);
        }
        let relevant = horn.axioms();
        let mut free: Vec<_> = relevant.iter().copied().filter(|&it| is_free(it)).collect();
        // Lines about the same subject are kept longest, since they need no chaining.
        let subject = self.inclusions(goal).first().map(|it| it.0);
        free.sort_by_cached_key(|&it| {
            (self.stated(it).any(|it| Some(it.0) == subject), self.lines.get(&it))
        });
        let theirs: BTreeSet<AxiomId> = self.axioms.values().copied().collect();
        for &extra in relevant.iter().filter(|it| theirs.contains(it)) {
            self.budget.allows(0)?;
            if horn.support(|it| it == extra || is_free(it)).is_none() {
                continue;
            }
            let mut support = horn.contract(&free, |it| it == extra, self.budget)?;
            let feeds = |&lower: &AxiomId, &upper: &AxiomId| {
                lower != upper && self.stated(lower).any(|a| self.stated(upper).any(|b| a.1 == b.0))
            };
            if !support.iter().any(|lower| support.iter().any(|upper| feeds(lower, upper))) {
                support.push(extra);
                support.sort_unstable();
                return Ok(Some(support));
            }
        }
        Ok(None)
    }

    fn inclusions(&self, goal: GoalId) -> &[(el::ConceptId, el::ConceptId)] {
        &self.goals[goal as usize].inclusions
    }

    /// The inclusions of the line that states this.
    fn stated(&self, line: AxiomId) -> impl Iterator<Item = (el::ConceptId, el::ConceptId)> {
        let goal = self.lines.get(&line).and_then(|&it| self.posed.linked.steps[it].conclusion);
        goal.into_iter().flat_map(|goal| self.inclusions(goal)).copied()
    }
}

/// With these axioms kept, the empty set is a justification.
fn entails(keep: Vec<AxiomId>, goal: GoalId) -> Claim {
    let sets = Lists::from_iter([[]]);
    Claim::Justifications(Explanation { goals: vec![goal], keep, sets, coverage: Coverage::Some })
}
