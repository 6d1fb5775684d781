//! Steps about an ontology. One follows as written if its own premises entail it.
//!
//! The true statements and the axioms that bear on them make a small ontology of their own. The
//! prover picks some of its axioms for each step, and the kernel verifies that they entail the
//! step. Last, [`Local::confirm`] sees that they are the ones which the step cited.
//!
//! That is done in OWL 2 EL, and then again in DL for the steps that may need it.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashMap;
use whycert_certs::{
    AxiomId, Claim, Coverage, Evidence, Explanation, GoalId, Lists, Questions, el,
};
use whycert_engine::{Reasoner, Settings, Uncertified, certify, dl_form};
use whycert_kernel::{Statement, Verified};
use whycert_prover::el::Tracer;
use whycert_prover::{self as prover, Budget, Error, Proof};
use whycert_syntax::owl::{self, Format, Notation};
use whycert_syntax::{Asked, Document};
use whycert_verdict::Result;

use super::Fit;
use crate::support::{Support, sorted};
use crate::{Grounds, Posed, Premise, Rules, Step};

/// The position of a step, and axioms that are said to entail it.
type Choice = (usize, Vec<AxiomId>);

/// The small ontology. Every axiom id here is one of its own, unless it says otherwise.
struct Local<'a> {
    posed: &'a Posed<'a>,
    rules: Rules,
    document: Document,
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
    let (is_true, budget) =
        (Vec::from_iter(truths.iter().map(|it| *it == Some(true))), &settings.budget);
    let traced = traced_axioms(posed, &is_true, budget).map_err(Uncertified::Prover)?;
    let local = Local::new(posed, &is_true, rules, traced)?;
    let (mut fits, choices) = local.search(budget).map_err(Uncertified::Prover)?;
    local.confirm_in_el(&choices, &mut fits, settings)?;

    let is_open = |&position: &usize| {
        let goal = posed.linked.steps[position].assertion();
        matches!(fits[position], Fit::No { .. }) && goal.is_some_and(|it| is_true[it as usize])
    };
    let open = Vec::from_iter((0..fits.len()).filter(is_open));
    if let Some(form) = dl_form(&posed.asked).filter(|_| !open.is_empty()) {
        let named = BTreeSet::from_iter(named_axioms(posed));
        let goals = Vec::from_iter(posed.asked.goals().filter(|&it| is_true[it as usize]));
        let bearing = prover::dl::bearing_on(form, &goals, |it| named.contains(&it));
        Local::new(posed, &is_true, rules, bearing)?.fit_in_dl(&open, &mut fits, settings)?;
    }
    Ok(fits)
}

impl<'a> Local<'a> {
    /// It takes from the user's theory the axioms that are named, and these `others`.
    fn new(
        posed: &'a Posed<'a>,
        is_true: &[bool],
        rules: Rules,
        others: Vec<AxiomId>,
    ) -> Result<Local<'a>> {
        let (ontology, asked) = parts_of(posed.asked.document(), posed.asked.questions());
        let axioms = BTreeSet::from_iter(named_axioms(posed).chain(others));
        let axioms: Vec<_> =
            axioms.into_iter().map(|it| (it, ontology.axiom_in(it, Notation::Canonical))).collect();
        let stated =
            asked.goals.iter().zip(is_true).map(|(goal, &is_true)| is_true.then_some(&*goal.text));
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
        let document = Document::Owl(document);
        Ok(Local { posed, rules, document, questions, statements, taken, given, lines, ranks })
    }

    /// The fits that need no proof, and the prover's choice for each other step that seems to follow.
    fn search(&self, budget: &Budget) -> Result<(Vec<Fit>, Vec<Choice>), Error> {
        let tracer = Tracer::new(self.ontology(), self.goals(), budget)?;
        let steps = &self.posed.linked.steps;
        let (mut fits, mut choices) =
            (vec![Fit::No { cites_wrong_grounds: false }; steps.len()], Vec::new());
        for (position, step) in steps.iter().enumerate() {
            let Some(goal) = step.assertion() else { continue };
            let is_just = |own| step.premises.is_empty() && step.axioms.iter().all(|&it| it == own);
            if self.posed.axioms[goal as usize].is_some_and(is_just) {
                fits[position] = Fit::Follows(Vec::new());
            } else if let (Some(named), Some(_)) =
                (self.named(position), self.statements[goal as usize])
            {
                let support = Support::new(tracer.inferences(&[goal]));
                let relevant = support.axioms();
                // That something else entails it does not make what it names its reason.
                let cites_wrong_grounds =
                    named.iter().any(|it| relevant.binary_search(it).is_err());
                if !cites_wrong_grounds
                    && let Some(chosen) = self.choose(position, goal, &named, &support, budget)?
                {
                    choices.push((position, chosen));
                } else {
                    fits[position] = Fit::No { cites_wrong_grounds };
                }
            }
        }
        Ok((fits, choices))
    }

    /// Tries the steps at these positions again, unless EL has all that bears on them.
    fn fit_in_dl(&self, open: &[usize], fits: &mut [Fit], settings: &Settings) -> Result<()> {
        let asked = self.document.reread(&self.questions.texts())?;
        let Asked::Owl(_, own) = &asked else { unreachable!("this is an ontology") };
        let (form, budget, mut choices) = (own.dl().ontology(), &settings.budget, Vec::new());
        let extents = &self.ontology().axioms;
        for &position in open {
            let goal = self.posed.linked.steps[position].assertion();
            let Some((goal, named)) = goal.zip(self.named(position)) else { continue };
            let is_cited = |axiom| self.cites(position, &named, axiom);
            let mut axioms = prover::dl::bearing_on(form, &[goal], is_cited);
            axioms.retain(|it| self.given.contains(it));
            axioms.extend(AxiomId::below(extents.len()).filter(|&it| is_cited(it)));
            let is_whole = |&axiom: &AxiomId| extents[axiom] == el::Axiom::Whole;
            if axioms.iter().all(is_whole) && self.goals().goals[goal as usize].exact {
                continue;
            }
            fits[position] = Fit::No { cites_wrong_grounds: false };
            let support = Support::Searched { form, goal, axioms: sorted(axioms), budget };
            let chosen = self.choose(position, goal, &named, &support, budget);
            let Some(chosen) = chosen.map_err(Uncertified::Prover)? else { continue };
            let mut others = support.axioms();
            others.retain(|&it| !named.contains(&it) && (is_cited(it) || chosen.contains(&it)));
            let others = support.contract(&others, |it| named.contains(&it), budget);
            let used = [others.map_err(Uncertified::Prover)?, named.clone()].concat();
            let is_spare = |own: &AxiomId| {
                !chosen.contains(own)
                    && support.find(|it| it != *own && used.contains(&it)).is_some()
            };
            match named.iter().any(is_spare) {
                true => fits[position] = Fit::No { cites_wrong_grounds: true },
                false => choices.push((position, chosen)),
            }
        }
        if !choices.is_empty() {
            let goals = choices.iter().filter_map(|(position, chosen)| {
                Some((self.posed.linked.steps[*position].assertion()?, chosen.clone()))
            });
            let evidence = Evidence::Dl(prover::dl::proofs_from(form, goals, budget));
            let proof = Proof { claims: self.claims(&choices), evidence };
            let reasoner = Reasoner::new(&self.document, settings.clone());
            self.confirm(
                &choices,
                &reasoner.certify(asked, false, |_, _| Ok(proof))?.verified,
                fits,
            );
        }
        Ok(())
    }

    fn confirm_in_el(
        &self,
        choices: &[Choice],
        fits: &mut [Fit],
        settings: &Settings,
    ) -> Result<()> {
        if !choices.is_empty() {
            let proof =
                Proof { claims: self.claims(choices), evidence: Evidence::El(Default::default()) };
            let verified =
                certify(self.document.theory(), &self.questions, settings, |_| Ok(proof))?;
            self.confirm(choices, &verified, fits);
        }
        Ok(())
    }

    /// With the chosen axioms kept, the empty set is a justification.
    fn claims(&self, choices: &[Choice]) -> Vec<Claim> {
        let claim = |(position, keep): &Choice| {
            let goals = Vec::from_iter(self.posed.linked.steps[*position].assertion());
            let (keep, sets) = (keep.clone(), Lists::from_iter([[]]));
            Claim::Justifications(Explanation { goals, keep, sets, coverage: Coverage::Some })
        };
        choices.iter().map(claim).collect()
    }

    /// A step follows if the kernel has verified that the chosen axioms entail it, and it may use them.
    fn confirm(&self, choices: &[Choice], verified: &Verified, fits: &mut [Fit]) {
        let steps = &self.posed.linked.steps;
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

    fn ontology(&self) -> &el::Ontology {
        parts_of(&self.document, &self.questions).0.ontology()
    }

    fn goals(&self) -> &el::Questions {
        parts_of(&self.document, &self.questions).1
    }
}

fn parts_of<'a>(
    document: &'a Document,
    questions: &'a Questions,
) -> (&'a owl::Document, &'a el::Questions) {
    let (Document::Owl(ontology), Questions::El(goals)) = (document, questions) else {
        unreachable!("the steps of a program take another way");
    };
    (ontology, goals)
}

/// The axioms of the user's theory that a step cites or states.
fn named_axioms(posed: &Posed) -> impl Iterator<Item = AxiomId> {
    let cited = posed.linked.steps.iter().flat_map(|step| &step.axioms);
    cited.chain(posed.axioms.iter().flatten()).copied()
}

/// Those that take part in deriving a true conclusion in EL.
fn traced_axioms(posed: &Posed, is_true: &[bool], budget: &Budget) -> Result<Vec<AxiomId>, Error> {
    let (document, asked) = parts_of(posed.asked.document(), posed.asked.questions());
    let needs_search =
        |&goal: &GoalId| is_true[goal as usize] && posed.axioms[goal as usize].is_none();
    let goals =
        Vec::from_iter(posed.linked.steps.iter().filter_map(Step::assertion).filter(needs_search));
    let graph = Tracer::new(document.ontology(), asked, budget)?.inferences(&goals);
    Ok(graph.steps.iter().filter_map(|it| it.axiom).collect())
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
        let traced = traced_axioms(&posed, &[true; 3], &settings.budget).unwrap();
        let local = Local::new(&posed, &[true; 3], Rules::default(), traced).unwrap();
        let [_, second, _] = local.statements[..] else { panic!("there are three statements") };
        // Each choice does entail step 2: the theory's axioms, and the step itself.
        for chosen in [Vec::from_iter(local.given.clone()), Vec::from_iter(second)] {
            let mut fits = vec![Fit::No { cites_wrong_grounds: false }; 3];
            local.confirm_in_el(&[(1, chosen)], &mut fits, &settings).unwrap();
            assert!(matches!(fits[1], Fit::No { .. }));
        }
    }
}
