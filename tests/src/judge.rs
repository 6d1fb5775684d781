//! Whether what the kernel has verified is true, by the reference.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use whycert_certs::datalog::{self as core, Constant, Meaning, RelationId, UNDEFINED};
use whycert_certs::el::THING;
use whycert_certs::{Certificate, Evidence, GoalId, Lists, Questions};
use whycert_kernel::{Classification, Extent, List, Statement, Verified};

use crate::datalog::{Dialect, Fact, Program, Value, matches};
use crate::owl::{self, Axiom, Expr};
use crate::subject::Read;
use crate::subsets::{Subset, Table, subset};
use crate::{Fault, Subject, Truth};

/// `None` where the reference cannot tell.
type Judgement = Option<Result<(), Fault>>;

impl Subject {
    /// For each claim, the name of its kind and a word for how it came out: `true`, `undecided` by
    /// whycert, or `unknown` to the reference. A false claim is a fault, and so are claims that no one
    /// outcome of a choice makes true together.
    pub fn judge(&self, verified: &Verified) -> Result<Vec<(String, &'static str)>, Fault> {
        let each = (0..self.outcomes()).map(|outcome| self.judge_in(outcome, verified));
        each.reduce(Result::or).unwrap_or(Err("the reference has no model".into()))
    }

    fn judge_in(
        &self,
        outcome: usize,
        verified: &Verified,
    ) -> Result<Vec<(String, &'static str)>, Fault> {
        let certificate = verified.certificate();
        let each = certificate.claims.iter().zip(verified.outcomes()).map(|(claim, result)| {
            let kind = format!("{claim:?}").chars().take_while(char::is_ascii_alphabetic).collect();
            let statement = match result {
                Ok(finding) if !finding.supported_part_only => &finding.statement,
                _ => return Ok((kind, "undecided")),
            };
            let judged = self.statement(outcome, statement, verified).transpose();
            let judged =
                judged.map_err(|it| format!("FALSE {kind} of {:?}: {it}", certificate.goals))?;
            let open = match statement {
                Statement::Classification(it) => !it.open.is_empty(),
                Statement::Justifications(it) | Statement::Repairs(it) => {
                    matches!(it.extent, Extent::Undecided(_))
                }
                _ => false,
            };
            Ok((kind, if open { "undecided" } else { judged.map_or("unknown", |()| "true") }))
        });
        each.collect()
    }

    fn statement(&self, outcome: usize, statement: &Statement, verified: &Verified) -> Judgement {
        let certificate = verified.certificate();
        let goal = |goal: &GoalId| &certificate.goals[*goal as usize];
        let has = |it, truth| Some(same(goal(it), truth, self.truth_in(outcome, goal(it))?));
        let list = |list: &List, all: fn(&Table, Subset) -> Vec<Subset>| {
            let goals: Vec<_> = list.goals.iter().map(goal).cloned().collect();
            Some(judge_list(list, &all(&*self.table(&goals)?, subset(&list.keep))))
        };
        match statement {
            Statement::Entailed(it) => has(it, Truth::Entailed),
            Statement::NotEntailed(it) => has(it, Truth::NotEntailed),
            Statement::Undefined(it) => has(it, Truth::Undefined),
            Statement::Answers { goal: it, certain, undefined } => {
                let (Read::Datalog(source, _, outcomes), atom) = (&self.read, self.atom(goal(it))?)
                else {
                    return None;
                };
                let (model, constants) = (&outcomes[outcome], self.constants(certificate)?);
                let found = |rows: &Lists<core::Value>| -> Vec<Fact> {
                    let mut facts: Vec<_> =
                        rows.iter().map(|it| source.fact(atom.relation, it, &constants)).collect();
                    facts.sort();
                    facts
                };
                let instances = |facts: Vec<&Fact>| {
                    facts.into_iter().filter(|it| matches(&atom, it)).cloned().collect()
                };
                let expected = [model.depths.keys().collect(), model.undefined.iter().collect()];
                Some(same(goal(it), [certain, undefined].map(found), expected.map(instances)))
            }
            Statement::LeastModel => self.least_model(outcome, verified, None),
            Statement::PartialModel(relations) => {
                self.least_model(outcome, verified, Some(relations))
            }
            Statement::Classification(it) => self.classification(it),
            Statement::Justifications(it) => list(it, Table::justifications),
            Statement::Repairs(it) => list(it, Table::repairs),
            // `tests/it/negation.rs` has the reference for these.
            Statement::Supports(_) | Statement::Changes { .. } => None,
        }
    }

    /// The certificate's whole table.
    pub(crate) fn constants(&self, certificate: &Certificate) -> Option<Vec<Constant>> {
        match (&self.read, self.ask(&certificate.goals).ok()?, &certificate.evidence) {
            (Read::Datalog(_, document, _), Questions::Datalog(asked), Evidence::Datalog(it)) => {
                Some([&document.program().constants[..], &asked.constants, &it.constants].concat())
            }
            _ => None,
        }
    }

    /// Of the `covered` relations, or else of all.
    fn least_model(
        &self,
        outcome: usize,
        verified: &Verified,
        covered: Option<&[RelationId]>,
    ) -> Judgement {
        let (certificate, waves_are_least) = (verified.certificate(), verified.waves_are_least());
        let (Read::Datalog(source, document, outcomes), Evidence::Datalog(evidence)) =
            (&self.read, &certificate.evidence)
        else {
            return None;
        };
        let (expected, constants) = (&outcomes[outcome], self.constants(certificate)?);
        let listed = evidence.model.as_ref().map_or(&[][..], |model| &model.relations);
        let (mut depths, mut undefined) = (BTreeMap::new(), BTreeSet::new());
        // A relation such as `r1.candidate` stands for a choice.
        let relations = document.program().relations.iter().enumerate();
        for (id, relation) in relations.filter(|it| !it.1.name.contains('.')) {
            let (number, arity) = (relation.name[1..].parse().ok()?, relation.arity as usize);
            if covered.is_some_and(|it| !it.contains(&RelationId::from_index(id))) {
                depths.extend(
                    expected
                        .depths
                        .iter()
                        .filter(|it| it.0.0 == number)
                        .map(|it| (it.0.clone(), *it.1)),
                );
                undefined.extend(expected.undefined.iter().filter(|it| it.0 == number).cloned());
                continue;
            }
            let fact =
                |rows: &core::Rows, index| source.fact(number, rows.row(index, arity), &constants);
            depths.extend((0..relation.given.count).map(|it| (fact(&relation.given, it), 0)));
            let Some(facts) = listed.get(id) else { continue };
            for (index, wave) in (0..).zip(&facts.waves) {
                match facts.truths.get(index as usize) {
                    Some(&UNDEFINED) => drop(undefined.insert(fact(&facts.rows, index))),
                    Some(..UNDEFINED) => {}
                    _ => drop(depths.insert(fact(&facts.rows, index), *wave)),
                }
            }
        }
        let waves_are_depths =
            waves_are_least && !source.folds_in_heads() && source.choice.is_none();
        let shown = |depths: &BTreeMap<Fact, u32>| -> Vec<_> {
            depths
                .iter()
                .map(|(fact, it)| (fact.clone(), waves_are_depths.then_some(*it)))
                .collect()
        };
        Some(same(
            "the model",
            (shown(&depths), &undefined),
            (shown(&expected.depths), &expected.undefined),
        ))
    }

    fn classification(&self, found: &Classification) -> Judgement {
        let Read::Owl(ontology, document) = &self.read else { return None };
        let axioms: Vec<&Axiom> = ontology.axioms.iter().collect();
        let id = |name: &Expr| {
            let iri = format!("{}{}", owl::NAMESPACE, name.to_string().split([':', ')']).nth(1)?);
            document.class(&iri).or(document.individual(&iri))
        };
        let subjects = ontology.subjects();
        let mut judgement = Some(Ok(()));
        for sub in &subjects {
            let own = id(sub).unwrap_or(THING);
            for sup in subjects[1..].iter().chain([&Expr::Nothing]).filter(|sup| *sup != sub) {
                let claimed = found.unsatisfiable.contains(&own)
                    || id(sup).is_some_and(|sup| found.above.of(own).contains(&sup));
                let goal = Axiom::Sub(sub.clone(), sup.clone());
                match owl::entails(&axioms, &goal) {
                    Some(truth) if claimed != truth && (claimed || !found.open.contains(&own)) => {
                        return Some(same(&goal.to_string(), claimed, truth));
                    }
                    Some(_) => {}
                    None => judgement = None,
                }
            }
        }
        judgement
    }
}

pub(crate) fn judge_list(list: &List, all: &[Subset]) -> Result<(), Fault> {
    let sets: Vec<Subset> = list.sets.iter().map(subset).collect();
    let distinct: BTreeSet<&Subset> = sets.iter().collect();
    let size = |set: &Subset| set.count_ones();
    let covered = match list.extent {
        Extent::All => sets.len() == all.len(),
        Extent::Smallest => sets.first().map(size) == all.iter().map(size).min(),
        Extent::Some | Extent::Undecided(_) => true,
    };
    if covered && distinct.len() == sets.len() && sets.iter().all(|set| all.contains(set)) {
        Ok(())
    } else {
        Err(format!("{list:?}, but the sets of axiom ids are, as bits, {all:?}"))
    }
}

impl Program {
    /// A row of whycert's, in the reference's values.
    fn fact(&self, relation: usize, row: &[core::Value], constants: &[Constant]) -> Fact {
        let kinds = self.relations[relation].iter();
        let values =
            row.iter().zip(kinds).map(|(it, kind)| self.value(*it, constants).within(*kind));
        (relation, values.collect())
    }

    /// What the dialect cannot have becomes a value that no generated program has.
    fn value(&self, value: core::Value, constants: &[Constant]) -> Value {
        let position = match value.meaning() {
            Meaning::Small(number) => return Value::Number(number),
            Meaning::Constant(position) => position,
        };
        let name = |field: &core::Value| match constants.get(field.position()?)? {
            Constant::Name(name) => name.strip_prefix('$'),
            _ => None,
        };
        match (constants.get(position), self.dialect == Dialect::Souffle) {
            (Some(Constant::Number(number)), _) => Value::Number(*number),
            (Some(Constant::Large(number)), _) => Value::Unsigned(*number),
            (Some(Constant::Float(bits)), _) => Value::Single(*bits),
            (Some(Constant::Double(bits)), _) => Value::Double(*bits),
            (Some(Constant::Boolean(truth)), _) => Value::Boolean(*truth),
            (Some(Constant::String(text)), true) | (Some(Constant::Name(text)), false) => {
                Value::Symbol(text.to_string())
            }
            (Some(Constant::Name(name)), true) if &**name == "nil" => Value::Nil,
            (Some(Constant::String(text)), false) => Value::Text(text.to_string(), String::new()),
            (Some(Constant::Tagged(it)), _) if !it[1].is_empty() => {
                Value::Text(it[0].to_string(), it[1].to_string())
            }
            (Some(Constant::Typed(it)), _) => Value::Typed(it[0].to_string(), it[1].to_string()),
            (Some(Constant::Record(fields)), _) => {
                let branch = fields.first().and_then(name);
                let fields = fields.iter().skip(branch.iter().len());
                let fields = fields.map(|it| self.value(*it, &constants[..position]));
                Value::Record(branch.unwrap_or_default().into(), fields.collect())
            }
            (other, _) => Value::Symbol(format!("{other:?}")),
        }
    }
}

fn same<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> Result<(), Fault> {
    if found == expected { Ok(()) } else { Err(format!("{what}: {found:?}, not {expected:?}")) }
}
