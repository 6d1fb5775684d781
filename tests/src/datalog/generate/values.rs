//! Rules that compute with values, and pack and unpack them.

use super::vocabulary::{Signature, constants, not_finite};
use super::{Generator, Negation, Scope};
use crate::datalog::{Atom, Clause, Dialect, Fold, Kind, Literal, Term, Value, Word};

/// A body with this many variables gets no more from its atoms.
const MOST_VARIABLES: usize = 12;

impl Generator {
    /// Gives the relations columns of three kinds, and each kind so few constants that joins meet.
    pub(super) fn choose_values(&mut self, word: Word) {
        let dialect = self.shape.dialect;
        self.signatures = dialect.signatures();
        let kinds = [(); 3].map(|()| self.pick(&dialect.kinds()));
        self.relations.iter_mut().flatten().for_each(|it| *it = kinds[self.rng.usize(..3)]);
        for kind in dialect.kinds().into_iter().filter(|it| it.branches().is_empty()) {
            let all = constants(kind, dialect, word);
            let mut few = self.rng.choose_multiple(all.iter().cloned(), 2);
            few.push(all[self.rng.usize(..2)].clone());
            if kind == Kind::Float && dialect == Dialect::Souffle && self.rng.bool() {
                few.splice(1.., [0.0, -0.0].map(|it| Value::from_float(it, word.bits == 32)));
            }
            self.constants.push((kind, few));
        }
    }

    /// A constant whose records nest about this deep at most.
    pub(super) fn value(&mut self, kind: Kind, depth: u8) -> Value {
        if let Some((_, few)) = self.constants.iter().find(|it| it.0 == kind) {
            return few[self.rng.usize(..few.len())].clone();
        }
        let (name, fields) = match kind {
            Kind::Tree if depth == 0 => kind.branches()[0],
            Kind::Pair | Kind::List if depth == 0 || self.rng.u8(..5) == 0 => return Value::Nil,
            _ => self.pick(kind.branches()),
        };
        Value::Record(name.into(), fields.iter().map(|it| self.value(*it, depth - 1)).collect())
    }

    /// An argument of a fact, which may also be infinite or NaN.
    pub(super) fn given(&mut self, kind: Kind) -> Term {
        match (kind, self.shape.dialect, self.shape.values) {
            (Kind::Float, Dialect::Souffle, Some(word)) if self.rng.u8(..6) == 0 => {
                Term::Value(not_finite(word)[self.rng.usize(..4)].clone())
            }
            _ => self.constant(kind),
        }
    }

    /// It may lack a value or recurse without end. The reference finds that out.
    pub(super) fn rule_of_values(&mut self) -> Clause {
        let relation = self.relation(|stratum| stratum > 0);
        let (stratum, is_nemo) = (self.strata[relation], self.shape.dialect == Dialect::Nemo);
        let last = self.relations[relation].last().copied();
        let folds = self.shape.dialect.folds().into_iter().filter(|it| Some(it.1) == last);
        let fold = self.rng.choice(Vec::from_iter(folds));
        let fold = fold.filter(|_| self.shape.negation != Negation::None && self.rng.u8(..3) == 0);

        let (mut scope, mut body) = (Scope::new(), Vec::new());
        let highest = stratum - u8::from(is_nemo && fold.is_some());
        for _ in 0..self.pick(&[1, 1, 2]) {
            let source = match self.rng.u8(..4) {
                0 if highest == stratum => relation,
                1 => self.relation(|it| it == 0),
                _ => self.relation(|it| it <= highest),
            };
            body.push(Literal::Holds(
                self.atom(source, |this, kind| this.pattern(kind, &mut scope, true)),
            ));
        }
        let record = self.rng.choice(scope.clone()).filter(|it| !it.1.branches().is_empty());
        if let Some((variable, kind)) = record.filter(|_| self.rng.bool()) {
            let pattern = self.record(kind, |this, kind| this.pattern(kind, &mut scope, true));
            body.push(Literal::Unpack(variable, pattern));
        }
        let unpacked = scope.len();
        if let Some(kind) = last.filter(|_| self.rng.u8(..4) == 0) {
            let term = self.expression(kind, &scope, true);
            body.push(Literal::Assign(fresh(kind, &mut scope), term));
        }

        let mut head = self.atom(relation, |this, kind| {
            let is_copied = scope.iter().any(|it| it.1 == kind) && this.rng.bool();
            if is_copied { this.bound(kind, &scope) } else { this.expression(kind, &scope, true) }
        });
        if let Some((fold, kind)) = fold {
            let folded = match is_nemo {
                true => self.folding(fold, kind, &scope, &mut head),
                false => {
                    self.aggregating(fold, kind, stratum, &scope, &mut head).map(|it| body.push(it))
                }
            };
            if folded.is_none() {
                return self.rule_of_values();
            }
        }
        // A record that is built is equal to another by its bits, which the reference does not know.
        if last.is_some_and(|it| !it.branches().is_empty()) {
            scope.truncate(unpacked);
        }
        let condition = (self.rng.u8(..3) != 0).then(|| self.condition(stratum, &scope)).flatten();
        // In Soufflé, it is the order of writing that says whether an equation binds a float.
        let keeps_order = matches!(condition, Some(Literal::Compare("=", ..)));
        body.extend(condition);
        if !keeps_order {
            self.rng.shuffle(&mut body);
        }
        Clause { heads: vec![head], bodies: vec![body] }
    }

    /// Makes Nemo's head end in a fold, if there is a variable for it.
    fn folding(&mut self, fold: Fold, kind: Kind, scope: &Scope, head: &mut Atom) -> Option<()> {
        let (over, _) = *scope.iter().rfind(|it| it.1 == kind)?;
        let others = scope.iter().copied().filter(|it| it.0 != over).collect();
        *head = self.atom(head.relation, |this, kind| this.bound(kind, &others));
        *head.terms.last_mut()? = Term::Fold(fold, vec![over]);
        Some(())
    }

    /// Makes Soufflé's head end in the result of this aggregate, if that has something to fold.
    fn aggregating(
        &mut self,
        fold: Fold,
        kind: Kind,
        stratum: u8,
        outer: &Scope,
        head: &mut Atom,
    ) -> Option<Literal> {
        let (source, mut scope) = (self.relation(|it| it < stratum), outer.clone());
        let atom = self.atom(source, |this, kind| this.pattern(kind, &mut scope, false));
        let (over, _) = *scope[outer.len()..].iter().find(|it| it.1 == kind)?;
        let mut body = vec![Literal::Holds(atom)];
        body.extend((self.rng.u8(..3) == 0).then(|| self.test(&scope)).flatten());
        *head.terms.last_mut()? = Term::Variable('Z');
        Some(Literal::Aggregate('Z', fold, Term::Variable(over), body))
    }

    /// An argument of a positive atom, whose new variables join the scope.
    fn pattern(&mut self, kind: Kind, scope: &mut Scope, has_wildcards: bool) -> Term {
        match self.rng.u8(..12) {
            _ if scope.len() >= MOST_VARIABLES => self.bound(kind, scope),
            0 => self.constant(kind),
            1 if has_wildcards => Term::Any,
            2..5 if scope.iter().any(|it| it.1 == kind) => self.bound(kind, scope),
            8.. if !kind.branches().is_empty() => {
                self.record(kind, |this, kind| this.pattern(kind, scope, has_wildcards))
            }
            _ => Term::Variable(fresh(kind, scope)),
        }
    }

    /// A literal that binds nothing.
    fn condition(&mut self, stratum: u8, scope: &Scope) -> Option<Literal> {
        if self.shape.negation == Negation::None || self.rng.bool() {
            return self.test(scope);
        }
        let negated = self.relation(|it| it < stratum);
        Some(Literal::Lacks(self.atom(negated, |this, kind| match this.rng.u8(..6) {
            0 => Term::Any,
            1 => this.expression(kind, scope, false),
            _ => this.bound(kind, scope),
        })))
    }

    fn test(&mut self, scope: &Scope) -> Option<Literal> {
        let (variable, kind) = *self.rng.choice(scope)?;
        let tests = ["=", "!=", "<", "<=", ">", ">="];
        let is_ordered = matches!(kind, Kind::Number | Kind::Unsigned | Kind::Float | Kind::Single);
        let test = self.pick(if is_ordered { &tests } else { &tests[..2] });
        let others = scope.iter().copied().filter(|it| it.0 != variable).collect();
        let other = match self.rng.u8(..4) {
            0 => self.expression(kind, scope, true),
            _ => self.bound(kind, &others),
        };
        Some(Literal::Compare(test, Term::Variable(variable), other))
    }

    /// A record, or a function of something in the scope if there is one.
    fn expression(&mut self, kind: Kind, scope: &Scope, has_ranges: bool) -> Term {
        let argument = |this: &mut Self, kind| match this.rng.u8(..6) {
            0 => this.expression(kind, scope, has_ranges),
            _ => this.bound(kind, scope),
        };
        if !kind.branches().is_empty() {
            return self.record(kind, argument);
        }
        let fits = |it: &Signature| {
            (it.result == kind || kind == Kind::Mixed)
                && (has_ranges || it.name != "range")
                && scope.iter().any(|own| own.1 == it.parameters[0])
        };
        let fitting = Vec::from_iter(self.signatures.iter().filter(|it| fits(it)).cloned());
        let Some(Signature { name, parameters, .. }) = self.rng.choice(fitting) else {
            return self.bound(kind, scope);
        };
        let first = Vec::from_iter(scope.iter().filter(|it| it.1 == parameters[0]).map(|it| it.0));
        let mut arguments = vec![Term::Variable(self.pick(&first))];
        arguments.extend(parameters[1..].iter().map(|kind| argument(self, *kind)));
        Term::Apply(name, arguments)
    }

    fn record(&mut self, kind: Kind, mut field: impl FnMut(&mut Self, Kind) -> Term) -> Term {
        let (name, kinds) = self.pick(kind.branches());
        Term::Record(name, kinds.iter().map(|kind| field(self, *kind)).collect())
    }
}

/// The next letter, which joins the scope.
fn fresh(kind: Kind, scope: &mut Scope) -> char {
    let name = char::from(b'A' + scope.len() as u8);
    scope.push((name, kind));
    name
}
