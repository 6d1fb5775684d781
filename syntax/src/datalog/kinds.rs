//! The kinds of value that can reach each column, from the given facts and through the rules.

use whycert_certs::datalog::{Datum, Function, Literal, RelationId, Rule, Term, Test, Value};

use super::strata::until_settled;

/// A set of the kinds below.
pub type Kinds = u8;
/// A signed or unsigned integer.
pub const INTEGER: Kinds = 1;
/// A float of either precision.
pub const FLOAT: Kinds = 2;
/// An integer or a float.
pub const NUMBER: Kinds = INTEGER | FLOAT;
const STRING: Kinds = 4;
const NAME: Kinds = 8;
/// A record, or a value of an algebraic type.
pub const RECORD: Kinds = 16;
const LITERAL: Kinds = 32;
/// With another kind: a rule computes it, so it need be written nowhere.
pub const COMPUTED: Kinds = 64;

/// The kind of a constant.
pub fn kind(datum: Datum) -> Kinds {
    match datum {
        Datum::Number(_) | Datum::Large(_) => INTEGER,
        Datum::Float(_) | Datum::Double(_) => FLOAT,
        Datum::String(_) => STRING,
        Datum::Name(_) => NAME,
        Datum::Record(_) => RECORD,
        Datum::Boolean(_) | Datum::Tagged(_) | Datum::Typed(_) | Datum::Blank(_) => LITERAL,
    }
}

/// As in "a string or a name".
pub fn nouns(kinds: Kinds) -> String {
    let all = [
        (INTEGER, "a number"),
        (STRING, "a string"),
        (NAME, "a name"),
        (FLOAT, "a float"),
        (RECORD, "a record"),
        (LITERAL, "a literal"),
    ];
    Vec::from_iter(all.iter().filter(|it| kinds & it.0 != 0).map(|it| it.1)).join(" or ")
}

/// The kinds in each column of each relation.
pub struct Columns<'a> {
    kinds: Vec<Vec<Kinds>>,
    kind_of: Box<dyn Fn(Value) -> Kinds + 'a>,
}

/// What a body allows each of its variables to be.
pub(super) struct Body<'a> {
    columns: &'a Columns<'a>,
    variables: Vec<Kinds>,
    /// The first two sets that it matches, and that have nothing in common.
    pub clash: Option<[Kinds; 2]>,
}

impl<'a> Columns<'a> {
    /// `given` has the arity and the cells of each relation.
    pub fn infer<'c>(
        given: impl Iterator<Item = (usize, &'c [Value])>,
        rules: &[Rule],
        kind_of: impl Fn(Value) -> Kinds + 'a,
    ) -> Columns<'a> {
        let kinds = Vec::from_iter(given.map(|(arity, cells)| {
            let mut kinds = vec![0; arity];
            for row in cells.chunks(arity.max(1)) {
                kinds.iter_mut().zip(row).for_each(|(kinds, &cell)| *kinds |= kind_of(cell));
            }
            kinds
        }));
        let mut columns = Columns { kinds, kind_of: Box::new(kind_of) };
        until_settled(rules, columns.kinds.len(), |rule| {
            let (body, head) = (columns.body(rule), rule.head.relation);
            let old = columns.kinds[head].iter().zip(&rule.head.terms);
            let new = Vec::from_iter(old.map(|(kinds, &term)| kinds | body.kinds(term)));
            std::mem::replace(&mut columns.kinds[head], new) != columns.kinds[head]
        });
        columns
    }

    /// By column.
    pub fn of(&self, relation: RelationId) -> &[Kinds] {
        &self.kinds[relation]
    }

    pub(super) fn body(&self, rule: &Rule) -> Body<'_> {
        let variables = vec![Kinds::MAX; (rule.variables + rule.locals) as usize];
        let mut body = Body { columns: self, variables, clash: None };
        body.restrict(&rule.body);
        body
    }
}

impl Body<'_> {
    pub fn kinds(&self, term: Term) -> Kinds {
        match term {
            Term::Variable(variable) => self.variables[variable as usize],
            Term::Value(value) => (self.columns.kind_of)(value),
            Term::Any => Kinds::MAX,
        }
    }

    /// The atoms come first, as functions take their arguments from them.
    fn restrict(&mut self, literals: &[Literal]) {
        let is_atom = |it: &&Literal| matches!(it, Literal::Holds(_));
        let others = literals.iter().filter(|it| !is_atom(it));
        for literal in literals.iter().filter(is_atom).chain(others.clone()).chain(others) {
            let binds = matches!(literal, Literal::Holds(_) | Literal::Equal(..));
            match literal {
                Literal::Holds(atom) | Literal::Lacks(atom) => {
                    for (&term, &kinds) in atom.terms.iter().zip(self.columns.of(atom.relation)) {
                        self.meet(term, kinds, binds);
                    }
                }
                &Literal::Equal(a, b) | &Literal::Test(Test::NotEqual, a, b) => {
                    self.meet(a, self.kinds(b), binds);
                    self.meet(b, self.kinds(a), binds);
                }
                Literal::Test(..) => {}
                Literal::Compute { function, arguments, result } => {
                    let taken = arguments.iter().fold(0, |all, &it| all | self.kinds(it));
                    let has_float = arguments.iter().any(|&it| self.kinds(it) & !COMPUTED == FLOAT);
                    let kinds = match function {
                        Function::FloatAdd
                        | Function::FloatSubtract
                        | Function::FloatMultiply
                        | Function::FloatDivide
                            if has_float =>
                        {
                            FLOAT | COMPUTED
                        }
                        Function::Substring | Function::ToString => STRING,
                        Function::Concat => STRING | taken & LITERAL,
                        Function::Record => RECORD | COMPUTED,
                        Function::Min | Function::Max => taken,
                        _ if function.gives_number() => NUMBER | COMPUTED,
                        _ => Kinds::MAX,
                    };
                    self.meet(*result, kinds, true);
                }
                Literal::Aggregate(it) => {
                    // An aggregate over nothing may have a value, so it limits no outer variable.
                    let outer = self.variables.clone();
                    self.restrict(&it.body);
                    let is_computed = it.fold.counts_solutions();
                    let kinds = if is_computed { NUMBER | COMPUTED } else { self.kinds(it.value) };
                    self.variables = outer;
                    self.meet(it.result, kinds, true);
                }
            }
        }
    }

    fn meet(&mut self, term: Term, other: Kinds, binds: bool) {
        let pair = [self.kinds(term) & !COMPUTED, other & !COMPUTED];
        if !pair.contains(&0) && pair[0] & pair[1] == 0 {
            self.clash.get_or_insert(pair);
        }
        if let (Term::Variable(variable), true) = (term, binds) {
            self.variables[variable as usize] &= other;
        }
    }
}
