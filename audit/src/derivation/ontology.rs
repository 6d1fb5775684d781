//! Steps about an ontology. One follows as written if its own premises entail it.
//!
//! The true statements and the axioms that bear on them make a small ontology of their own. The
//! prover picks some of its axioms for each step, and the kernel verifies that they entail the
//! step. Last, [`Local::confirm`] sees that they are the ones which the step cited.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashMap;
use whycert_certs::{
    AxiomId, Claim, Coverage, Evidence, Explanation, GoalId, Lists, Questions, el,
};
use whycert_engine::{Settings, Uncertified, certify};
use whycert_kernel::Statement;
use whycert_prover::el::Tracer;
use whycert_prover::{Budget, Error, Proof};
use whycert_syntax::Document;
use whycert_syntax::owl::{self, Format, Notation};
use whycert_verdict::Result;

use super::Fit;
use crate::support::Support;
use crate::{Grounds, Posed, Premise, Rules, Step};

/// The position of a step, and axioms that are said to entail it.
type Choice = (usize, Vec<AxiomId>);

/// The small ontology. Every axiom id here is one of its own, unless it says otherwise.
struct Local<'a> {
    posed: &'a Posed<'a>,
    rules: Rules,
    document: owl::Document,
    questions: Questions,
    /// By goal: the axiom that states it, if it is true.
    statements: Vec<Option<AxiomId>>,
    /// By its id in the user's theory: each axiom that is taken from there.
    taken: FxHashMap<AxiomId, AxiomId>,
    /// The values of `taken`.
    given: BTreeSet<AxiomId>,
    /// The first step that states each axiom.
    lines: FxHashMap<AxiomId, usize>,
    /// By step: its place in the order in which steps are taken.
    ranks: Vec<usize>,
}

/// Whether each step follows as written. `truths` are the kernel's, by goal.
pub(super) fn fits(
    posed: &Posed,
    truths: &[Option<bool>],
    rules: Rules,
    settings: &Settings,
) -> Result<Vec<Fit>> {
    let local = Local::new(posed, truths, rules, &settings.budget)?;
    let (mut fits, choices) = local.search(&settings.budget).map_err(Uncertified::Prover)?;
    local.confirm(choices, &mut fits, settings)?;
    Ok(fits)
}

impl<'a> Local<'a> {
    fn new(
        posed: &'a Posed<'a>,
        truths: &[Option<bool>],
        rules: Rules,
        budget: &Budget,
    ) -> Result<Local<'a>> {
        let (Document::Owl(ontology), Questions::El(asked)) =
            (posed.asked.document(), posed.asked.questions())
        else {
            unreachable!("the steps of a program take another way");
        };
        let is_true = Vec::from_iter(truths.iter().map(|it| *it == Some(true)));
        let axioms = relevant_axioms(posed, ontology.ontology(), asked, &is_true, budget)
            .map_err(Uncertified::Prover)?;
        let axioms: Vec<_> =
            axioms.into_iter().map(|it| (it, ontology.axiom_in(it, Notation::Canonical))).collect();
        let stated =
            asked.goals.iter().zip(is_true).map(|(goal, is_true)| is_true.then_some(&*goal.text));
        let texts = Vec::from_iter(stated.clone().flatten().chain(axioms.iter().map(|it| &*it.1)));
        let text = format!("Ontology(\n{}\n)", texts.join("\n"));
        let document = owl::Document::parse(&text, Format::Functional, Path::new("steps"))?;
        let questions = document.reread(&posed.asked.questions().texts())?.questions().clone();

        let ids: FxHashMap<String, AxiomId> = (document.source_order().into_iter())
            .map(|it| (document.axiom_in(it, Notation::Canonical), it))
            .collect();
        let statements = Vec::from_iter(stated.map(|text| ids.get(text?).copied()));
        let taken: FxHashMap<_, _> =
            axioms.iter().filter_map(|(id, text)| Some((*id, *ids.get(text)?))).collect();
        let given = taken.values().copied().collect();
        let (mut lines, mut ranks) = (FxHashMap::default(), vec![0; posed.linked.steps.len()]);
        for (rank, &position) in posed.linked.order.iter().enumerate() {
            ranks[position] = rank;
            let stated =
                posed.linked.steps[position].assertion().and_then(|it| statements[it as usize]);
            stated.inspect(|&axiom| _ = lines.entry(axiom).or_insert(position));
        }
        Ok(Local { posed, rules, document, questions, statements, taken, given, lines, ranks })
    }

    /// The fits that need no proof, and the prover's choice for each other step that seems to follow.
    fn search(&self, budget: &Budget) -> Result<(Vec<Fit>, Vec<Choice>), Error> {
        let tracer = Tracer::new(self.document.ontology(), self.goals(), budget)?;
        let steps = &self.posed.linked.steps;
        let (mut fits, mut choices) =
            (vec![Fit::No { cites_wrong_grounds: false }; steps.len()], Vec::new());
        for (position, step) in steps.iter().enumerate() {
            let Some(goal) = step.assertion() else { continue };
            let is_bare = step.premises.is_empty() && step.axioms.is_empty();
            if self.posed.axioms[goal as usize]
                .is_some_and(|own| is_bare || step.axioms.contains(&own))
            {
                fits[position] = Fit::Follows(Vec::new());
            } else if let (Some(named), Some(_)) =
                (self.named(position), self.statements[goal as usize])
            {
                let support = Support::new(tracer.inferences(&[goal]));
                if let Some(chosen) = self.choose(position, goal, &named, &support, budget)? {
                    choices.push((position, chosen));
                } else {
                    let relevant = support.axioms();
                    let cites_wrong_grounds =
                        named.iter().any(|it| relevant.binary_search(it).is_err());
                    fits[position] = Fit::No { cites_wrong_grounds };
                }
            }
        }
        Ok((fits, choices))
    }

    /// A step follows if the kernel verifies that the chosen axioms entail it, and it may use them.
    fn confirm(&self, choices: Vec<Choice>, fits: &mut [Fit], settings: &Settings) -> Result<()> {
        if choices.is_empty() {
            return Ok(());
        }
        let steps = &self.posed.linked.steps;
        // With the chosen axioms kept, the empty set is a justification.
        let claim = |(position, keep): &Choice| {
            let (goals, sets) =
                (Vec::from_iter(steps[*position].assertion()), Lists::from_iter([[]]));
            Claim::Justifications(Explanation {
                goals,
                keep: keep.clone(),
                sets,
                coverage: Coverage::Some,
            })
        };
        let proof = Proof {
            claims: choices.iter().map(claim).collect(),
            evidence: Evidence::El(Default::default()),
        };
        let verified = certify(self.document.theory(), &self.questions, settings, |_| Ok(proof))?;
        for (&(position, _), outcome) in choices.iter().zip(verified.outcomes()) {
            let (Ok(Statement::Justifications(list)), Some(named), step) =
                (outcome.as_ref().map(|it| &it.statement), self.named(position), &steps[position])
            else {
                continue;
            };
            let used = Vec::from_iter(list.keep.iter().chain(list.sets.items()).copied());
            let uncited =
                Vec::from_iter(used.iter().filter(|&&it| !self.cites(position, &named, it)));
            let is_allowed = match uncited[..] {
                [] => true,
                [extra] => self.may_add_an_axiom(step) && self.given.contains(extra),
                _ => false,
            };
            if is_allowed && !list.sets.is_empty() && list.goals == step.assertion().as_slice() {
                fits[position] = Fit::Follows(match step.grounds {
                    Grounds::Unstated => {
                        used.iter().filter_map(|&it| self.line_before(position, it)).collect()
                    }
                    _ => step.cited_steps().collect(),
                });
            }
        }
        Ok(())
    }

    /// The premises and axioms that a step names, if each is a true step or an axiom, and the step
    /// does not rest on itself.
    fn named(&self, position: usize) -> Option<Vec<AxiomId>> {
        let linked = &self.posed.linked;
        let step = Some(&linked.steps[position]).filter(|_| !linked.is_circular[position])?;
        let premise = |&premise: &Premise| {
            let goal = linked.statement(premise)? as usize;
            let is_founded =
                matches!(premise, Premise::Step(_)) || self.posed.axioms[goal].is_some();
            self.statements[goal].filter(|_| is_founded)
        };
        let axioms = step.axioms.iter().map(|axiom| self.taken.get(axiom).copied());
        step.premises.iter().map(premise).chain(axioms).collect()
    }

    /// A step that names no premise cites every step before it.
    fn cites(&self, position: usize, named: &[AxiomId], axiom: AxiomId) -> bool {
        named.contains(&axiom)
            || (self.posed.linked.steps[position].grounds == Grounds::Unstated
                && self.line_before(position, axiom).is_some())
    }

    /// A step that names no axiom may use one, as the rules of a calculus do.
    fn may_add_an_axiom(&self, step: &Step) -> bool {
        step.axioms.is_empty()
            && (!self.rules.stated_premises_only || step.grounds == Grounds::Given)
    }

    /// The earlier step that states the axiom.
    fn line_before(&self, position: usize, axiom: AxiomId) -> Option<usize> {
        self.lines.get(&axiom).copied().filter(|&line| self.ranks[line] < self.ranks[position])
    }

    /// Some of what the step may use, which entails its goal. If that takes an axiom which it does
    /// not name, it may not also join `A ⊑ B` and `B ⊑ C`: that would be two inferences.
    fn choose(
        &self,
        position: usize,
        goal: GoalId,
        named: &[AxiomId],
        support: &Support,
        budget: &Budget,
    ) -> Result<Option<Vec<AxiomId>>, Error> {
        let is_cited = |axiom| self.cites(position, named, axiom);
        let found = support.find(is_cited);
        if found.is_some() || !self.may_add_an_axiom(&self.posed.linked.steps[position]) {
            return Ok(found);
        }
        let inclusions = |goal: GoalId| &self.goals().goals[goal as usize].inclusions;
        let stated = |axiom| {
            let line = self.line_before(position, axiom);
            line.and_then(|it| self.posed.linked.steps[it].conclusion)
                .into_iter()
                .flat_map(inclusions)
        };
        let relevant = support.axioms();
        let mut cited: Vec<_> = relevant.iter().copied().filter(|&it| is_cited(it)).collect();
        // Steps about the same subject are dropped last, since they need no joining.
        let subject = inclusions(goal).first().map(|it| it.0);
        cited.sort_by_cached_key(|&it| {
            (stated(it).any(|it| Some(it.0) == subject), self.line_before(position, it))
        });
        for &extra in relevant.iter().filter(|it| self.given.contains(it)) {
            budget.allows(0)?;
            if support.find(|it| it == extra || is_cited(it)).is_none() {
                continue;
            }
            let mut chosen = support.contract(&cited, |it| it == extra, budget)?;
            let joins = |lower, upper| {
                lower != upper && stated(lower).any(|a| stated(upper).any(|b| a.1 == b.0))
            };
            if !chosen.iter().any(|&lower| chosen.iter().any(|&upper| joins(lower, upper))) {
                chosen.push(extra);
                chosen.sort_unstable();
                return Ok(Some(chosen));
            }
        }
        Ok(None)
    }

    fn goals(&self) -> &el::Questions {
        let Questions::El(goals) = &self.questions else { unreachable!("these are an ontology's") };
        goals
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_does_not_follow_from_axioms_that_it_did_not_cite() {
        let document = Document::load("../examples/academic.ofn".as_ref(), None).unwrap();
        let text = "1. Student ⊑ Researcher\n2. Dean ⊑ Person from 1\n3. Dean ⊑ Researcher";
        let (posed, settings) =
            (crate::read_steps(&document, text).pose(&[]).unwrap(), Settings::default());
        let local =
            Local::new(&posed, &[Some(true); 3], Rules::default(), &settings.budget).unwrap();
        let [_, second, _] = local.statements[..] else { panic!("there are three statements") };
        // Each choice does entail step 2: the theory's axioms, and the step itself.
        for chosen in [Vec::from_iter(local.given.clone()), Vec::from_iter(second)] {
            let mut fits = vec![Fit::No { cites_wrong_grounds: false }; 3];
            local.confirm(vec![(1, chosen)], &mut fits, &settings).unwrap();
            assert!(matches!(fits[1], Fit::No { .. }));
        }
    }
}
