//! Lists what some checked steps use of a program.

use std::collections::BTreeMap;

use whycert_certs::citations::{CitedClause, CitedRelation, OfProgram};
use whycert_certs::datalog::{Constant, Evidence, RelationId, Step, Value};
use whycert_certs::{AxiomId, StepId};
use whycert_syntax::datalog::Asked;

use super::content::Outline;
use super::{premise_count, premises};
use crate::lists::{Gaps, Prefixes, ancestors, ascending};

/// Cites the `roots` with their premises, or else the evidence's excerpt.
pub fn cite(asked: &Asked, evidence: &Evidence, roots: impl Iterator<Item = StepId>) -> OfProgram {
    let (document, program) = (asked.document(), asked.document().program());
    let outline = Outline::new(program);
    let mut needed = ancestors(&premises(program, evidence), roots).into_iter().peekable();
    let mut axioms: Vec<AxiomId> = evidence.excerpt.clone().unwrap_or_default();
    let (mut rules, mut values, mut bindings) = (Vec::new(), Vec::new(), &evidence.bindings[..]);
    for (id, &step) in StepId::all().zip(&evidence.steps) {
        let is_needed = needed.next_if_eq(&id).is_some();
        match step {
            Step::Given(axiom) => axioms.extend(is_needed.then_some(axiom)),
            // Every rule is cited, since its shape tells where the next step's numbers begin.
            Step::Rule(rule) => {
                let own;
                (own, bindings) = bindings.split_at(outline.rule(rule).variables as usize);
                axioms.push(outline.rule(rule).clause);
                rules.extend(is_needed.then_some(rule));
                values.extend(if is_needed { own } else { &[] });
            }
        }
    }

    let mut relations = BTreeMap::new();
    let cone = outline.cone(ascending(rules));
    for &id in &cone {
        entry(&mut relations, asked, id).0.content = Some(outline.relation_digest(id));
    }
    if let Some(model) = &evidence.model {
        let is_used = |id| evidence.excerpt.is_some() || cone.binary_search(&id).is_ok();
        for demand in model.demands.iter().filter(|it| is_used(it.relation)) {
            entry(&mut relations, asked, demand.relation);
            values.extend(&demand.keys.cells);
        }
        for (id, facts) in RelationId::all().zip(&model.relations).filter(|it| it.1.rows.count > 0)
        {
            if is_used(id) {
                entry(&mut relations, asked, id);
                values.extend(&facts.rows.cells);
            }
        }
    }
    let mut clauses = Vec::new();
    for axiom in ascending(axioms) {
        if let Some((id, row)) = document.given_fact(axiom) {
            let (relation, gaps) = entry(&mut relations, asked, id);
            relation.axioms.push(gaps.gap(axiom));
            relation.cells.extend(row);
            values.extend(row);
            continue;
        }
        let shape = |&id| (id, premise_count(outline.rule(id)) as u32, outline.rule(id).variables);
        clauses.push(CitedClause {
            axiom,
            content: outline.clause_digest(axiom),
            text: document.axiom_text(axiom).into(),
            rules: outline.of_clause.of(axiom).iter().map(shape).collect(),
        });
    }
    values.extend(evidence.constants.iter().flat_map(Constant::fields));
    let table = [&program.constants[..], &asked.datalog().constants];
    OfProgram {
        constants: constants(table, &values),
        computed_from: (table[0].len() + table[1].len()) as u32,
        relations: relations.into_values().map(|it| it.0).collect(),
        clauses,
    }
}

fn entry<'a>(
    relations: &'a mut BTreeMap<RelationId, (CitedRelation, Gaps)>,
    asked: &Asked,
    relation: RelationId,
) -> &'a mut (CitedRelation, Gaps) {
    relations.entry(relation).or_insert_with(|| {
        let name = asked.document().program().relations[relation].name.clone();
        let (content, axioms, cells) = Default::default();
        (CitedRelation { relation, name, content, axioms, cells }, Gaps::default())
    })
}

fn constants(table: [&[Constant]; 2], values: &[Value]) -> Vec<(u32, u8, Constant)> {
    let mut is_used = vec![false; table[0].len() + table[1].len()];
    for position in values.iter().filter_map(|value| value.position()) {
        is_used.get_mut(position).into_iter().for_each(|it| *it = true);
    }
    for (position, constant) in (0..is_used.len()).rev().zip(table.into_iter().flatten().rev()) {
        if is_used[position] {
            constant
                .fields()
                .iter()
                .filter_map(|it| it.position())
                .for_each(|it| is_used[it] = true);
        }
    }
    let (mut gaps, mut prefixes) = (Gaps::default(), Prefixes::default());
    let used = (0..).zip(table.into_iter().flatten()).filter(|it| is_used[it.0 as usize]);
    let cited = used.map(|(position, constant)| {
        let (mut constant, mut shared) = (constant.clone(), 0);
        if let Constant::String(text) | Constant::Name(text) = &mut constant {
            (shared, *text) = prefixes.shorten(text);
        }
        (gaps.gap(position), shared, constant)
    });
    cited.collect()
}
