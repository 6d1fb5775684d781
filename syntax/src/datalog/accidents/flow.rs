//! Slips that show in what can reach a relation: a recursion with no start, and a constant or a
//! join that asks a column for a kind of value that it never holds.

use hashbrown::HashSet;
use whycert_certs::datalog::{Function, Literal, RelationId, Rule, Term, Test};

use crate::Error;
use crate::datalog::Dialect::Souffle;
use crate::datalog::assemble::Assembly;
use crate::datalog::doubts::{Weight, Word};
use crate::datalog::kinds::{self, Body, COMPUTED, Columns, Kinds, NUMBER};
use crate::datalog::parser::Host;
use crate::datalog::signature::Signature;
use crate::datalog::strata::until_settled;

/// The relations of the positive atoms of a rule, outside aggregates.
fn premises(rule: &Rule) -> impl Iterator<Item = usize> {
    rule.body.iter().filter_map(|literal| match literal {
        Literal::Holds(atom) => Some(atom.relation.index()),
        _ => None,
    })
}

impl Assembly<'_> {
    /// Finds the relations that can have no fact, although each that they need has some source.
    pub(in crate::datalog) fn check_starts(&mut self, signature: &Signature) -> Result<(), Error> {
        let concluded: HashSet<_> = self.program.rules.iter().map(|it| it.head.relation).collect();
        let starts = RelationId::all().zip(&self.given).map(|(id, given)| {
            let is_derived = given.has_rule && concluded.contains(&id);
            let is_vouched = || self.doubts.is_vouched(Word::Empty, &signature.shape(id).name);
            !is_derived || given.has_file || !given.statements.is_empty() || is_vouched()
        });
        let mut has_start: Vec<_> = starts.collect();
        until_settled(&self.program.rules, self.given.len(), |rule| {
            premises(rule).all(|it| has_start[it])
                && !std::mem::replace(&mut has_start[rule.head.relation], true)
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
        let given = self.given.iter().zip(&signature.shapes);
        let given = given.map(|(given, shape)| (shape.arity, &given.cells[..]));
        let kind = |value| self.constants.key(value).map_or(Kinds::MAX, kinds::kind);
        let columns = Columns::infer(given, &self.program.rules, kind);
        let is_prolog = Host::of(self.name) == Some(Host::Prolog);
        for rule in &self.program.rules {
            let body = columns.body(rule);
            if let Some([one, other]) = body.clash.map(|it| it.map(kinds::nouns)) {
                let cause = format!(
                    "this rule matches {one} against what is always {other}, and the two are never equal"
                );
                let place = self.text.place(self.start_of(self.statements[rule.clause]));
                let head = &signature.shape(rule.head.relation).name;
                self.doubts.raise(Weight::Doubt, (Word::Lenient, head), place, &cause)?;
            }
            if is_prolog && orders_text(rule, &body) {
                let at = self.start_of(self.statements[rule.clause]);
                let refusal = Host::Prolog
                    .refuse(at, "only numbers are ordered, and this rule may meet text");
                return refusal.map_err(|it| self.text.error(it));
            }
        }
        Ok(())
    }
}

/// Whether an ordering, `min` or `max` of the rule may get a name or a string.
fn orders_text(rule: &Rule, body: &Body) -> bool {
    let is_text = |&term: &Term| body.kinds(term) & !(NUMBER | COMPUTED) != 0;
    rule.body.iter().any(|literal| match literal {
        Literal::Test(Test::Less | Test::LessOrEqual, a, b) => is_text(a) || is_text(b),
        Literal::Compute { function: Function::Min | Function::Max, arguments, .. } => {
            arguments.iter().any(is_text)
        }
        _ => false,
    })
}
