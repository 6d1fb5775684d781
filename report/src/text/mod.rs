//! Checked results as text for a terminal.

mod applied;
mod changes;
mod faults;
mod model;
mod owl;
mod proof;
mod why_not;

pub use applied::applied;
pub use changes::{diff, loss};
pub use faults::{faults, remedies, story};
pub use model::{facts, model, printed};
pub use owl::{counter_example, taxonomy, unsatisfiable};
pub use proof::proof;
pub use why_not::why_not;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use whycert_certs::Evidence;
use whycert_console::{Lines, say};
use whycert_kernel::Statement;
use whycert_verdict::{Checked, counted};

use whycert_engine::view::{CounterExample, Derivation, Facts, Sets, Size, Taxonomy};

/// How many items of a long list are printed without `--limit`.
pub const DEFAULT_LIMIT: usize = 50;

/// More sets than this are printed as numbers, with each axiom once below them.
const SETS_IN_FULL: usize = 8;

/// Writes what lies behind the findings of one certificate.
pub struct Details<'a> {
    /// The certificate.
    pub checked: &'a Checked<'a>,
    /// The most items to print of any list.
    pub limit: usize,
    derivation: OnceCell<Derivation<'a>>,
}

impl<'a> Details<'a> {
    /// Costs nothing until something is written.
    pub fn new(checked: &'a Checked<'a>, limit: usize) -> Details<'a> {
        Details { checked, limit, derivation: OnceCell::new() }
    }

    /// The certificate's derivation.
    pub fn derivation(&self) -> &Derivation<'a> {
        self.derivation.get_or_init(|| Derivation::of(self.checked))
    }

    /// Writes the proof, counter-example, facts or sets of one of the findings.
    pub fn write(&self, out: &mut Lines, statement: &Statement) {
        let (checked, limit) = (self.checked, self.limit);
        match statement {
            Statement::Entailed(goal) => {
                proof(out, &self.derivation().proof(*goal));
                if let Evidence::Datalog(_) = checked.evidence() {
                    let Size { depth, steps } = self.derivation().size(*goal);
                    out.line("");
                    say!(out, "The proof has depth {depth} and {}.", counted(steps, "step"));
                }
            }
            Statement::NotEntailed(goal) if !checked.is_inconsistency(*goal) => {
                CounterExample::of(checked, *goal).inspect(|it| counter_example(out, it, limit));
            }
            Statement::NotEntailed(_) | Statement::Undefined(_) => {}
            Statement::Answers { goal, certain, undefined } => {
                let Some(facts) = Facts::of(checked) else { return };
                listed(
                    out,
                    certain.len(),
                    certain.iter().map(|row| facts.answer(*goal, row)),
                    limit,
                );
                let undefined_text = |row| format!("{}  undefined", facts.answer(*goal, row));
                listed(out, undefined.len(), undefined.iter().map(undefined_text), limit);
            }
            Statement::LeastModel => {
                model(out, checked);
                facts(out, checked, limit);
            }
            Statement::Classification(_) => {
                let Some(view) = Taxonomy::of(checked) else { return };
                unsatisfiable(out, &view, limit);
                taxonomy(out, &view, limit);
            }
            Statement::Justifications(list) => {
                sets(out, "Justification", &Sets::new(checked.document(), &list.sets), limit);
            }
            Statement::Repairs(list) => {
                sets(out, "Repair", &Sets::new(checked.document(), &list.sets), limit)
            }
        }
    }
}

/// Writes the first `limit` of some justifications or repairs, each headed by the `noun`.
pub fn sets(out: &mut Lines, noun: &str, sets: &Sets, limit: usize) {
    if sets.members.items().is_empty() {
        return;
    }
    if sets.len() <= SETS_IN_FULL.min(limit) {
        for (number, set) in (1..).zip(sets.iter()) {
            out.line("");
            say!(out, "{noun} {number}:");
            set.for_each(|axiom| say!(out, "  {axiom}"));
        }
        return;
    }
    out.line("");
    say!(out, "{noun}s, by the numbers of their axioms:");
    let numbers = sets.iter().map(|set| {
        let numbers: Vec<_> = set.map(|axiom| axiom.number.to_string()).collect();
        format!("{{{}}}", numbers.join(", "))
    });
    listed(out, sets.len(), numbers, limit);
    out.line("");
    out.line("Axioms:");
    let used: BTreeSet<&u32> = sets.members.iter().take(limit).flatten().collect();
    used.into_iter().for_each(|&axiom| say!(out, "  {}", sets.axioms[axiom as usize]));
}

/// What `write` would print.
pub fn captured(write: impl FnOnce(&mut Lines)) -> String {
    let mut bytes = Vec::new();
    write(&mut Lines::new(&mut bytes));
    String::from_utf8(bytes).expect("lines are made of strings")
}

/// Writes the first `limit` of `count` items, and says how many that leaves.
pub fn listed(out: &mut Lines, count: usize, items: impl Iterator<Item = String>, limit: usize) {
    items.take(limit).for_each(|item| say!(out, "  {item}"));
    if count > limit {
        say!(out, "  ... and {} more; --limit N lists N", count - limit);
    }
}
