//! Misspelt constants. `may(malory, delete)` is not entailed whatever mallory may do, so a negative
//! claim with a constant that the theory lacks is refused unless its author says that it is meant.

mod sorts;

use hashbrown::HashSet;
use whycert_certs::GoalId;
use whycert_certs::datalog::{Constant, Function, Literal, Meaning, Program, Rule, Term, Value};
use whycert_syntax::datalog::kinds::{self, COMPUTED, INTEGER, Kinds, NUMBER, RECORD};
use whycert_syntax::{Asked, datalog, resembling};

use crate::{Error, Result};
use sorts::Sorts;

/// So many constants are searched for the one that was meant.
const SEARCHED: usize = 100_000;

/// Checks the constants of some goals against their theory.
pub struct Spelling<'a> {
    asked: &'a Asked<'a>,
    program: Option<Columns<'a>>,
}

/// What the columns of a program hold.
struct Columns<'a> {
    asked: &'a datalog::Asked<'a>,
    /// The goals' small integers that no fact or atom of the program has.
    new_numbers: HashSet<Value>,
    kinds: kinds::Columns<'a>,
    sorts: Sorts,
}

/// What is wrong with a constant.
struct Fault {
    message: String,
    /// The constant as it is printed, if its author may say that it is meant.
    excuse: Option<String>,
}

impl<'a> Spelling<'a> {
    /// Takes time in proportion to the theory.
    pub fn of(asked: &'a Asked<'a>) -> Spelling<'a> {
        let program = if let Asked::Datalog(_, it) = asked { Some(Columns::of(it)) } else { None };
        Spelling { asked, program }
    }

    /// Fails if the goal has a constant or literal that looks like a mistake, unless it is `meant`.
    /// `option` is where the user lists those.
    pub fn check(&self, goal: GoalId, meant: &[String], option: &str) -> Result<()> {
        let unknown = |text| Fault {
            message: format!("the ontology never names {text}"),
            excuse: Some(text),
        };
        let mut faults = match &self.program {
            Some(program) => program.faults(goal),
            None => self.asked.new_names(goal).into_iter().map(unknown).collect(),
        };
        if let Asked::Owl(_, asked) = self.asked {
            let fault =
                |(text, why)| Fault { message: format!("{text} {why}"), excuse: Some(text) };
            faults.extend(asked.lookalikes(goal).into_iter().map(fault));
        }
        let is_meant = |text: &String| {
            let bare = text.trim_matches(['"', '\'', '<', '>']);
            meant.iter().any(|it| it == text || it == bare)
        };
        let Some(fault) = faults.into_iter().find(|it| !it.excuse.as_ref().is_some_and(is_meant))
        else {
            return Ok(());
        };
        let advice = fault.excuse.map(|it| format!(". If that is meant, list {it} in {option}"));
        Err(Error::Usage(format!(
            "a negative claim about {} may hold by mistake: {}{}",
            self.asked.goal_text(goal),
            fault.message,
            advice.unwrap_or_default()
        )))
    }
}

impl<'a> Columns<'a> {
    fn of(asked: &'a datalog::Asked<'a>) -> Columns<'a> {
        let program = asked.document().program();
        let terms = asked.datalog().goals.iter().flat_map(|goal| &goal.atom.terms);
        let mut new_numbers: HashSet<_> = terms.filter_map(Term::value).collect();
        new_numbers.retain(|it| matches!(it.meaning(), Meaning::Small(_)));
        let given = program.relations.iter().flat_map(|it| it.given.cells.iter().copied());
        for written in given.chain(program.rules.iter().flat_map(values)) {
            if new_numbers.is_empty() {
                break;
            }
            new_numbers.remove(&written);
        }
        let given = program.relations.iter().map(|it| (it.arity as usize, &it.given.cells[..]));
        let kind_of = |it: Value| it.position().map_or(INTEGER, |at| kind(&program.constants[at]));
        let kinds = kinds::Columns::infer(given, &program.rules, kind_of);
        Columns { asked, new_numbers, kinds, sorts: Sorts::of(program) }
    }

    fn faults(&self, goal: GoalId) -> Vec<Fault> {
        let (program, printer) = (self.asked.document().program(), self.asked.printer(&[]));
        let atom = &self.asked.datalog().goals[goal as usize].atom;
        let fault = |(column, term): (usize, &Term)| {
            let (value, kinds) = (term.value()?, self.kinds.of(atom.relation)[column]);
            // `symbol` is its position, if it is a string or name of the program.
            let (constant, is_new, symbol) = match value.meaning() {
                Meaning::Small(it) => {
                    (&Constant::Number(it), self.new_numbers.contains(&value), None)
                }
                Meaning::Constant(at) => match program.constants.get(at) {
                    Some(it) => (it, false, self::text(it).map(|_| at)),
                    None => {
                        (&self.asked.datalog().constants[at - program.constants.len()], true, None)
                    }
                },
            };
            let fits = |at, column| self.sorts.fits(at, atom.relation, column);
            let stranger = symbol.filter(|&at| !fits(at, column));
            let text = printer.value(value);
            let guess = || {
                let guess = nearest_constant(program, constant).map(|it| printer.value(it));
                guess.map(|it| format!(" (did you mean {it}?)")).unwrap_or_default()
            };
            let message = if kinds != 0 && kinds & kind(constant) == 0 {
                let (noun, guess) = (kinds::nouns(kinds::kind(constant.into())), guess());
                let message = format!("{text} is {noun}, and its column never holds one{guess}");
                return Some(Fault { message, excuse: None });
            } else if let Some(field) = self.new_string_in(constant) {
                let field = printer.value(field);
                return Some(Fault {
                    message: format!("the program never names {field}"),
                    excuse: Some(field),
                });
            } else if is_new && !(is_computable(constant) && kinds & COMPUTED != 0) {
                format!("the program never names {text}{}", guess())
            } else if stranger.is_some_and(|at| !self.sorts.is_stated[at]) {
                format!("the program has {text} only in a condition{}", guess())
            } else {
                let at = stranger.filter(|_| kinds != 0)?;
                let other = (0..atom.terms.len()).find(|&other| fits(at, other))?;
                let (own, other) = (column + 1, other + 1);
                format!(
                    "{text} is argument {own}, but the program has it only with the values of argument {other}"
                )
            };
            Some(Fault { message, excuse: Some(text) })
        };
        atom.terms.iter().enumerate().filter_map(fault).collect()
    }

    /// A string within a record that only the goals have.
    fn new_string_in(&self, record: &Constant) -> Option<Value> {
        let (known, mut waiting) =
            (self.asked.document().program().constants.len(), record.fields().to_vec());
        while let Some(field) = waiting.pop() {
            match field
                .position()
                .and_then(|it| self.asked.datalog().constants.get(it.checked_sub(known)?))
            {
                Some(Constant::String(_)) => return Some(field),
                new => waiting.extend(new.map_or(&[][..], Constant::fields)),
            }
        }
        None
    }
}

/// The literals of a body, and those within its aggregates.
fn literals(body: &[Literal]) -> Vec<&Literal> {
    let mut all = Vec::from_iter(body);
    let mut next = 0;
    while let Some(literal) = all.get(next) {
        if let Literal::Aggregate(aggregate) = literal {
            all.extend(&aggregate.body);
        }
        next += 1;
    }
    all
}

/// The constants in a rule's atoms and equations.
fn values(rule: &Rule) -> impl Iterator<Item = Value> {
    let body = literals(&rule.body).into_iter().flat_map(|literal| match *literal {
        Literal::Holds(ref atom) | Literal::Lacks(ref atom) => atom.terms.clone(),
        Literal::Equal(a, b) => vec![a, b],
        Literal::Compute { function: Function::Record, ref arguments, .. } => arguments.clone(),
        _ => Vec::new(),
    });
    body.chain(rule.head.terms.clone()).filter_map(|term| term.value())
}

/// Whether a rule may well make it from others, so that no text need have it.
fn is_computable(constant: &Constant) -> bool {
    kinds::kind(constant.into()) & (NUMBER | RECORD) != 0
        || matches!(constant, Constant::Boolean(_))
}

fn kind(constant: &Constant) -> Kinds {
    // Soufflé's `nil` is a record.
    let is_nil = matches!(constant, Constant::Name(name) if &**name == "nil");
    kinds::kind(constant.into()) | if is_nil { RECORD } else { 0 }
}

/// The program's other string or name that is spelt most like this one.
pub fn nearest_constant(program: &Program, typed: &Constant) -> Option<Value> {
    let others = program.constants.iter().take(SEARCHED).enumerate().filter(|it| it.1 != typed);
    let near = resembling(text(typed)?, others.filter_map(|(at, it)| Some((text(it)?, at))));
    // Of two that are spelt alike, the one of the same kind is nearer.
    let is_alike =
        |&&at: &&usize| text(&program.constants[at]) == text(&program.constants[near[0]]);
    let mut alike = near.iter().take_while(is_alike);
    Value::constant(
        *alike.find(|&&at| kind(&program.constants[at]) == kind(typed)).or(near.first())?,
    )
}

fn text(constant: &Constant) -> Option<&str> {
    if let Constant::String(text) | Constant::Name(text) = constant { Some(text) } else { None }
}
