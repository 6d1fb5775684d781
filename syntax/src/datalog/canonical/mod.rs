//! The canonical form of a program, in which the order of its text and its files leaves no trace.

mod constants;
mod rule;

pub use rule::{Placement, canonical_rule};

use whycert_certs::AxiomId;
use whycert_certs::datalog::{Program, RelationId, Rule, Value};

use super::constants::Constants;
use super::signature::Signature;
use rule::{Key, rule_key};

/// A program's parts in the order in which its text has them.
#[derive(Debug, Default)]
pub struct Written {
    /// The relations, as they are first named.
    pub relations: Vec<RelationId>,
    /// The table of constants, as they are first met: in facts, in rules, and then in fact files.
    pub constants: Vec<Value>,
    /// The axiom of each clause. One that is lowered just as an earlier one does not count.
    pub clauses: Vec<AxiomId>,
    /// The rules as they are lowered. Their `clause` is a position in `clauses`.
    pub rules: Vec<Rule>,
}

impl Written {
    /// Sorts the relations by name and the constants by content, and gives the program its rules
    /// in canonical form. Also returns, for each of those, the written rule that it is from.
    pub(super) fn sort(
        signature: &mut Signature,
        table: &mut Constants,
        program: &mut Program,
    ) -> (Written, Vec<(usize, Placement)>) {
        let relations = signature.sort();
        let constants = table.reorder(&constants::ascending(&table.added));
        let clauses = vec![AxiomId(0); std::mem::take(&mut program.clauses) as usize];
        let mut written = Written { relations, constants, clauses, rules: Vec::new() };
        let mut rules = std::mem::take(&mut program.rules);
        for rule in &mut rules {
            rule.each_id(&mut |it| *it = written.relations[*it], &mut |it| {
                *it = written.value(*it)
            });
        }

        for choice in &mut program.choices {
            choice.name = written.value(choice.name);
            choice.each_relation(&mut |it| *it = written.relations[*it]);
        }
        program.choices.sort_by_key(|it| it.table);

        let start = |clause| rules.partition_point(|rule: &Rule| rule.clause < clause);
        let clause = |id: AxiomId| Clause::new(id, &rules[start(id)..start(id.next())], start(id));
        let mut clauses: Vec<_> = AxiomId::below(written.clauses.len()).map(clause).collect();
        clauses.sort_by(|a, b| a.keys.cmp(&b.keys));
        let mut sources = Vec::new();
        for copies in clauses.chunk_by_mut(|a, b| a.keys == b.keys) {
            let clause = AxiomId(program.clauses);
            copies.iter().for_each(|copy| written.clauses[copy.written] = clause);
            for (rule, source) in copies[0].rules.drain(..) {
                program.rules.push(Rule { clause, ..rule });
                sources.push(source);
            }
            program.clauses += 1;
        }
        (Written { rules, ..written }, sources)
    }

    /// The value of what had this one before the table was sorted. Later constants keep theirs.
    pub fn value(&self, unsorted: Value) -> Value {
        unsorted.position().and_then(|it| self.constants.get(it)).copied().unwrap_or(unsorted)
    }
}

/// The canonical rules of one clause, in their order.
pub(super) fn canonical_clause(written: &[Rule]) -> Vec<Rule> {
    Clause::new(AxiomId(0), written, 0).rules.into_iter().map(|it| it.0).collect()
}

/// The canonical rules of a clause, ascending by their keys.
struct Clause {
    written: AxiomId,
    keys: Vec<Key>,
    rules: Vec<(Rule, (usize, Placement))>,
}

impl Clause {
    /// `first` is the position of the first of the `rules` among all that are written.
    fn new(written: AxiomId, rules: &[Rule], first: usize) -> Clause {
        let keyed = rules.iter().zip(first..).map(|(rule, position)| {
            let (rule, placement) = canonical_rule(rule);
            (rule_key(&rule), (rule, (position, placement)))
        });
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        let (keys, rules) = keyed.into_iter().unzip();
        Clause { written, keys, rules }
    }
}
