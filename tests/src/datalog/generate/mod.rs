//! Seeded programs over so few constants that rules fire. All are safe and have a finite model.

mod functions;
mod values;
mod vocabulary;

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Atom, Clause, Dialect, Fold, Kind, Literal, Program, Term, Value, Word, evaluate};

pub use functions::function_rules;
pub use vocabulary::Signature;

/// What a program may negate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Negation {
    /// Nothing, and it has no aggregate either.
    None,
    /// Lower strata.
    Stratified,
    /// Anything, in the classic dialect. In the others, as `Stratified`.
    Any,
}

/// What to generate.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Whose constructs to use.
    pub dialect: Dialect,
    /// What may be negated.
    pub negation: Negation,
    /// Whether to use an integer so large that sums of it leave 31 and 32 bits.
    pub large_numbers: bool,
    /// As in [`Program`].
    pub values: Option<Word>,
}

/// Makes one program, and goals over its relations.
pub struct Generator {
    rng: Rng,
    shape: Shape,
    relations: Vec<Vec<Kind>>,
    /// For each relation; rules conclude only those above 0.
    strata: Vec<u8>,
    numbers: Vec<i64>,
    /// What a program with values draws on.
    constants: Vec<(Kind, Vec<Value>)>,
    signatures: Vec<Signature>,
}

/// The variables that a body has bound so far.
type Scope = Vec<(char, Kind)>;

impl Generator {
    /// With a random schema.
    pub fn new(seed: u64, shape: Shape) -> Generator {
        let mut rng = Rng::with_seed(seed);
        let kinds =
            [[Kind::Number; 2], [Kind::Symbol; 2], [Kind::Number, Kind::Symbol]][rng.usize(..3)];
        let (count, highest) = (rng.usize(3..=6), rng.u8(1..=3));
        let strata =
            (0..count).map(|it| if it <= count / 5 { 0 } else { rng.u8(1..=highest) }).collect();
        let relation = |_| {
            let arity = [1, 1, 1, 2, 2, 2, 2, 3, 0]
                [rng.usize(..8 + usize::from(shape.dialect != Dialect::Nemo))];
            (0..arity).map(|_| kinds[rng.usize(..2)]).collect()
        };
        let relations = (0..count).map(relation).collect();
        let third = [2, -1, 3, (1 << 30) - 1][rng.usize(..3 + usize::from(shape.large_numbers))];
        let (numbers, constants, signatures) = (vec![0, 1, third], Vec::new(), Vec::new());
        let mut generator =
            Generator { rng, shape, relations, strata, numbers, constants, signatures };
        if let Some(word) = shape.values {
            generator.choose_values(word);
        }
        generator
    }

    /// A program with at most so many facts and rules.
    pub fn program(&mut self, facts: usize, rules: usize) -> Program {
        let mut clauses = Vec::new();
        for index in 0..facts + rules {
            let clause = if index < facts { Some(self.fact()) } else { self.busy_rule(&clauses) };
            clauses.extend(clause.filter(|it| !clauses.contains(it)));
        }
        self.rng.shuffle(&mut clauses);
        let Shape { dialect, values, .. } = self.shape;
        Program { dialect, values, choice: None, relations: self.relations.clone(), clauses }
    }

    /// An atom of the relation, with variables if `open`.
    pub fn goal(&mut self, relation: usize, open: bool) -> Atom {
        self.atom(relation, |this, kind| match this.rng.u8(..8) {
            0..5 if open => Term::Variable(this.pick(&['X', 'Y', 'Z'].map(|it| typed(it, kind)))),
            7 if kind == Kind::Symbol => Term::Value(Value::Symbol("z".into())),
            _ => this.constant(kind),
        })
    }

    fn fact(&mut self) -> Clause {
        let any = self.rng.u8(..4) == 0;
        let relation = self.relation(|stratum| any || stratum == 0);
        self.atom(relation, Self::given).into()
    }

    /// Of a few rules, the one that makes for the deepest derivations: most would never fire.
    fn busy_rule(&mut self, others: &[Clause]) -> Option<Clause> {
        let candidates: Vec<Clause> = (0..self.pick(&[1, 3, 6])).map(|_| self.rule()).collect();
        let work = |rule: &Clause| {
            let clauses: Vec<&Clause> = others.iter().chain([rule]).collect();
            let model = evaluate(&clauses, self.shape.dialect, self.shape.values);
            let depths: BTreeSet<&u32> = model.depths.values().collect();
            let size = model.depths.len().min(30) + model.undefined.len().min(5);
            model.gap.is_none().then_some((depths.len(), size))
        };
        let rated = candidates.into_iter().filter_map(|rule| Some((work(&rule)?, rule)));
        rated.max_by_key(|it| it.0).map(|it| it.1)
    }

    fn rule(&mut self) -> Clause {
        if self.shape.values.is_some() {
            return self.rule_of_values();
        }
        let relation = self.relation(|stratum| stratum > 0);
        let (stratum, dialect) = (self.strata[relation], self.shape.dialect);
        let folds = dialect == Dialect::Nemo
            && self.shape.negation != Negation::None
            && self.relations[relation].last() == Some(&Kind::Number)
            && self.rng.u8(..4) == 0;
        let mut scope = Scope::new();
        let mut body = self.join(stratum - u8::from(folds), &mut scope);
        let recursive = body.iter().any(|literal| match literal {
            Literal::Holds(atom) => self.strata[atom.relation] == stratum,
            _ => false,
        });
        if let Some(term) = self.computed(&scope).filter(|_| self.rng.u8(..3) == 0) {
            body.push(Literal::Assign('N', term));
            scope.push(('N', Kind::Number));
            body.extend(bounds(Term::Variable('N')).into_iter().filter(|_| recursive));
        }
        if dialect == Dialect::Souffle
            && self.shape.negation != Negation::None
            && self.rng.u8(..4) == 0
        {
            body.push(self.aggregate(stratum, &scope));
            scope.push(('M', Kind::Number));
        }

        let mut heads = vec![self.atom(relation, |this, kind| this.bound(kind, &scope))];
        let column = self.relations[relation].iter().rposition(|kind| *kind == Kind::Number);
        let over: Vec<char> =
            scope.iter().filter(|it| it.1 == Kind::Number).map(|it| it.0).collect();
        if let (true, Some(column), Some(first)) = (folds, column, over.last()) {
            let fold = self.fold();
            let mut over = vec![*first];
            over.extend(scope.first().map(|it| it.0).filter(|it| it != first && fold == Fold::Sum));
            heads[0] = self.atom(relation, |this, kind| {
                this.bound(
                    kind,
                    &scope.iter().copied().filter(|it| !over.contains(&it.0)).collect(),
                )
            });
            heads[0].terms[column] = Term::Fold(fold, over);
        } else if dialect != Dialect::Classic && self.rng.u8(..8) == 0 {
            let other = self.relation(|it| it == stratum);
            heads.push(self.atom(other, |this, kind| this.bound(kind, &scope)));
        } else if let Some((column, term)) =
            column.zip(self.computed(&scope)).filter(|_| self.rng.u8(..5) == 0)
        {
            body.extend(bounds(term.clone()).into_iter().filter(|_| recursive));
            heads[0].terms[column] = term;
        }

        let alternatives = 1 + usize::from(dialect == Dialect::Souffle && self.rng.u8(..6) == 0);
        let alternative = |_| {
            let count = self.pick(&[0, 0, 1, 1, 1, 2]).max(usize::from(body.is_empty()));
            let mut whole = body.clone();
            whole.extend((0..count).map(|_| self.filter(stratum, folds, &scope)));
            self.rng.shuffle(&mut whole);
            whole
        };
        Clause { heads, bodies: (0..alternatives).map(alternative).collect() }
    }

    /// Positive atoms up to a stratum, which extend the scope.
    fn join(&mut self, highest: u8, scope: &mut Scope) -> Vec<Literal> {
        let fewest = usize::from(self.shape.dialect == Dialect::Nemo || self.rng.u8(..4) != 0);
        let count = self.pick(&[fewest, 1, 1, 2, 2, 2, 3]);
        let holds = |_| {
            let given = self.rng.u8(..3) == 0;
            let relation = self.relation(|stratum| stratum <= if given { 0 } else { highest });
            Literal::Holds(self.atom(relation, |this, kind| match this.rng.u8(..12) {
                0 => this.constant(kind),
                1 => Term::Any,
                _ => this.variable(['A', 'B', 'C'], kind, scope),
            }))
        };
        (0..count).map(holds).collect()
    }

    /// A literal that binds nothing.
    fn filter(&mut self, stratum: u8, folds: bool, scope: &Scope) -> Literal {
        let anywhere =
            self.shape.negation == Negation::Any && self.shape.dialect == Dialect::Classic;
        let argument = |this: &mut Self, kind| match this.rng.u8(..8) {
            0 => Term::Any,
            1 if kind == Kind::Number => this.computed(scope).unwrap_or(Term::Any),
            _ => this.bound(kind, scope),
        };
        match self.rng.u8(..8) {
            0..5 if self.shape.negation != Negation::None => {
                let relation = self.relation(|it| if anywhere { it > 0 } else { it < stratum });
                Literal::Lacks(self.atom(relation, argument))
            }
            0 | 5 => {
                let relation = self.relation(|it| it <= stratum - u8::from(folds));
                // The reference matches atoms before it computes `M` and `N`.
                let plain = scope.iter().copied().filter(|it| !"MN".contains(it.0)).collect();
                Literal::Holds(self.atom(relation, |this, kind| match this.computed(&plain) {
                    Some(term) if kind == Kind::Number && this.rng.bool() => term,
                    _ => this.bound(kind, &plain),
                }))
            }
            _ => self.comparison(scope),
        }
    }

    fn comparison(&mut self, scope: &Scope) -> Literal {
        let kind = self.rng.choice(scope).map_or(Kind::Number, |it| it.1);
        let tests = ["!=", "!=", "=", "<", "<=", ">", ">="];
        let test = self.pick(if kind == Kind::Number { &tests } else { &tests[..3] });
        let (left, right) = (self.bound(kind, scope), self.bound(kind, scope));
        let constant = left == right && self.rng.u8(..8) != 0;
        Literal::Compare(test, left, if constant { self.constant(kind) } else { right })
    }

    fn aggregate(&mut self, stratum: u8, outer: &Scope) -> Literal {
        let outer: Scope = outer.iter().copied().filter(|it| it.0 != 'N').collect();
        let mut local = Scope::new();
        let mut body = Vec::new();
        for _ in 0..self.pick(&[1, 1, 2]) {
            let relation = self.relation(|it| it < stratum);
            body.push(Literal::Holds(self.atom(relation, |this, kind| match this.rng.u8(..3) {
                0 => this.bound(kind, &outer),
                _ => this.variable(['G', 'H', 'I'], kind, &mut local),
            })));
        }
        if self.rng.u8(..3) == 0 {
            body.push(self.comparison(&[outer, local.clone()].concat()));
        }
        match local.iter().find(|it| it.1 == Kind::Number) {
            Some(&(it, _)) => Literal::Aggregate('M', self.fold(), Term::Variable(it), body),
            None => Literal::Aggregate('M', Fold::Count, Term::Value(Value::Number(1)), body),
        }
    }

    /// Arithmetic on bound variables, if the dialect has it. It never divides by zero.
    fn computed(&mut self, scope: &Scope) -> Option<Term> {
        let operators = match self.shape.dialect {
            Dialect::Classic => return None,
            Dialect::Nemo => &["+", "+", "-", "*", "/"][..],
            Dialect::Souffle | Dialect::Clingo => &["+", "+", "-", "*", "/", "%"],
        };
        let mut term = Term::Variable(scope.iter().find(|it| it.1 == Kind::Number)?.0);
        for _ in 0..self.pick(&[1, 1, 2]) {
            let (operator, small) = (self.pick(operators), self.pick(&[1, 1, 2, 3, -2]));
            let other = match operator {
                "+" | "-" if self.rng.bool() => self.bound(Kind::Number, scope),
                _ => Term::Value(Value::Number(small)),
            };
            let swap = "+-*".contains(operator) && self.rng.bool();
            let (left, right) = if swap { (other, term) } else { (term, other) };
            term = Term::Apply(operator, vec![left, right]);
        }
        Some(term)
    }

    fn atom(&mut self, relation: usize, mut term: impl FnMut(&mut Self, Kind) -> Term) -> Atom {
        let kinds = self.relations[relation].clone();
        Atom { relation, terms: kinds.into_iter().map(|kind| term(self, kind)).collect() }
    }

    fn relation(&mut self, stratum_fits: impl Fn(u8) -> bool) -> usize {
        let fit: Vec<usize> =
            (0..self.strata.len()).filter(|it| stratum_fits(self.strata[*it])).collect();
        self.pick(&fit)
    }

    /// One of the names, which joins the scope.
    fn variable(&mut self, names: [char; 3], kind: Kind, scope: &mut Scope) -> Term {
        let name = typed(self.pick(&names), kind);
        if !scope.contains(&(name, kind)) {
            scope.push((name, kind));
        }
        Term::Variable(name)
    }

    /// Mostly a variable of the scope, and otherwise a constant.
    fn bound(&mut self, kind: Kind, scope: &Scope) -> Term {
        let fit: Vec<char> = scope.iter().filter(|it| it.1 == kind).map(|it| it.0).collect();
        let variable = self.rng.choice(fit).filter(|_| self.rng.u8(..10) != 0);
        variable.map_or_else(|| self.constant(kind), Term::Variable)
    }

    fn constant(&mut self, kind: Kind) -> Term {
        Term::Value(match kind {
            _ if self.shape.values.is_some() => self.value(kind, 3),
            Kind::Number => Value::Number(self.numbers[self.rng.usize(..3)]),
            _ => Value::Symbol(self.rng.char('a'..='c').into()),
        })
    }

    fn fold(&mut self) -> Fold {
        self.pick(&[Fold::Count, Fold::Sum, Fold::Min, Fold::Max])
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}

/// A name for each of Soufflé's kinds, three letters apart, so that no variable has two types.
fn typed(name: char, kind: Kind) -> char {
    let distance = 3 * (kind as u8 % 8);
    char::from(if name < 'M' { name as u8 + distance } else { name as u8 - distance })
}

/// Keeps a recursion through arithmetic finite.
fn bounds(term: Term) -> [Literal; 2] {
    let limit = |number| Term::Value(Value::Number(number));
    [Literal::Compare("<", term.clone(), limit(5)), Literal::Compare(">=", term, limit(-2))]
}
