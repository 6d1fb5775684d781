//! Breaks a derived fact by editing one input row, and asks why the fact no longer holds.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;

use fastrand::Rng;
use whycert_certs::Evidence;
use whycert_certs::datalog::{
    Atom, ChangeId, Constant, Goal, Program, Questions, RelationId, Rows, Term, Value,
};
use whycert_prover::Budget;
use whycert_prover::datalog::why_not::{End, Subject, WhyNot};
use whycert_prover::datalog::{Pattern, prove, prove_with_reasons};
use whycert_syntax::datalog::Document;
use whycert_tests::Tally;

use crate::measure::Result;

/// What is done to a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    Removed,
    /// A copy with another row's value in one column is added.
    Added,
    /// One column gets another row's value.
    Changed,
    /// Two columns change places.
    Swapped,
    /// One column gets the value that is next in order, as by an error of one.
    Shifted,
    /// One string gets a further letter.
    Misspelt,
}

/// Edits rows until `count` edits have each lost a fact of an output relation.
pub fn run(
    path: &Path,
    facts: Option<&Path>,
    first_seed: u64,
    count: usize,
    kinds: &[Kind],
) -> Result<()> {
    let document = Document::load(path, facts)?;
    let (program, printer) = (document.program(), document.printer());
    let mut outputs = Vec::from_iter(document.outputs().iter().map(|it| it.relation));
    outputs.extend(document.printed().iter().chain(document.printed_sizes()));
    let (mut before, mut tally, mut ranks) = (HashMap::new(), Tally::default(), Vec::new());
    for seed in first_seed.. {
        let rng = &mut Rng::with_seed(seed);
        let output = *rng.choice(&outputs).ok_or("the program has no output")?;
        let Some(edit) = Edit::random(program, output, kinds, rng) else { continue };
        let edited = edit.apply(program);
        if let Entry::Vacant(entry) = before.entry(output) {
            entry.insert(facts_of(program, output)?);
        }
        let Ok(new) = facts_of(&edited, output) else {
            tally.count("passed over: the edited model is too large");
            continue;
        };
        let old = &before[&output];
        let rows = (0..old.count).map(|it| old.row(it, program.relations[output].arity as usize));
        let Some(lost) = rng.choice(Vec::from_iter(rows.filter(|row| new.position(row).is_none())))
        else {
            continue;
        };
        let goal = asking(output, lost.iter().copied().map(Term::Value).collect());
        let account = prove_with_reasons(&edited, &goal, &Budget::default())?.1.remove(0);
        let rank = edit.rank(&account.ok_or("a lost fact has no account")?, &edited);
        let name = &program.relations[edit.relation].name;
        tally.count(format!(
            "{} {:?} {name}",
            if rank.is_some() { "named:" } else { "missed:" },
            edit.kind
        ));
        if rank.is_none() {
            let row =
                edit.old.as_ref().or(edit.new.as_ref()).map(|it| printer.fact(edit.relation, it));
            println!(
                "seed {seed}: {:?} {}, lost {}",
                edit.kind,
                row.unwrap_or_default(),
                printer.fact(output, lost)
            );
        }
        ranks.push(rank);
        if ranks.len() == count {
            break;
        }
    }
    let within = |most: usize| ranks.iter().flatten().filter(|&&rank| rank < most).count();
    let named = within(usize::MAX);
    println!(
        "{tally}Of {count}, {named} are named: {} first, and {} among the first three",
        within(1),
        within(3)
    );
    if 10 * named >= 9 * count { Ok(()) } else { Err("fewer than 90% are named".into()) }
}

struct Edit {
    kind: Kind,
    relation: RelationId,
    old: Option<Vec<Value>>,
    new: Option<Vec<Value>>,
    /// Those of the new row that the program lacks.
    constants: Vec<Constant>,
}

impl Edit {
    /// Each kind is as likely, and each input relation on which the output depends.
    fn random(
        program: &Program,
        output: RelationId,
        kinds: &[Kind],
        rng: &mut Rng,
    ) -> Option<Edit> {
        let (mut needed, mut next) = (vec![output], 0);
        while let Some(&head) = needed.get(next) {
            for rule in program.rules.iter().filter(|rule| rule.head.relation == head) {
                whycert_certs::datalog::each_atom(&rule.body, &mut |atom, _| {
                    needed.extend((!needed.contains(&atom.relation)).then_some(atom.relation));
                });
            }
            next += 1;
        }
        needed.retain(|&it| program.relations[it].given.count > 0);
        let (kind, relation) = (*rng.choice(kinds)?, rng.choice(needed)?);
        let own = &program.relations[relation];
        let (given, arity) = (&own.given, own.arity as usize);
        let [old, other] = [(); 2].map(|()| given.row(rng.u32(..given.count), arity));
        let (mut new, column) = (old.to_vec(), rng.choice(0..arity)?);
        let mut constants = Vec::new();
        match kind {
            Kind::Swapped => new.swap(column, (column + 1) % arity),
            Kind::Shifted => {
                let values = given.cells[column..].iter().step_by(arity);
                new[column] = *values.filter(|&&it| it > old[column]).min()?;
            }
            Kind::Misspelt => {
                let Constant::String(text) = &program.constants[old[column].position()?] else {
                    return None;
                };
                constants.push(Constant::String(format!("{text}x").into()));
                new[column] = Value::constant(program.constants.len())?;
            }
            _ => new[column] = other[column],
        }
        let is_new = given.position(&new).is_none();
        // Nothing is lost by adding to what no rule negates.
        let can_lose = kind != Kind::Added || program.under_negation([output])[relation];
        let (old, new) =
            ((kind != Kind::Added).then(|| old.to_vec()), (kind != Kind::Removed).then_some(new));
        (can_lose && (is_new || new.is_none())).then_some(Edit {
            kind,
            relation,
            old,
            new,
            constants,
        })
    }

    fn axiom(&self, program: &Program, row: &Option<Vec<Value>>) -> Option<ChangeId> {
        let position = program.relations[self.relation].given.position(row.as_ref()?)?;
        Some(program.first_axioms()[self.relation].plus(position))
    }

    fn apply(&self, program: &Program) -> Program {
        let added = Vec::from_iter(self.new.clone().map(|row| (self.relation, row)));
        let addition = self.new.as_ref().map(|_| ChangeId::from_index(program.axiom_count()));
        program.changed(
            &Vec::from_iter(self.axiom(program, &self.old).into_iter().chain(addition)),
            &added,
            &self.constants,
        )
    }

    /// The position of the first cause that names the old row or the new one, in full.
    fn rank(&self, account: &WhyNot, edited: &Program) -> Option<usize> {
        let old = self.old.as_ref().map(|row| Subject::Lacks(Pattern::fact(self.relation, row)));
        account.causes.iter().map(|&cause| &account.nodes[cause]).position(|cause| {
            let cited = match cause.end {
                Some(End::Given(axiom)) => Some(axiom),
                Some(End::NotGiven(like)) => like.map(|it| it.axiom),
                _ => None,
            };
            old.as_ref() == Some(&cause.subject)
                || (cited.is_some() && cited == self.axiom(edited, &self.new))
        })
    }
}

fn asking(relation: RelationId, terms: Vec<Term>) -> Questions {
    let goal = Goal { text: "goal".into(), atom: Atom { relation, terms } };
    Questions { constants: Vec::new(), goals: vec![goal] }
}

/// The program must compute no constant, since those are numbered anew in each model.
fn facts_of(program: &Program, relation: RelationId) -> Result<Rows> {
    let terms = (0..program.relations[relation].arity).map(Term::Variable).collect();
    match prove(program, &asking(relation, terms), &Budget::default())?.evidence {
        Evidence::Datalog(it) if it.constants.is_empty() => Ok(it
            .model
            .ok_or("an output has no rule")?
            .relations
            .swap_remove(relation.index())
            .rows),
        _ => Err("the program computes constants".into()),
    }
}
