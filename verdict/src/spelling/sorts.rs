//! The sorts of a program, such as users and actions, which its text need not declare.
//!
//! Two columns are of one sort if a rule has the same variable in both, or if the same string or
//! name is written in both. That constant is then of the sort too. All fields of records are of one.

use hashbrown::HashMap;
use whycert_certs::datalog::{Atom, Constant, Literal, Meaning, Program, RelationId, Term, Value};

use crate::DisjointSets;

pub struct Sorts {
    /// The sort of each of the program's constants, and then of each column.
    sorts: Vec<usize>,
    /// By relation: where its columns start in `sorts`.
    starts: Vec<usize>,
    /// By constant: whether a fact, a head or an equation has it, so that a true fact may.
    pub is_stated: Vec<bool>,
}

impl Sorts {
    pub fn of(program: &Program) -> Sorts {
        let (mut starts, mut count) = (Vec::new(), program.constants.len());
        for relation in &program.relations {
            starts.push(count);
            count += relation.arity as usize;
        }
        let fields = count;
        let (mut sets, mut is_stated) =
            (DisjointSets::new(count + 1), vec![false; program.constants.len()]);
        let symbol = |value: Value| match value.meaning() {
            Meaning::Constant(at) if !matches!(program.constants[at], Constant::Number(_)) => {
                Some(at)
            }
            _ => None,
        };
        for at in program.constants.iter().flat_map(Constant::fields).filter_map(|&it| symbol(it)) {
            is_stated[at] = true;
            sets.join(at, fields);
        }
        for (relation, &start) in program.relations.iter().zip(&starts) {
            for row in relation.given.cells.chunks(relation.arity.max(1) as usize) {
                for (column, at) in (start..).zip(row).filter_map(|it| Some((it.0, symbol(*it.1)?)))
                {
                    is_stated[at] = true;
                    sets.join(at, column);
                }
            }
        }
        for rule in &program.rules {
            // For each variable, one column that it is in.
            let mut homes = HashMap::new();
            let (mut atoms, mut equations) = (vec![&rule.head], Vec::new());
            let mut in_records = Vec::new();
            for literal in super::literals(&rule.body) {
                if let Some((fields, record)) = literal.record() {
                    in_records.extend(fields.iter().copied().chain([record]));
                }
                match *literal {
                    Literal::Holds(ref atom) | Literal::Lacks(ref atom) => atoms.push(atom),
                    Literal::Equal(a, b) => equations.push([a, b]),
                    _ => {}
                }
            }
            let constant = |term: &Term| symbol(term.value()?);
            for Atom { relation, terms } in atoms {
                for (column, term) in (starts[*relation]..).zip(terms) {
                    let other = match *term {
                        Term::Variable(variable) => *homes.entry(variable).or_insert(column),
                        _ => constant(term).unwrap_or(column),
                    };
                    sets.join(other, column);
                }
            }
            let member = |term: Term| match term {
                Term::Variable(variable) => homes.get(&variable).copied(),
                _ => constant(&term),
            };
            for &[a, b] in &equations {
                member(a).zip(member(b)).map(|(a, b)| sets.join(a, b));
            }
            in_records.iter().filter_map(|&it| member(it)).for_each(|it| _ = sets.join(it, fields));
            let stated = rule.head.terms.iter().chain(equations.as_flattened()).chain(&in_records);
            stated.filter_map(constant).for_each(|at| is_stated[at] = true);
        }
        Sorts { sorts: (0..count).map(|it| sets.root(it)).collect(), starts, is_stated }
    }

    /// Whether the constant at this position is of a column's sort.
    pub fn fits(&self, constant: usize, relation: RelationId, column: usize) -> bool {
        self.sorts[constant] == self.sorts[self.starts[relation] + column]
    }
}
