//! A theory of sentences as Horn clauses, and the program that the kernel is given for it.
//!
//! The program has one relation, `says(predicate, subject, object)`, over the numbers of names, so
//! that a tiny theory costs the kernel no tables. Each sentence is one axiom.

use std::ops::Range;

use whycert_certs::datalog::{self, Atom, Program, Relation, RelationId, Rows, Value};
use whycert_certs::{AxiomId, Text};

use crate::english::{Grammar, Literal, NameId, Names, Sentences, Statement, Term, triples};
use crate::ungraded::Result;
use crate::{Language, Outcome, Task, World};

/// The most Horn clauses of one theory.
const MAX_CLAUSES: usize = 10_000;

pub(super) const SAYS: RelationId = RelationId(0);
/// Every entity. It binds the variables that no positive condition does.
const ENTITY: RelationId = RelationId(1);

/// The columns of `says`. An odd predicate is the negation of the even one before it.
pub(super) type Row = [u32; 3];

pub(super) struct Rules {
    pub world: World,
    pub clauses: Vec<Clause>,
    conditions: Vec<Literal>,
    pub sentences: Vec<Sentence>,
    /// Those of the theory and the goal, ascending.
    pub entities: Vec<NameId>,
    /// No literals if the task has no goal.
    pub goal: Statement,
    /// The other choice, if the task asks which of two facts follows.
    pub opposite: Option<Literal>,
    /// Some sentence concludes one thing or another. It has no Horn clause, and is left out.
    pub has_cases: bool,
}

pub(super) struct Clause {
    pub axiom: AxiomId,
    pub head: Literal,
    body: Range<u32>,
    pub variables: u8,
}

pub(super) struct Sentence {
    /// Its own position, or that of the first sentence that says the same.
    pub axiom: AxiomId,
    pub clauses: Range<usize>,
    pub is_rule: bool,
}

impl Rules {
    pub fn read(task: &Task, names: &mut Names) -> Result<Rules> {
        let mut rules = Rules {
            world: task.world,
            clauses: Vec::with_capacity(32),
            conditions: Vec::with_capacity(32),
            sentences: Vec::with_capacity(32),
            entities: Vec::new(),
            goal: Statement::default(),
            opposite: None,
            has_cases: false,
        };
        // PARARULE-Plus speaks of "kind animals", and never says that anything is one.
        let says = |words: &str| task.theory.contains(words);
        names.animals_are_things =
            says(" animals are") && !says("an animal") && !says("are animals");
        each_statement(&task.theory, task.language, names, |statement| rules.add(statement))?;
        each_statement(task.opposite.as_deref().unwrap_or_default(), task.language, names, |it| {
            let (&[only], false, None) = (&it.head[..], it.is_rule(), rules.opposite) else {
                return Err("an opposite is a single fact");
            };
            note_entities(&mut rules.entities, only);
            rules.opposite = Some(only);
            Ok(())
        })?;
        each_statement(&task.goal, task.language, names, |statement| {
            if statement.is_rule() || !rules.goal.head.is_empty() {
                return Err("a goal is one statement about someone in particular");
            }
            statement.head.iter().for_each(|&it| note_entities(&mut rules.entities, it));
            rules.goal = statement.clone();
            Ok(())
        })?;
        rules.entities.sort_unstable();
        Ok(rules)
    }

    fn add(&mut self, statement: &Statement) -> Result<(), &'static str> {
        if self.clauses.len() >= MAX_CLAUSES {
            return Err("a theory in English has at most 10,000 facts and rules");
        }
        let (axiom, start) = (AxiomId::from_index(self.sentences.len()), self.clauses.len());
        let is_rule = statement.is_rule();
        statement.literals().for_each(|&it| note_entities(&mut self.entities, it));
        if statement.is_any_head {
            self.has_cases = true;
            return Ok(());
        }
        if let Some(first) = self.sentence_of(statement) {
            let (axiom, clauses) = (first.axiom, first.clauses.clone());
            self.sentences.push(Sentence { axiom, clauses, is_rule });
            return Ok(());
        }
        for (head, body) in statement.clauses() {
            let first = self.conditions.len() as u32;
            self.conditions.extend(body);
            let variables = variables(body.iter().chain([&head]));
            let body = first..self.conditions.len() as u32;
            self.clauses.push(Clause { axiom, head, body, variables });
        }
        self.sentences.push(Sentence { axiom, clauses: start..self.clauses.len(), is_rule });
        Ok(())
    }

    /// The first sentence that says just this.
    pub fn sentence_of(&self, statement: &Statement) -> Option<&Sentence> {
        let firsts = self.clauses.iter().filter(|it| it.head == statement.head[0]);
        firsts.map(|it| &self.sentences[it.axiom]).find(|sentence| {
            let own = self.clauses[sentence.clauses.clone()].iter();
            own.map(|it| (it.head, self.body(it))).eq(statement.clauses())
        })
    }

    pub fn body(&self, clause: &Clause) -> &[Literal] {
        &self.conditions[clause.body.start as usize..clause.body.end as usize]
    }

    /// Whether a clause is a stated fact.
    pub fn is_fact(&self, clause: &Clause) -> bool {
        clause.variables == 0 && clause.body.is_empty()
    }

    /// Whether a condition asks that a fact cannot be derived.
    pub fn is_failure(&self, condition: Literal) -> bool {
        condition.is_negated && self.world == World::Closed
    }

    pub fn has_failures(&self) -> bool {
        self.conditions.iter().any(|&it| self.is_failure(it))
    }

    /// The variables of a clause that range over every entity.
    pub fn unbound(&self, clause: &Clause) -> impl Iterator<Item = u8> {
        let positive = self.body(clause).iter().filter(|&&it| !self.is_failure(it));
        let is_bound = move |term| positive.clone().any(|it| it.terms().contains(&term));
        (0..clause.variables).filter(move |&it| !is_bound(Term::Variable(it)))
    }

    /// The axiom that says that the entity at this position is one.
    pub fn entity_axiom(&self, position: usize) -> AxiomId {
        AxiomId::from_index(self.sentences.len() + position)
    }

    /// A rule for each clause, in order.
    pub fn program(&self) -> Program {
        let mut needs_entities = false;
        let rule = |clause: &Clause| {
            let conditions = self.body(clause).iter();
            let mut body = Vec::with_capacity(conditions.len());
            let positive = conditions.clone().filter(|&&it| !self.is_failure(it));
            body.extend(positive.map(|&it| datalog::Literal::Holds(atom(it))));
            for variable in self.unbound(clause) {
                let terms = vec![datalog::Term::Variable(variable.into())];
                body.push(datalog::Literal::Holds(Atom { relation: ENTITY, terms }));
                needs_entities = true;
            }
            let failures = conditions.filter(|&&it| self.is_failure(it));
            body.extend(failures.map(|it| datalog::Literal::Lacks(atom(it.opposite()))));
            let (head, variables) = (atom(clause.head), clause.variables.into());
            datalog::Rule { clause: clause.axiom, head, body, variables, locals: 0 }
        };
        let rules = self.clauses.iter().map(rule).collect();
        let mut relations =
            vec![Relation { name: "says".into(), arity: 3, given: Rows::default() }];
        if needs_entities {
            let cells = self.entities.iter().map(|&it| value(it)).collect();
            let given = Rows { count: self.entities.len() as u32, cells };
            relations.push(Relation { name: "entity".into(), arity: 1, given });
        }
        Program { relations, clauses: self.sentences.len() as u32, rules, ..Program::default() }
    }
}

/// Reads every statement of a text. One that cannot be read, or is refused, spoils the task.
pub(super) fn each_statement(
    text: &str,
    language: Language,
    names: &mut Names,
    mut take: impl FnMut(&Statement) -> Result<(), &'static str>,
) -> Result<()> {
    let refuse = |text: &str, why| Outcome::BadTask.because(format_args!("`{text:.200}`: {why}"));
    let lower = text.to_ascii_lowercase();
    if language == Language::Triples {
        let mut statement = Statement::default();
        return lower.lines().filter(|it| !it.trim().is_empty()).try_for_each(|line| {
            let read = triples::read(line, names, &mut statement);
            let read = read.ok_or("this is not a fact or a rule of triples");
            read.and_then(|()| take(&statement)).map_err(|why| refuse(line, why))
        });
    }
    let (mut sentences, mut grammar) = (Sentences::new(text, &lower), Grammar::new(names));
    while sentences.advance().is_some() {
        sentences.drop_quotes();
        let read = grammar.read(&sentences.tokens).ok_or("this is not in the controlled English");
        read.and_then(&mut take).map_err(|why| refuse(&text[sentences.span.clone()], why))?;
    }
    Ok(())
}

/// The number of variables that a binding for these must have.
pub(super) fn variables<'a>(literals: impl Iterator<Item = &'a Literal>) -> u8 {
    let count = |term| if let Term::Variable(number) = term { number + 1 } else { 0 };
    literals.flat_map(|it| it.terms()).map(count).max().unwrap_or(0)
}

fn note_entities(entities: &mut Vec<NameId>, literal: Literal) {
    for term in literal.terms() {
        if let Term::Entity(name) = term
            && !entities.contains(&name)
        {
            entities.push(name);
        }
    }
}

/// The row of a literal, given the entity of each variable. An attribute's object is 0.
pub(super) fn row(literal: Literal, binding: &[NameId]) -> Row {
    let cell = |term| match term {
        Term::Entity(name) => name,
        Term::Variable(number) => binding[usize::from(number)],
        Term::Absent => 0,
    };
    [signed(literal), cell(literal.subject), cell(literal.object)]
}

fn signed(literal: Literal) -> u32 {
    literal.predicate * 2 + u32::from(literal.is_negated)
}

/// The reverse of [`row`].
pub(super) fn literal(row: Row, names: &Names) -> Literal {
    let predicate = row[0] / 2;
    let object = if names.is_verb(predicate) { Term::Entity(row[2]) } else { Term::Absent };
    Literal { predicate, is_negated: is_negated(row), subject: Term::Entity(row[1]), object }
}

pub(super) fn opposite([predicate, subject, object]: Row) -> Row {
    [predicate ^ 1, subject, object]
}

pub(super) fn is_negated(row: Row) -> bool {
    row[0] % 2 == 1
}

/// A small integer is held as its double.
pub(super) fn value(cell: u32) -> Value {
    Value(cell * 2)
}

/// The facts that a model lists, with their truths.
pub(super) fn listed(model: &datalog::Model) -> impl Iterator<Item = (Row, i32)> {
    let facts = &model.relations[SAYS];
    let rows = facts.rows.cells.as_chunks::<3>().0.iter().map(|row| row.map(|it| it.0 / 2));
    rows.zip(facts.truths.iter().copied().chain(std::iter::repeat(datalog::TRUE)))
}

fn atom(literal: Literal) -> Atom {
    let term = |term| match term {
        Term::Variable(number) => datalog::Term::Variable(number.into()),
        Term::Entity(name) => datalog::Term::Value(value(name)),
        Term::Absent => datalog::Term::Value(value(0)),
    };
    let predicate = datalog::Term::Value(value(signed(literal)));
    Atom { relation: SAYS, terms: vec![predicate, term(literal.subject), term(literal.object)] }
}

/// Its text is empty, since the certificate is never written out.
pub(super) fn goal(row: Row) -> datalog::Goal {
    let terms = row.map(|it| datalog::Term::Value(value(it))).into();
    datalog::Goal { text: Text::default(), atom: Atom { relation: SAYS, terms } }
}
