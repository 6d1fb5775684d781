//! Programs that apply one function or fold to a table of arguments.

use fastrand::Rng;

use super::vocabulary::{Signature, constants, not_finite};
use crate::datalog::{Atom, Clause, Dialect, Fold, Gap, Kind, Literal, Program, Term, Value, Word};

/// How many rows of arguments are drawn.
const ROWS: usize = 32;

/// Each function and fold of Soufflé, with each word, and of Nemo: one rule from `r0` to `r1`.
pub fn function_rules() -> Vec<Program> {
    let souffle = Word::ALL.map(|word| (Dialect::Souffle, word));
    let mut all = Vec::new();
    for (dialect, word) in souffle.into_iter().chain([(Dialect::Nemo, Dialect::Nemo.word())]) {
        let functions = dialect.signatures().into_iter().map(applying);
        let folds = dialect.folds().into_iter().map(|(fold, kind)| folding(fold, kind, dialect));
        all.extend(functions.chain(folds).map(|(relations, head, body)| Program {
            dialect,
            values: Some(word),
            choice: None,
            relations: relations.into(),
            clauses: vec![Clause {
                heads: vec![Atom { relation: 1, terms: head }],
                bodies: vec![body],
            }],
        }));
    }
    all
}

type Rule = ([Vec<Kind>; 2], Vec<Term>, Vec<Literal>);

fn applying(Signature { name, parameters, result }: Signature) -> Rule {
    let terms = Vec::from_iter(('A'..).take(parameters.len()).map(Term::Variable));
    let head = [terms.clone(), vec![Term::Apply(name, terms.clone())]].concat();
    let columns = [parameters.clone(), vec![result]].concat();
    ([parameters, columns], head, vec![Literal::Holds(Atom { relation: 0, terms })])
}

/// By groups, which the first column names.
fn folding(fold: Fold, kind: Kind, dialect: Dialect) -> Rule {
    let [group, member, result] = ['A', 'B', 'M'].map(Term::Variable);
    let row = |last| Literal::Holds(Atom { relation: 0, terms: vec![group.clone(), last] });
    let (result, body) = match dialect {
        Dialect::Nemo => (Term::Fold(fold, vec!['B']), vec![row(member)]),
        _ => (
            result,
            vec![row(Term::Any), Literal::Aggregate('M', fold, member.clone(), vec![row(member)])],
        ),
    };
    ([(); 2].map(|()| vec![Kind::Number, kind]), vec![group.clone(), result], body)
}

impl Program {
    /// One of [`function_rules`] with rows that all have values. Also, if one was drawn, the same
    /// with a further row that leaves a value missing.
    pub fn with_arguments(mut self, rng: &mut Rng) -> (Program, Option<Program>) {
        let word = self.values.expect("the rule is about values");
        let is_fold = !self.clauses[0].heads[0].terms.iter().any(Term::is_computed);
        let pool = |kind: &Kind| {
            let has_more = *kind == Kind::Float && self.dialect == Dialect::Souffle;
            let more = not_finite(word).into_iter().filter(|_| has_more);
            constants(*kind, self.dialect, word).into_iter().chain(more).collect()
        };
        let mut pools: Vec<Vec<Value>> = self.relations[0].iter().map(pool).collect();
        if is_fold {
            pools[0].truncate(ROWS / 4);
        }
        let mut lacking = None;
        for _ in 0..ROWS {
            let row = pools.iter().map(|it| it[rng.usize(..it.len())].clone()).collect();
            let fact = Clause::from(Atom::from((0, row)));
            if self.clauses.contains(&fact) {
                continue;
            }
            self.clauses.push(fact);
            // Only the rows of its own group bear on a row's value.
            let first = |it: &Clause| it.heads[0].terms[0].clone();
            let last = &self.clauses[self.clauses.len() - 1];
            let is_needed = |it: &&Clause| {
                it.bodies != [[]] || *it == last || (is_fold && first(it) == first(last))
            };
            let gap = self.evaluate(&Vec::from_iter(self.clauses.iter().filter(is_needed))).gap;
            if gap == Some(Gap::Missing) {
                lacking = Some(self.clone());
            }
            self.clauses.truncate(self.clauses.len() - usize::from(gap.is_some()));
        }
        // A range gives several facts for a row.
        while self.model().gap.is_some() {
            self.clauses.pop();
        }
        (self, lacking)
    }
}
