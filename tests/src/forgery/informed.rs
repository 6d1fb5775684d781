//! Alterations that keep a certificate well formed, so that only a check of meaning can catch them.

use std::collections::BTreeSet;

use fastrand::Rng;
use whycert_certs::datalog::{FALSE, Facts, Model, RelationId, TRUE, UNDEFINED, Value};
use whycert_certs::el::{self, NOTHING, Part, THING};
use whycert_certs::{
    AxiomId, Blockers, Certificate, Claim, Coverage, Evidence, Explanation, Lists, StepId, Theory,
};

/// Replaces the claims by one that the evidence was not made for.
pub fn claim_otherwise(certificate: &mut Certificate, rng: &mut Rng) -> Option<()> {
    let goal = rng.choice(0..certificate.goals.len() as u32).unwrap_or(0);
    let (steps, models) = match &certificate.evidence {
        Evidence::Datalog(it) => (it.steps.len(), 1),
        Evidence::El(it) => (it.steps.len(), it.models.len()),
        Evidence::Dl(it) => (it.steps.len(), it.models.len()),
    };
    let claim = match rng.choice(&certificate.claims)?.clone() {
        Claim::Justifications(list) if rng.u8(..4) == 0 => Claim::Repairs(list),
        Claim::Repairs(list) if rng.u8(..4) == 0 => Claim::Justifications(list),
        mut claim @ (Claim::Justifications(_) | Claim::Repairs(_)) => {
            let list = explanation(&mut claim)?;
            match (rng.u8(..3), list.coverage.clone()) {
                (0, _) => list.goals = vec![goal],
                (1, Coverage::Smallest(blockers)) => list.coverage = Coverage::All(blockers),
                (1, Coverage::All(blockers)) => {
                    list.sets = list.sets.iter().rev().map(<[_]>::to_vec).collect();
                    list.coverage = Coverage::Smallest(blockers);
                }
                _ => list.coverage = swept(list),
            }
            claim
        }
        Claim::Entailed { steps, .. } if rng.bool() => Claim::Entailed { goal, steps },
        _ => match (rng.u8(..6), &certificate.evidence) {
            (0, Evidence::Datalog(_)) => Claim::Undefined { goal },
            (1, Evidence::Datalog(_)) => Claim::Answers { goal },
            (2, Evidence::Datalog(_)) if rng.bool() => {
                Claim::PartialModel { relations: vec![RelationId(rng.u32(..6))] }
            }
            (2, Evidence::Datalog(_)) => Claim::LeastModel,
            (3.., _) if rng.bool() => {
                Claim::Entailed { goal, steps: vec![rng.choice(StepId::below(steps))?] }
            }
            _ => Claim::NotEntailed { goal, model: rng.choice(0..models as u32)? },
        },
    };
    certificate.claims = vec![claim];
    Some(())
}

/// The list that a claim is about, if it is about one.
pub fn explanation(claim: &mut Claim) -> Option<&mut Explanation> {
    match claim {
        Claim::Justifications(list) | Claim::Repairs(list) => Some(list),
        _ => None,
    }
}

/// The lists but one.
pub fn all_but(lists: &Lists<AxiomId>, dropped: usize) -> Lists<AxiomId> {
    lists
        .iter()
        .enumerate()
        .filter(|(index, _)| *index != dropped)
        .map(|it| it.1.to_vec())
        .collect()
}

/// Takes a set out of a list, and covers for it with the best blocker that it does not meet: all
/// the other axioms in use.
pub fn hide_set(list: &mut Explanation, hidden: usize) {
    if let Coverage::All(Blockers { order, sets }) | Coverage::Smallest(Blockers { order, sets }) =
        &mut list.coverage
    {
        let mut others = order.clone();
        others.retain(|axiom| !list.sets.of(hidden as u32).contains(axiom));
        others.sort_unstable();
        sets.push(others);
    }
    list.sets = all_but(&list.sets, hidden);
}

/// Alters a list or a model, whichever the certificate has.
pub fn edit(certificate: &mut Certificate, theory: &Theory, rng: &mut Rng) -> Option<()> {
    let claim = rng.choice(0..certificate.claims.len())?;
    match (explanation(&mut certificate.claims[claim]), &mut certificate.evidence, theory) {
        (Some(list), ..) if rng.bool() => hide_set(list, rng.choice(0..list.sets.len())?),
        (_, Evidence::Datalog(evidence), Theory::Datalog(program)) => {
            let Model { relations, .. } = evidence.model.as_mut()?;
            let relation = rng.choice(0..relations.len().min(program.relations.len()))?;
            edit_rows(&mut relations[relation], program.relations[relation].arity as usize, rng)?;
        }
        (_, Evidence::El(evidence), _) => {
            let model = rng.choice(0..evidence.models.len())?;
            edit_model(&mut evidence.models[model], rng)?;
        }
        _ => return None,
    }
    Some(())
}

/// Drops or adds a row with its wave and truth, or gives one another truth.
fn edit_rows(facts: &mut Facts, arity: usize, rng: &mut Rng) -> Option<()> {
    let mut rows = rows_of(facts, arity);
    let truth = [TRUE, TRUE - 1, TRUE - 2, UNDEFINED, FALSE + 1, FALSE + 2][rng.usize(..6)];
    match (rng.u8(..5), rng.choice(0..rows.len())) {
        (0 | 1, Some(index)) => drop(rows.remove(index)),
        (2, Some(index)) => rows[index].2 = truth,
        _ => {
            let cells = (0..arity).map(|_| Value(rng.u32(..6))).collect();
            rows.push((cells, rng.u32(..5), if rng.bool() { TRUE } else { truth }));
            rows.sort();
        }
    }
    set_rows(facts, &rows);
    Some(())
}

/// A row with its wave and truth.
pub type Row = (Vec<Value>, u32, i32);

pub fn rows_of(facts: &Facts, arity: usize) -> Vec<Row> {
    let row = |(index, wave): (u32, &u32)| {
        let truth = facts.truths.get(index as usize).copied().unwrap_or(TRUE);
        (facts.rows.row(index, arity).to_vec(), *wave, truth)
    };
    (0..).zip(&facts.waves).map(row).collect()
}

pub fn set_rows(facts: &mut Facts, rows: &[Row]) {
    facts.rows.count = rows.len() as u32;
    facts.rows.cells = rows.iter().flat_map(|row| row.0.clone()).collect();
    facts.waves = rows.iter().map(|row| row.1).collect();
    facts.truths = rows.iter().map(|row| row.2).collect();
    if facts.truths.iter().all(|truth| *truth == TRUE) {
        facts.truths.clear();
    }
}

/// Takes a name or a role out of the whole model, or moves a name to another element.
fn edit_model(model: &mut el::Model, rng: &mut Rng) -> Option<()> {
    fn keep<T: Copy>(lists: &Lists<T>, stays: impl Fn(&T) -> bool) -> Vec<Vec<T>> {
        lists.iter().map(|list| list.iter().copied().filter(&stays).collect()).collect()
    }
    if rng.u8(..3) == 0 {
        let (role, _) = *rng.choice(model.edges.items())?;
        model.edges = keep(&model.edges, |edge| edge.0 != role).into_iter().collect();
    } else {
        let name = *rng.choice(model.names.items())?;
        let mut names = keep(&model.names, |it| *it != name);
        if let Some(list) = names.get_mut(rng.usize(..2 * model.names.len())) {
            list.insert(list.partition_point(|it| *it < name), name);
        }
        model.names = names.into_iter().collect();
    }
    Some(())
}

/// The ontology with one core axiom forgotten or misread, and every id unchanged. What is proved
/// of it is what a prover with a missing or wrong rule would write.
pub fn misread(theory: &Theory, rng: &mut Rng) -> Option<Theory> {
    let Theory::El(mut ontology) = theory.clone() else { return None };
    let index = rng.choice(0..ontology.core.parts.len())?;
    let (part, axiom) = &mut ontology.core.parts[index];
    *part = match (part.clone(), axiom.is_some() && rng.bool()) {
        (Part::Sub(sub, sup), true) => Part::Sub(sup, sub),
        (Part::SubRole(sub, sup), true) => Part::SubRole(sup, sub),
        (Part::Chain(first, second, sup), true) => Part::Chain(second, first, sup),
        (Part::Key(_, roles), true) => Part::Key(THING, roles.into_iter().take(1).collect()),
        _ => Part::Sub(NOTHING, THING),
    };
    Some(Theory::El(ontology))
}

/// The claim that a sweep over the axioms of the list finds no other set.
pub fn swept(list: &Explanation) -> Coverage {
    let axioms: BTreeSet<_> = list.sets.items().iter().copied().collect();
    Coverage::AllBySweep(axioms.into_iter().collect())
}
