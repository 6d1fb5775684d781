//! Programs without punctuation.
//!
//! Clauses end with `.`, and atoms are words: `path X Z :- edge X Y, path Y Z.` A term is a
//! variable `X`, an integer, a string `'abc`, a name `abc`, or `_`. The other literals are
//! `not p X`, `= X Y`, a test such as `Less X Y`, a function with its result last such as
//! `Add X 1 Y`, and an aggregate `Sum value result / inputs / distinct { literal & literal }`,
//! whose own variables are written `$X`.

use whycert_certs::datalog::{
    self, Aggregate, Arithmetic, Atom, Constant, Demand, Facts, Fold, Function, Goal, Literal,
    Model, Relation, RelationId, Rows, Rule, TRUE, Term, Test, Value,
};
use whycert_certs::{AxiomId, Claim, Evidence, Questions, Theory};

use super::{Case, Verdict, intern};

#[derive(Clone, Default)]
pub struct Program {
    pub program: datalog::Program,
    pub goals: Vec<Goal>,
    pub evidence: datalog::Evidence,
    variables: Vec<String>,
}

pub fn rows(mut rows: Vec<Vec<Value>>) -> Rows {
    rows.sort();
    Rows { count: rows.len() as u32, cells: rows.concat() }
}

impl Program {
    pub fn new(text: &str) -> Program {
        let mut this = Program::default();
        let (rules, facts): (Vec<_>, Vec<_>) =
            text.trim().split_terminator('.').partition(|it| it.contains(":-"));
        rules.iter().for_each(|rule| this.add_rule(rule));
        let facts: Vec<_> = facts.iter().map(|fact| this.fact(fact)).collect();
        for (id, relation) in RelationId::all().zip(&mut this.program.relations) {
            relation.given =
                rows(facts.iter().filter(|it| it.0 == id).map(|it| it.1.clone()).collect());
        }
        this
    }

    pub fn wrapping(mut self) -> Program {
        self.program.arithmetic = Arithmetic::Wrapping32;
        self
    }

    pub fn checked_32(mut self) -> Program {
        self.program.arithmetic = Arithmetic::Checked32;
        self
    }

    pub fn asking(mut self, text: &str) -> Program {
        self.variables.clear();
        let atom = self.atom(text);
        self.goals.push(Goal { text: text.into(), atom });
        self
    }

    /// Adds a model that covers everything, in stratum 0 with each body in its own order. Facts
    /// are separated by `,`: `p 1 @2` is true in wave 2, and `p 1 @2 0` has truth 0.
    pub fn with_model(mut self, text: &str) -> Program {
        let mut listed = Vec::new();
        for entry in text.split_terminator(',') {
            let (fact, marks) = entry.split_once('@').expect("a wave");
            let mut marks = marks.split_whitespace().map(|it| it.parse::<i32>().unwrap());
            listed.push((self.fact(fact), marks.next().unwrap() as u32, marks.next()));
        }
        listed.sort();
        let mut model = Model::default();
        for relation in RelationId::below(self.program.relations.len()) {
            let own: Vec<_> = listed.iter().filter(|it| it.0.0 == relation).collect();
            let graded = own.iter().any(|it| it.2.is_some());
            model.relations.push(Facts {
                stratum: 0,
                rows: rows(own.iter().map(|it| it.0.1.clone()).collect()),
                waves: own.iter().map(|it| it.1).collect(),
                truths: own.iter().filter(|_| graded).map(|it| it.2.unwrap_or(TRUE)).collect(),
            });
            model.demands.push(self.demand(relation, vec![], vec![vec![]]));
        }
        model.demands.retain(|demand| !demand.plans.is_empty());
        self.evidence.model = Some(model);
        self
    }

    /// Puts the named relations in strata 1, 2 and so on.
    pub fn with_strata(mut self, names: &str) -> Program {
        for (stratum, name) in (1..).zip(names.split_whitespace()) {
            let relation = self.relation(name).index();
            self.model().relations[relation].stratum = stratum;
        }
        self
    }

    pub fn demand(&self, relation: RelationId, columns: Vec<u32>, keys: Vec<Vec<Value>>) -> Demand {
        let rules = self.program.rules.iter().filter(|rule| rule.head.relation == relation);
        let plans = rules.map(|rule| 0..rule.body.len() as u32).collect();
        Demand { relation, columns, keys: rows(keys), plans }
    }

    pub fn model(&mut self) -> &mut Model {
        self.evidence.model.as_mut().expect("a model")
    }

    pub fn relation(&self, name: &str) -> RelationId {
        let position = self.program.relations.iter().position(|it| *it.name == *name);
        RelationId::from_index(position.expect("a relation"))
    }

    pub fn value(&mut self, word: &str) -> Value {
        let constant = match (word.parse(), word.strip_prefix('\'')) {
            (Ok(number), _) if Value::small(number).is_some() => {
                return Value::small(number).unwrap();
            }
            (Ok(number), _) => Constant::Number(number),
            (_, Some(text)) => Constant::String(text.into()),
            _ => Constant::Name(word.into()),
        };
        Value::constant(intern(&mut self.program.constants, constant) as usize).unwrap()
    }

    pub fn values(&mut self, words: &str) -> Vec<Value> {
        words.split_whitespace().map(|word| self.value(word)).collect()
    }

    pub fn fact(&mut self, text: &str) -> (RelationId, Vec<Value>) {
        let values = text.trim().split_once(' ').map_or("", |it| it.1);
        (self.atom(text).relation, self.values(values))
    }

    fn term(&mut self, word: &str) -> Term {
        match word.as_bytes()[0] {
            b'_' => Term::Any,
            b'A'..=b'Z' | b'$' => Term::Variable(intern(&mut self.variables, word.into())),
            _ => Term::Value(self.value(word)),
        }
    }

    fn terms(&mut self, words: &str) -> Vec<Term> {
        words.split_whitespace().map(|word| self.term(word)).collect()
    }

    fn atom(&mut self, text: &str) -> Atom {
        let (name, terms) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        let terms = self.terms(terms);
        if !self.program.relations.iter().any(|it| *it.name == *name) {
            let arity = terms.len() as u32;
            self.program.relations.push(Relation {
                name: name.into(),
                arity,
                given: Rows::default(),
            });
        }
        Atom { relation: self.relation(name), terms }
    }

    fn literal(&mut self, text: &str) -> Literal {
        let (word, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        if word == "not" {
            return Literal::Lacks(self.atom(rest));
        } else if let Some((header, body)) = rest.split_once(" {") {
            return self.aggregate(word, header, body.strip_suffix('}').unwrap());
        } else if word.starts_with(char::is_lowercase) {
            return Literal::Holds(self.atom(text));
        }
        let mut terms = self.terms(rest);
        if word == "=" {
            Literal::Equal(terms[0], terms[1])
        } else if let Some(test) = named(word, &TESTS) {
            Literal::Test(test, terms[0], terms[1])
        } else {
            let result = terms.pop().unwrap();
            Literal::Compute {
                function: named(word, &FUNCTIONS).unwrap(),
                arguments: terms,
                result,
            }
        }
    }

    fn aggregate(&mut self, fold: &str, header: &str, body: &str) -> Literal {
        let header: Vec<_> = header.split('/').map(|it| self.terms(it)).collect();
        let variable =
            |term: &Term| if let Term::Variable(it) = *term { it } else { unreachable!() };
        let literals = if body.contains('{') { vec![body] } else { body.split('&').collect() };
        Literal::Aggregate(Aggregate {
            fold: named(fold, &[Fold::Sum, Fold::Min, Fold::Max]).unwrap(),
            value: header[0][0],
            result: header[0][1],
            inputs: header[1].iter().map(variable).collect(),
            distinct: header[2].iter().map(variable).collect(),
            body: literals.iter().map(|it| self.literal(it)).collect(),
        })
    }

    fn add_rule(&mut self, text: &str) {
        // A rule's own variables are numbered first, in the order in which they appear.
        self.variables.clear();
        let words = text.split([' ', ',', '\n']).filter(|it| it.len() == 1);
        words.filter(|it| it.starts_with(char::is_uppercase)).for_each(|it| _ = self.term(it));
        let variables = self.variables.len() as u32;
        let (head, body) = text.split_once(":-").unwrap();
        let head = self.atom(head);
        let body = body.split_terminator(',').map(|it| self.literal(it)).collect();
        let locals = self.variables.len() as u32 - variables;
        self.program.rules.push(Rule {
            clause: AxiomId(self.program.clauses),
            head,
            body,
            variables,
            locals,
        });
        self.program.clauses += 1;
    }

    pub fn case(&self, claims: Vec<Claim>) -> Case {
        Case::new(
            Theory::Datalog(self.program.clone()),
            Questions::Datalog(datalog::Questions { constants: vec![], goals: self.goals.clone() }),
            Evidence::Datalog(self.evidence.clone()),
            claims,
        )
    }

    pub fn check(&self, claim: Claim) -> Verdict {
        self.case(vec![claim]).check()
    }

    pub fn check_model(&self) -> Verdict {
        self.check(Claim::LeastModel)
    }
}

fn named<T: Copy + std::fmt::Debug>(name: &str, all: &[T]) -> Option<T> {
    all.iter().copied().find(|it| format!("{it:?}") == name)
}

const TESTS: [Test; 7] = {
    use Test::*;
    [NotEqual, Less, LessOrEqual, Contains, NotContains, Matches, NotMatches]
};

const FUNCTIONS: [Function; 24] = {
    use Function::*;
    [
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        Power,
        BitAnd,
        BitOr,
        BitXor,
        ShiftLeft,
        ShiftRight,
        ShiftRightUnsigned,
        And,
        Or,
        Xor,
        Min,
        Max,
        Concat,
        Length,
        Substring,
        ToString,
        ToNumber,
        Record,
        Range,
    ]
};
