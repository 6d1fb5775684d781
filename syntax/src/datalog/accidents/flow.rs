//! Slips that show in what can reach a relation: a recursion with no start, and a constant or a
//! join that asks a column for a kind of value that it never holds.

use hashbrown::HashSet;
use whycert_certs::datalog::{Function, Literal, RelationId, Rule, Term, Test, Value};

use crate::Error;
use crate::datalog::Dialect::Souffle;
use crate::datalog::assemble::Assembly;
use crate::datalog::doubts::{Weight, Word};
use crate::datalog::parser::Host;
use crate::datalog::signature::{Kind, Signature};

/// A set of kinds, with the bit `1 << kind` for each.
type Kinds = u8;

const ANY_KIND: Kinds = 0b11111;

/// The relations of the positive atoms of a rule, outside aggregates.
fn premises(rule: &Rule) -> impl Iterator<Item = usize> {
    rule.body.iter().filter_map(|literal| match literal {
        Literal::Holds(atom) => Some(atom.relation as usize),
        _ => None,
    })
}

/// The kinds of a rule's variables before its atoms are looked at. Prolog computes only numbers.
fn first_kinds(rule: &Rule, is_prolog: bool) -> Vec<Kinds> {
    let mut kinds = vec![ANY_KIND; (rule.variables + rule.locals) as usize];
    for literal in rule.body.iter().filter(|_| is_prolog) {
        if let Literal::Compute { result: Term::Variable(it), .. } = *literal {
            kinds[it as usize] = 1 << Kind::Number as u8;
        }
    }
    kinds
}

impl Assembly<'_> {
    /// Visits each rule, and again whenever the visit of another says that it changed a premise.
    fn until_settled(&self, mut visit: impl FnMut(&Rule) -> bool) {
        let (rules, mut users) = (&self.program.rules, vec![Vec::new(); self.given.len()]);
        rules.iter().for_each(|rule| premises(rule).for_each(|it| users[it].push(rule)));
        let mut waiting: Vec<_> = rules.iter().rev().collect();
        while let Some(rule) = waiting.pop() {
            if visit(rule) {
                waiting.extend(&users[rule.head.relation as usize]);
            }
        }
    }

    /// Finds the relations that can have no fact, although each that they need has some source.
    pub(in crate::datalog) fn check_starts(&mut self, signature: &Signature) -> Result<(), Error> {
        let concluded: HashSet<_> = self.program.rules.iter().map(|it| it.head.relation).collect();
        let starts = (0..).zip(&self.given).map(|(id, given): (RelationId, _)| {
            let is_derived = given.has_rule && concluded.contains(&id);
            let is_vouched = || self.doubts.is_vouched(Word::Empty, &signature.shape(id).name);
            !is_derived || given.has_file || !given.statements.is_empty() || is_vouched()
        });
        let mut has_start: Vec<_> = starts.collect();
        self.until_settled(|rule| {
            premises(rule).all(|it| has_start[it])
                && !std::mem::replace(&mut has_start[rule.head.relation as usize], true)
        });
        for (shape, _) in signature.shapes.iter().zip(has_start).filter(|it| !it.1) {
            let cause = format!(
                "`{}` can have no fact, as each of its rules needs a recursion that nothing starts",
                shape.name
            );
            self.doubts.raise(
                Weight::Doubt,
                (Word::Empty, &shape.name),
                self.text.place(shape.at),
                &cause,
            )?;
        }
        Ok(())
    }

    /// Where columns have no types, `admin` is never `"admin"`, nor `23` `'23'`.
    pub(in crate::datalog) fn check_kinds(&mut self, signature: &Signature) -> Result<(), Error> {
        if self.dialect == Souffle {
            return Ok(());
        }
        let (mut columns, is_prolog) = (Vec::new(), Host::of(self.name) == Some(Host::Prolog));
        for (given, shape) in self.given.iter().zip(&signature.shapes) {
            let mut kinds = vec![0; shape.arity];
            for row in given.cells.chunks(shape.arity.max(1)) {
                kinds.iter_mut().zip(row).for_each(|(kinds, &value)| *kinds |= self.kind(value));
            }
            columns.push(kinds);
        }
        self.until_settled(|rule| {
            let mut variables = first_kinds(rule, is_prolog);
            self.clash(&rule.body, &columns, &mut variables);
            let head = &mut columns[rule.head.relation as usize];
            let before = head.clone();
            head.iter_mut()
                .zip(&rule.head.terms)
                .for_each(|(it, &term)| *it |= self.kinds(term, &variables));
            *head != before
        });
        for rule in &self.program.rules {
            let mut variables = first_kinds(rule, is_prolog);
            if let Some(kinds) = self.clash(&rule.body, &columns, &mut variables) {
                let [one, other] = kinds.map(|kinds| {
                    let all = [
                        (Kind::Number, "a number"),
                        (Kind::Symbol, "a string"),
                        (Kind::Name, "a name"),
                        (Kind::Float, "a float"),
                        (Kind::Literal, "a literal"),
                    ];
                    Vec::from_iter(
                        all.iter().filter(|it| kinds & (1 << it.0 as u8) != 0).map(|it| it.1),
                    )
                    .join(" or ")
                });
                let cause = format!(
                    "this rule matches {one} against what is always {other}, and the two are never equal"
                );
                let place = self.text.place(self.start_of(self.statements[rule.clause as usize]));
                let head = &signature.shape(rule.head.relation).name;
                self.doubts.raise(Weight::Doubt, (Word::Lenient, head), place, &cause)?;
            }
            if is_prolog && self.orders_text(&rule.body, &variables) {
                let at = self.start_of(self.statements[rule.clause as usize]);
                let refusal = Host::Prolog
                    .refuse(at, "only numbers are ordered, and this rule may meet text");
                return refusal.map_err(|it| self.text.error(it));
            }
        }
        Ok(())
    }

    /// Whether an ordering, `min` or `max` of the body may get a name or a string.
    fn orders_text(&self, body: &[Literal], variables: &[Kinds]) -> bool {
        let is_text = |&term: &Term| self.kinds(term, variables) & !(1 << Kind::Number as u8) != 0;
        body.iter().any(|literal| match literal {
            Literal::Test(Test::Less | Test::LessOrEqual, a, b) => is_text(a) || is_text(b),
            Literal::Compute { function: Function::Min | Function::Max, arguments, .. } => {
                arguments.iter().any(is_text)
            }
            _ => false,
        })
    }

    fn kind(&self, value: Value) -> Kinds {
        self.constants.key(value).map_or(ANY_KIND, |key| 1 << Kind::of(key) as u8)
    }

    fn kinds(&self, term: Term, variables: &[Kinds]) -> Kinds {
        match term {
            Term::Variable(variable) => variables[variable as usize],
            Term::Value(value) => self.kind(value),
            Term::Any => ANY_KIND,
        }
    }

    /// Narrows the kinds of the variables. Returns the first two sets that are matched and differ.
    fn clash(
        &self,
        body: &[Literal],
        columns: &[Vec<Kinds>],
        variables: &mut [Kinds],
    ) -> Option<[Kinds; 2]> {
        let mut first = None;
        let mut meet = |term, other: Kinds, binds: bool, variables: &mut [Kinds]| {
            let own = self.kinds(term, variables);
            if own != 0 && other != 0 && own & other == 0 {
                first.get_or_insert([own, other]);
            }
            if let (Term::Variable(variable), true) = (term, binds) {
                variables[variable as usize] &= other;
            }
        };
        let mut inner = None;
        for literal in body {
            let binds = matches!(literal, Literal::Holds(_) | Literal::Equal(..));
            match literal {
                Literal::Holds(atom) | Literal::Lacks(atom) => {
                    for (&term, &kinds) in atom.terms.iter().zip(&columns[atom.relation as usize]) {
                        meet(term, kinds, binds, variables);
                    }
                }
                &Literal::Equal(left, right) | &Literal::Test(Test::NotEqual, left, right) => {
                    meet(left, self.kinds(right, variables), binds, variables);
                    meet(right, self.kinds(left, variables), binds, variables);
                }
                Literal::Aggregate(it) => {
                    inner = inner.or(self.clash(&it.body, columns, &mut variables.to_vec()))
                }
                Literal::Test(..) | Literal::Compute { .. } => {}
            }
        }
        first.or(inner)
    }
}
