//! The kinds of value that can reach each column, from the given facts and through the rules.

use whycert_certs::datalog::{Constant, Function, Literal, Meaning, Program, Term, Value};

/// A set of the kinds of value below.
pub type Kinds = u8;
pub const NUMBER: Kinds = 1;
const STRING: Kinds = 2;
const NAME: Kinds = 4;
/// A number or record that a rule computes, and that need be written nowhere.
pub const COMPUTED: Kinds = 8;
pub const RECORD: Kinds = 16;
const LITERAL: Kinds = 32;

pub fn kind(constant: &Constant) -> Kinds {
    match constant {
        Constant::Number(_) | Constant::Large(_) | Constant::Float(_) | Constant::Double(_) => {
            NUMBER
        }
        Constant::String(_) => STRING,
        // Soufflé's `nil`.
        Constant::Name(name) if &**name == "nil" => NAME | RECORD,
        Constant::Name(_) => NAME,
        Constant::Record(_) => RECORD,
        Constant::Boolean(_) | Constant::Tagged(_) | Constant::Typed(_) | Constant::Blank(_) => {
            LITERAL
        }
    }
}

/// By relation and column.
pub fn columns(program: &Program) -> Vec<Vec<Kinds>> {
    let mut columns = Vec::new();
    for relation in &program.relations {
        let mut own = vec![0; relation.arity as usize];
        for row in relation.given.cells.chunks(own.len().max(1)) {
            own.iter_mut().zip(row).for_each(|(kinds, &cell)| *kinds |= kind_of(program, cell));
        }
        columns.push(own);
    }
    let mut readers = vec![Vec::new(); columns.len()];
    for rule in &program.rules {
        for literal in super::literals(&rule.body) {
            let Literal::Holds(atom) = literal else { continue };
            readers[atom.relation as usize].push(rule);
        }
    }
    let mut waiting = Vec::from_iter(&program.rules);
    while let Some(rule) = waiting.pop() {
        let variables = vec![Kinds::MAX; (rule.variables + rule.locals) as usize];
        let mut body = Body { program, columns: &columns, variables };
        body.restrict(&rule.body);
        let head = rule.head.relation as usize;
        let grown =
            columns[head].iter().zip(&rule.head.terms).map(|(it, &term)| it | body.kinds(term));
        let grown = Vec::from_iter(grown);
        if grown != columns[head] {
            columns[head] = grown;
            waiting.extend(&readers[head]);
        }
    }
    columns
}

fn kind_of(program: &Program, value: Value) -> Kinds {
    match value.meaning() {
        Meaning::Small(_) => NUMBER,
        Meaning::Constant(at) => kind(&program.constants[at]),
    }
}

/// What the literals of a body so far allow each of its variables to be.
struct Body<'a> {
    program: &'a Program,
    columns: &'a [Vec<Kinds>],
    variables: Vec<Kinds>,
}

impl Body<'_> {
    fn restrict(&mut self, literals: &[Literal]) {
        for literal in literals {
            match literal {
                Literal::Holds(atom) => {
                    let columns = &self.columns[atom.relation as usize];
                    atom.terms.iter().zip(columns).for_each(|(&term, &it)| self.limit(term, it));
                }
                &Literal::Equal(a, b) => {
                    self.limit(a, self.kinds(b));
                    self.limit(b, self.kinds(a));
                }
                Literal::Compute { function, arguments, result } => {
                    let kinds = match function {
                        Function::Substring | Function::ToString => STRING,
                        Function::Concat => {
                            arguments.iter().fold(STRING, |all, &it| all | self.kinds(it) & LITERAL)
                        }
                        Function::Record => RECORD | COMPUTED,
                        Function::Min | Function::Max => {
                            arguments.iter().fold(0, |all, &it| all | self.kinds(it))
                        }
                        _ if function.gives_number() => NUMBER | COMPUTED,
                        _ => Kinds::MAX,
                    };
                    self.limit(*result, kinds);
                }
                Literal::Aggregate(it) if it.fold.counts_solutions() => {
                    self.limit(it.result, NUMBER | COMPUTED)
                }
                Literal::Aggregate(it) => {
                    self.restrict(&it.body);
                    self.limit(it.result, self.kinds(it.value));
                }
                Literal::Lacks(_) | Literal::Test(..) => {}
            }
        }
    }

    fn limit(&mut self, term: Term, kinds: Kinds) {
        if let Term::Variable(variable) = term {
            self.variables[variable as usize] &= kinds;
        }
    }

    fn kinds(&self, term: Term) -> Kinds {
        match term {
            Term::Variable(variable) => self.variables[variable as usize],
            Term::Value(value) => kind_of(self.program, value),
            Term::Any => Kinds::MAX,
        }
    }
}
