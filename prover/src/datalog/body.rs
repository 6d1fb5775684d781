//! What the literals of a body need, bind and read.

use whycert_certs::datalog::{Atom, Function, Literal, Rule, Term, Value, Variable};
pub(super) use whycert_certs::datalog::{Reading, each_atom};

/// Whether the literal calls a functor, or a function that is chosen.
pub(super) fn is_call(literal: &Literal) -> bool {
    matches!(literal, Literal::Compute { function: Function::Chosen, .. })
}

/// The atoms that must hold, with their positions.
pub(super) fn positive(body: &[Literal]) -> impl Iterator<Item = (u32, &Atom)> + Clone {
    (0..).zip(body).filter_map(|(position, literal)| match literal {
        Literal::Holds(atom) => Some((position, atom)),
        _ => None,
    })
}

pub(super) fn variables(terms: &[Term]) -> impl Iterator<Item = Variable> {
    terms.iter().filter_map(|term| match term {
        Term::Variable(variable) => Some(*variable),
        _ => None,
    })
}

/// Visits the variables that a literal shares with its body.
pub(super) fn each_variable(literal: &Literal, mut visit: impl FnMut(Variable)) {
    literal.outer_terms().for_each(|term| variables(&[term]).for_each(&mut visit));
}

/// How many variables a rule has, the local ones included.
pub(super) fn width(rule: &Rule) -> usize {
    (rule.variables + rule.locals) as usize
}

/// The terms for all the variables that a rule's body binds.
pub(super) fn all_variables(rule: &Rule) -> Vec<Term> {
    (0..rule.variables).map(Term::Variable).collect()
}

/// The value of a term once its variable, if it has one, is bound.
pub(super) fn value(term: Term, bindings: &[Value]) -> Option<Value> {
    match term {
        Term::Variable(variable) => Some(bindings[variable as usize]),
        Term::Value(value) => Some(value),
        Term::Any => None,
    }
}

/// Which variables have a value.
#[derive(Clone)]
pub(super) struct Bound(Vec<bool>);

impl Bound {
    pub fn new(width: usize, inputs: &[Variable]) -> Bound {
        let mut bound = Bound(vec![false; width]);
        inputs.iter().for_each(|&input| bound.add(input));
        bound
    }

    pub fn add(&mut self, variable: Variable) {
        self.0[variable as usize] = true;
    }

    /// Records that the literal has been evaluated.
    pub fn pass(&mut self, literal: &Literal) {
        each_variable(literal, |variable| self.add(variable));
    }

    pub fn has(&self, term: Term) -> bool {
        match term {
            Term::Variable(variable) => self.0[variable as usize],
            Term::Value(_) => true,
            Term::Any => false,
        }
    }

    /// The atom's columns that have a value.
    pub fn columns(&self, atom: &Atom) -> impl Iterator<Item = u32> {
        (0..).zip(&atom.terms).filter(|(_, term)| self.has(**term)).map(|(column, _)| column)
    }

    /// Whether the literal has its inputs.
    pub fn suffices_for(&self, literal: &Literal) -> bool {
        match literal {
            Literal::Holds(_) => true,
            Literal::Lacks(atom) => variables(&atom.terms).all(|it| self.0[it as usize]),
            Literal::Equal(a, b) => self.has(*a) || self.has(*b),
            Literal::Test(_, a, b) => self.has(*a) && self.has(*b),
            Literal::Compute { function: Function::Record, result, .. } if self.has(*result) => {
                true
            }
            Literal::Compute { arguments, .. } => arguments.iter().all(|&it| self.has(it)),
            Literal::Aggregate(it) => it.inputs.iter().all(|&input| self.0[input as usize]),
        }
    }

    /// Solves a sum or a difference for its one unbound operand: a function, its arguments, and
    /// that operand. Without this, `Y = X + 1` with `Y` known would scan for `X`.
    pub fn inverse(&self, literal: &Literal) -> Option<(Function, [Term; 2], Term)> {
        let Literal::Compute { function, arguments, result } = literal else { return None };
        let (&[a, b], true) = (&arguments[..], self.has(*result)) else { return None };
        match (function, self.has(a), self.has(b)) {
            (Function::Add, true, false) => Some((Function::Subtract, [*result, a], b)),
            (Function::Add, false, true) => Some((Function::Subtract, [*result, b], a)),
            (Function::Subtract, true, false) => Some((Function::Subtract, [a, *result], b)),
            (Function::Subtract, false, true) => Some((Function::Add, [*result, b], a)),
            _ => None,
        }
    }
}

/// Literals that share variables with each other, and none with the rest of their rule.
pub(super) struct Detached {
    pub positions: Vec<u32>,
    pub variables: Vec<Term>,
}

/// The parts of a body that have variables but no link to the head.
pub(super) fn detached(rule: &Rule) -> Vec<Detached> {
    let mut parts = Vec::new();
    if rule.body.len() < 2 {
        return parts;
    }
    let mut rest: Vec<u32> = (0..rule.body.len() as u32).collect();
    let mut reached = Bound::new(width(rule), &[]);
    variables(&rule.head.terms).for_each(|variable| reached.add(variable));
    take_linked(&rule.body, &mut rest, &mut reached);
    while let Some(first) = rest.pop() {
        let mut reached = Bound::new(width(rule), &[]);
        reached.pass(&rule.body[first as usize]);
        let mut positions = take_linked(&rule.body, &mut rest, &mut reached);
        positions.push(first);
        let mut variables = all_variables(rule);
        variables.retain(|&variable| reached.has(variable));
        if !variables.is_empty() {
            parts.push(Detached { positions, variables });
        }
    }
    parts
}

/// Takes the positions of the literals that are linked to the `reached` variables, and adds theirs.
fn take_linked(body: &[Literal], rest: &mut Vec<u32>, reached: &mut Bound) -> Vec<u32> {
    let mut taken = Vec::new();
    loop {
        let before = taken.len();
        taken.extend(rest.extract_if(.., |position| {
            let (literal, mut is_linked) = (&body[*position as usize], false);
            each_variable(literal, |it| is_linked |= reached.has(Term::Variable(it)));
            if is_linked {
                reached.pass(literal);
            }
            is_linked
        }));
        if taken.len() == before {
            return taken;
        }
    }
}
