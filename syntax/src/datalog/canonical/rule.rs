//! The one order of a rule's literals and the one numbering of its variables.
//!
//! The body is built a literal at a time. Each time the literal with the least key goes next, where
//! variables count by their first occurrence. Ties are all followed, until later literals break them.

use whycert_certs::datalog::{Aggregate, Atom, Literal, Meaning, Rule, Term, Variable};

use crate::datalog::lower::order::{each_in_terms, each_variable, missing, outputs};

/// The most tied beginnings that are followed.
const MOST_TIES: usize = 32;
/// A rule that takes more keys than this keeps the order in which it is written.
const MOST_KEYS: usize = 1 << 16;

const UNNUMBERED: Variable = Variable::MAX;

/// What a literal or a rule is compared by.
pub(super) type Key = Vec<i64>;

/// Where the parts of a rule as written are in its canonical form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// For each literal as written, its position in the canonical body.
    pub literals: Vec<u32>,
    /// For each variable as written, its canonical number.
    pub variables: Vec<Variable>,
}

/// The canonical form of a rule whose relations and constants are already in canonical order.
pub fn canonical_rule(written: &Rule) -> (Rule, Placement) {
    let count = (written.variables + written.locals) as usize;
    let mut start = Beginning {
        numbers: vec![UNNUMBERED; count],
        bound: vec![false; count],
        own: written.variables,
        next: [0, written.variables],
        body: Vec::new(),
    };
    let mut rule = written.clone();
    each_in_terms(&mut rule.head.terms, &mut |it| *it = start.number(*it));
    let mut keys_left = MOST_KEYS;
    let mut best = match least_orders(start.clone(), &written.body, &mut keys_left) {
        Some(mut ties) => ties.swap_remove(0),
        None => start.in_written_order(&written.body),
    };
    let variables = (0..).take(count).map(|it| best.number(it)).collect();
    let mut literals = vec![0; written.body.len()];
    (0..).zip(&best.body).for_each(|(new, (old, _))| literals[*old] = new);
    rule.body = best.body.into_iter().map(|(_, literal)| literal).collect();
    (rule, Placement { literals, variables })
}

/// The start of a body.
#[derive(Clone)]
struct Beginning {
    /// By variable as written.
    numbers: Vec<Variable>,
    bound: Vec<bool>,
    /// The variables below this are the rule's own, and the rest are local to aggregates.
    own: Variable,
    /// The next number for a variable of either kind.
    next: [Variable; 2],
    /// Each literal's position as written, and its new form.
    body: Vec<(usize, Literal)>,
}

/// The orders of `body` that have the least keys; none if there are too few keys left.
fn least_orders(
    start: Beginning,
    body: &[Literal],
    keys_left: &mut usize,
) -> Option<Vec<Beginning>> {
    let mut ties = vec![start];
    for _ in body {
        let (mut least, mut longer) = (Key::new(), Vec::new());
        for beginning in &ties {
            let mut is_placed = vec![false; body.len()];
            beginning.body.iter().for_each(|(position, _)| is_placed[*position] = true);
            for (position, literal) in body.iter().enumerate() {
                if is_placed[position] || missing(literal, &beginning.bound).is_some() {
                    continue;
                }
                *keys_left = keys_left.checked_sub(1)?;
                let mut key = vec![beginning.precedence(literal)];
                if !longer.is_empty() && key[0] > least[0] {
                    continue;
                }
                let (mut next, renamed) = beginning.renamed(literal, keys_left)?;
                literal_key(&renamed, &mut key);
                if longer.is_empty() || key < least {
                    longer.clear();
                } else if key > least || longer.len() == MOST_TIES {
                    continue;
                }
                least = key;
                outputs(literal).for_each(|it| next.bound[it as usize] = true);
                next.body = [&beginning.body[..], &[(position, renamed)]].concat();
                longer.push(next);
            }
        }
        ties = longer;
    }
    Some(ties)
}

impl Beginning {
    fn number(&mut self, written: Variable) -> Variable {
        let number = &mut self.numbers[written as usize];
        if *number == UNNUMBERED {
            let next = &mut self.next[usize::from(written >= self.own)];
            (*number, *next) = (*next, *next + 1);
        }
        *number
    }

    /// Filters first, and atoms that join before those that do not: a fair order of evaluation.
    fn precedence(&self, literal: &Literal) -> i64 {
        let is_bound = |it: Variable| self.bound[it as usize];
        match literal {
            Literal::Aggregate(_) => 4,
            _ if outputs(literal).all(is_bound) => 0,
            Literal::Holds(_) if outputs(literal).any(is_bound) => 2,
            Literal::Holds(_) => 3,
            _ => 1,
        }
    }

    /// The literal in the new numbers, and a beginning with no literals that has those numbers.
    fn renamed(&self, literal: &Literal, keys_left: &mut usize) -> Option<(Beginning, Literal)> {
        let (numbers, bound) = (self.numbers.clone(), self.bound.clone());
        let mut next = Beginning { numbers, bound, body: Vec::new(), ..*self };
        let Literal::Aggregate(aggregate) = literal else {
            let mut renamed = [literal.clone()];
            each_variable(&mut renamed, &mut |it| *it = next.number(*it));
            let [renamed] = renamed;
            return Some((next, renamed));
        };
        let (mut value, mut result) = (aggregate.value, aggregate.result);
        each_in_terms([&mut value, &mut result], &mut |it| *it = next.number(*it));
        let ascending = |variables: &[Variable], beginning: &Beginning| {
            let mut all: Vec<_> =
                variables.iter().map(|&it| beginning.numbers[it as usize]).collect();
            all.sort_unstable();
            all
        };
        next.bound.fill(false);
        aggregate.inputs.iter().for_each(|&it| next.bound[it as usize] = true);
        let ties = least_orders(next, &aggregate.body, keys_left)?;
        let mut next = ties.into_iter().min_by_key(|it| ascending(&aggregate.distinct, it))?;
        let renamed = Aggregate {
            fold: aggregate.fold,
            inputs: ascending(&aggregate.inputs, &next),
            distinct: ascending(&aggregate.distinct, &next),
            body: next.body.drain(..).map(|(_, literal)| literal).collect(),
            value,
            result,
        };
        next.bound.clone_from(&self.bound);
        Some((next, Literal::Aggregate(renamed)))
    }

    fn in_written_order(mut self, body: &[Literal]) -> Beginning {
        let mut body = body.to_vec();
        each_variable(&mut body, &mut |it| *it = self.number(*it));
        Beginning { body: body.into_iter().enumerate().collect(), ..self }
    }
}

pub(super) fn rule_key(rule: &Rule) -> Key {
    let mut key = Key::new();
    atom_key(&rule.head, &mut key);
    body_key(&rule.body, &mut key);
    key.extend([rule.variables, rule.locals].map(i64::from));
    key
}

fn body_key(body: &[Literal], key: &mut Key) {
    key.push(body.len() as i64);
    body.iter().for_each(|literal| literal_key(literal, key));
}

fn literal_key(literal: &Literal, key: &mut Key) {
    match literal {
        Literal::Holds(atom) => {
            key.push(0);
            atom_key(atom, key);
        }
        Literal::Lacks(atom) => {
            key.push(1);
            atom_key(atom, key);
        }
        Literal::Equal(left, right) => {
            key.push(2);
            terms_key(&[*left, *right], key);
        }
        Literal::Test(test, left, right) => {
            key.extend([3, *test as i64]);
            terms_key(&[*left, *right], key);
        }
        Literal::Compute { function, arguments, result } => {
            key.extend([4, *function as i64, arguments.len() as i64]);
            terms_key(arguments.iter().chain([result]), key);
        }
        Literal::Aggregate(Aggregate { fold, inputs, body, distinct, value, result }) => {
            let variables = |all: &[Variable], key: &mut Key| {
                key.push(all.len() as i64);
                key.extend(all.iter().copied().map(i64::from));
            };
            key.extend([5, *fold as i64]);
            variables(inputs, key);
            body_key(body, key);
            variables(distinct, key);
            terms_key([value, result], key);
        }
    }
}

fn atom_key(atom: &Atom, key: &mut Key) {
    key.push(atom.relation.0.into());
    terms_key(&atom.terms, key);
}

/// Small integers are kept apart from the table, so that no other constant changes a comparison.
fn terms_key<'t>(terms: impl IntoIterator<Item = &'t Term>, key: &mut Key) {
    key.extend(terms.into_iter().flat_map(|term| match *term {
        Term::Variable(variable) => [0, variable.into()],
        Term::Value(value) => match value.meaning() {
            Meaning::Small(number) => [1, number],
            Meaning::Constant(position) => [2, position as i64],
        },
        Term::Any => [3, 0],
    }));
}
