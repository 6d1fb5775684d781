//! Decides goals from some of the axioms.

use std::collections::BTreeMap;

use whycert_certs::dl::{Axioms, Ontology, Refutation};
use whycert_certs::{GoalId, StepId};

use super::clauses::compile;
use super::index::Index;
use super::lemmas::{CENTRE, Lit};
use super::nodes::Search;
use super::regular::strengthened;
use super::steps::{Writer, Written};
use super::worlds::{Reply, Worlds};
use crate::{Budget, Error};

/// What the evidence now shows of a goal.
pub enum Decision {
    /// A step for each inclusion.
    Entailed(Vec<StepId>),
    /// The position of a model.
    Refuted(u32),
    Open,
}

/// Adds a proof or a counter-model for each of the goals, which are ascending, where it finds one.
pub fn decide(
    ontology: &Ontology,
    axioms: &Axioms,
    goals: &[GoalId],
    written: &mut Written,
    budget: &Budget,
) -> Result<Vec<Decision>, Error> {
    let inclusions = |goal: GoalId| &ontology.goals[goal as usize].inclusions;
    let all = Vec::from_iter(goals.iter().flat_map(|&goal| inclusions(goal)).copied());
    let (compiled, marks) = compile(ontology, axioms, &all);
    let index = Index::new(ontology, compiled);
    let mut worlds = Worlds::new(Search::new(&index, budget));
    let queries =
        Vec::from_iter(marks.iter().map(|pair| pair.map(|mark| Lit::has(mark, CENTRE)).to_vec()));
    let mut replies = worlds.ask(&queries)?.into_iter();

    let mut writer = Writer::new(written, &worlds.search.shared);
    let (mut decisions, mut refuted) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (position, &goal) in goals.iter().enumerate() {
        let own = Vec::from_iter(replies.by_ref().take(inclusions(goal).len()));
        let lemmas = own.iter().map(|reply| match *reply {
            Reply::Refuted(lemma, term) => Some((lemma, term)),
            _ => None,
        });
        decisions.push(lemmas.collect::<Option<Vec<_>>>().map_or(Decision::Open, |lemmas| {
            let steps = inclusions(goal).iter().zip(lemmas);
            Decision::Entailed(
                steps.map(|(&it, (lemma, term))| writer.inclusion(it, lemma, term)).collect(),
            )
        }));
        let mut found = (0..).zip(&own).filter(|_| ontology.goals[goal as usize].exact);
        if let Some((inclusion, &Reply::Found(world, target))) =
            found.find(|it| matches!(it.1, Reply::Found(..)))
        {
            refuted.entry(world).or_default().push((position, inclusion, target));
        }
    }
    for (world, found) in refuted {
        let elements = Vec::from_iter(found.iter().map(|it| it.2));
        let Some((mut model, nodes)) = worlds.model(world, &elements, axioms) else { continue };
        for ((position, inclusion, _), node) in found.into_iter().zip(nodes) {
            model.refutes.push(Refutation { goal: goals[position], inclusion, node });
            decisions[position] = Decision::Refuted(written.evidence.models.len() as u32);
        }
        written.evidence.models.push(model);
    }
    let is_open = |position: &usize| matches!(decisions[*position], Decision::Open);
    let open = Vec::from_iter((0..goals.len()).filter(is_open));
    if let Some(stronger) = (!open.is_empty()).then(|| strengthened(&index)).flatten() {
        let (goals, mut own) =
            (Vec::from_iter(open.iter().map(|&it| goals[it])), Written::new(&stronger));
        for (position, decision) in
            open.into_iter().zip(decide(&stronger, axioms, &goals, &mut own, budget)?)
        {
            if let Decision::Refuted(model) = decision {
                decisions[position] =
                    Decision::Refuted(written.evidence.models.len() as u32 + model);
            }
        }
        written.evidence.models.append(&mut own.evidence.models);
    }
    Ok(decisions)
}
