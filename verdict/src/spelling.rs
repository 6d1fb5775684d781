//! Misspelt constants. `may(malory, delete)` is not entailed whatever mallory may do, so a negative
//! claim with a constant that the theory lacks is refused unless its author says that it is meant.

use hashbrown::HashSet;
use whycert_certs::datalog::{Constant, Literal, Meaning, Program, Rule, Term, Value};
use whycert_certs::{GoalId, Theory};
use whycert_syntax::Asked;

use crate::{Error, Result};

/// A set of the kinds of value below.
type Kinds = u8;
const NUMBER: Kinds = 1;
const STRING: Kinds = 2;
const NAME: Kinds = 4;
/// A number that a rule computes, and that need be written nowhere.
const COMPUTED: Kinds = 8;

/// So many constants are searched for the one that was meant.
const SEARCHED: usize = 100_000;

/// Checks the constants of some goals against their theory.
pub struct Spelling<'a> {
    asked: &'a Asked<'a>,
    /// The goals' small integers that the program does not have.
    new_numbers: HashSet<Value>,
    /// By relation and column: what a fact can hold there.
    columns: Vec<Vec<Kinds>>,
}

impl<'a> Spelling<'a> {
    /// Takes time in proportion to the theory.
    pub fn of(asked: &'a Asked<'a>) -> Spelling<'a> {
        let (Asked::Datalog(_, atoms), Theory::Datalog(program)) =
            (asked, asked.document().theory())
        else {
            return Spelling { asked, new_numbers: HashSet::new(), columns: Vec::new() };
        };
        let terms = atoms.datalog().goals.iter().flat_map(|goal| &goal.atom.terms);
        let mut new_numbers: HashSet<_> = terms.filter_map(value).collect();
        new_numbers.retain(|it| matches!(it.meaning(), Meaning::Small(_)));
        let given = program.relations.iter().flat_map(|it| it.given.cells.iter().copied());
        for written in given.chain(program.rules.iter().flat_map(values)) {
            if new_numbers.is_empty() {
                break;
            }
            new_numbers.remove(&written);
        }
        Spelling { asked, new_numbers, columns: columns(program) }
    }

    /// Fails if the goal has a constant or literal that looks like a mistake, unless it is `meant`.
    /// `option` is where the user lists those.
    pub fn check(&self, goal: GoalId, meant: &[String], option: &str) -> Result<()> {
        let is_meant = |text: &str| {
            let bare = text.trim_matches(['"', '\'', '<', '>']);
            meant.iter().any(|it| it == text || it == bare)
        };
        let Some((_, fault)) = self.faults(goal).into_iter().find(|it| !is_meant(&it.0)) else {
            return Ok(());
        };
        Err(Error::Usage(format!(
            "a negative claim about {} may hold by mistake: {fault}. If that is meant, name the \
             constant in {option}",
            self.asked.goal_text(goal)
        )))
    }

    /// Each doubtful constant as it is printed, and what is wrong with it.
    fn faults(&self, goal: GoalId) -> Vec<(String, String)> {
        let (Asked::Datalog(_, atoms), Theory::Datalog(program)) =
            (self.asked, self.asked.document().theory())
        else {
            let unknown = |text: String| (text.clone(), format!("the ontology never names {text}"));
            return self.asked.new_names(goal).into_iter().map(unknown).collect();
        };
        let (atom, printer) = (&atoms.datalog().goals[goal as usize].atom, atoms.printer(&[]));
        let fault = |(term, &column): (&Term, &Kinds)| {
            let (value, text) = (value(term)?, printer.value(value(term)?));
            let (constant, is_new) = match value.meaning() {
                Meaning::Small(number) => {
                    (&Constant::Number(number), self.new_numbers.contains(&value))
                }
                Meaning::Constant(at) => match at.checked_sub(program.constants.len()) {
                    Some(at) => (&atoms.datalog().constants[at], true),
                    None => (&program.constants[at], false),
                },
            };
            let fault = if is_new && !(kind(constant) == NUMBER && column & COMPUTED != 0) {
                let guess = nearest(program, constant).map(|it| printer.value(it));
                let guess = guess.map(|it| format!(" (did you mean {it}?)")).unwrap_or_default();
                format!("the program never names {text}{guess}")
            } else if column != 0 && column & kind(constant) == 0 {
                format!("{text} is {}, and its column never holds one", noun(constant))
            } else {
                return None;
            };
            Some((text, fault))
        };
        atom.terms.iter().zip(&self.columns[atom.relation as usize]).filter_map(fault).collect()
    }
}

/// The kinds of value that can reach each column, from the given facts and through the rules.
fn columns(program: &Program) -> Vec<Vec<Kinds>> {
    let kind_of = |value: Value| match value.meaning() {
        Meaning::Small(_) => NUMBER,
        Meaning::Constant(at) => kind(&program.constants[at]),
    };
    let mut columns = Vec::new();
    for relation in &program.relations {
        let mut own = vec![0; relation.arity as usize];
        for row in relation.given.cells.chunks(own.len().max(1)) {
            own.iter_mut().zip(row).for_each(|(kinds, &cell)| *kinds |= kind_of(cell));
        }
        columns.push(own);
    }
    let mut readers = vec![Vec::new(); columns.len()];
    for rule in &program.rules {
        for literal in &rule.body {
            let Literal::Holds(atom) = literal else { continue };
            readers[atom.relation as usize].push(rule);
        }
    }
    let mut waiting = Vec::from_iter(&program.rules);
    while let Some(rule) = waiting.pop() {
        // What no atom or equation restricts is the result of a function or an aggregate.
        let mut variables = vec![Kinds::MAX; rule.variables as usize];
        let kinds = |variables: &[Kinds], term: Term| match term {
            Term::Variable(variable) => variables[variable as usize],
            Term::Value(value) => kind_of(value),
            Term::Any => Kinds::MAX,
        };
        for literal in &rule.body {
            let limits = match *literal {
                Literal::Holds(ref atom) => atom
                    .terms
                    .iter()
                    .copied()
                    .zip(columns[atom.relation as usize].clone())
                    .collect(),
                Literal::Equal(a, b) => vec![(a, kinds(&variables, b)), (b, kinds(&variables, a))],
                _ => continue,
            };
            for (term, limit) in limits {
                let Term::Variable(variable) = term else { continue };
                variables[variable as usize] &= limit;
            }
        }
        let head = rule.head.relation as usize;
        let before = columns[head].clone();
        (columns[head].iter_mut().zip(&rule.head.terms))
            .for_each(|(column, &term)| *column |= kinds(&variables, term));
        if columns[head] != before {
            waiting.extend(&readers[head]);
        }
    }
    columns
}

/// The constants in a rule's atoms and comparisons.
fn values(rule: &Rule) -> impl Iterator<Item = Value> {
    let body = rule.body.iter().flat_map(|literal| match *literal {
        Literal::Holds(ref atom) | Literal::Lacks(ref atom) => atom.terms.clone(),
        Literal::Equal(a, b) | Literal::Test(_, a, b) => vec![a, b],
        _ => Vec::new(),
    });
    body.chain(rule.head.terms.clone()).filter_map(|term| value(&term))
}

fn value(term: &Term) -> Option<Value> {
    if let Term::Value(value) = *term { Some(value) } else { None }
}

fn kind(constant: &Constant) -> Kinds {
    match constant {
        Constant::Number(_) => NUMBER,
        Constant::String(_) => STRING,
        Constant::Name(_) => NAME,
    }
}

fn noun(constant: &Constant) -> &'static str {
    match constant {
        Constant::Number(_) => "a number",
        Constant::String(_) => "a string",
        Constant::Name(_) => "a name",
    }
}

/// The program's string or name that is spelt most like this one.
fn nearest(program: &Program, typed: &Constant) -> Option<Value> {
    let letters = |constant: &Constant| match constant {
        Constant::String(text) | Constant::Name(text) => {
            Some(text.chars().take(100).collect::<String>().to_lowercase())
        }
        Constant::Number(_) => None,
    };
    let spelt = letters(typed)?;
    // Of two that are spelt alike, the one of the same kind is nearer.
    let bonus = |it: &Constant| if kind(it) == kind(typed) { 0.001 } else { 0.0 };
    let scores = (program.constants.iter().take(SEARCHED).enumerate())
        .filter_map(|(at, it)| Some((strsim::jaro_winkler(&spelt, &letters(it)?) + bonus(it), at)));
    Value::constant(scores.filter(|it| it.0 > 0.8).max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}
