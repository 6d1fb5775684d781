//! One statement of controlled English.
//!
//! ```text
//! statement  = "if" list ["," | "then"] list | list "if" list | kind copula list | list
//! kind       = ["every" | "no" | "a"] adjectives noun | "everything that is" list
//! list       = item {("," | "and" | "or") item}
//! item       = ["it is not true that"] [subject] predicate | ["not"] complement
//! predicate  = copula ["not"] complement | ["does not"] verb object | "can" ["not"] verb
//! complement = ["a"] adjectives noun
//! ```

use super::names::Sort;
use super::statement::MAX_VARIABLES;
use super::tokens::{Class, Token};
use super::{Literal, NameId, Names, Statement, Term};

/// A sentence with more words and signs than this is not read.
pub(super) const MAX_TOKENS: usize = 200;

/// A word before one of these nouns makes a new noun: a real number need not be called real.
const COMPOUND_HEADS: [&str; 8] =
    ["number", "numbers", "plant", "plants", "lady", "ladies", "prime", "primes"];

/// Words that add nothing to a predicate.
const FILLERS: [&str; 4] = ["also", "indeed", "both", "either"];

type Tokens<'t, 'a> = &'t [Token<'a>];

/// Reads statements into one table of names.
pub(crate) struct Grammar<'n> {
    pub names: &'n mut Names,
    /// The last statement that was read.
    pub statement: Statement,
    /// Whom "it", "he" or "she" means outside a rule.
    pub topic: Option<NameId>,
    /// What stands for each variable of the statement.
    variables: Vec<Variable>,
    in_head: bool,
    in_rule: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Variable {
    Person,
    Thing,
    Letter(u8),
}

impl<'n> Grammar<'n> {
    pub fn new(names: &'n mut Names) -> Grammar<'n> {
        let (statement, variables) = Default::default();
        Grammar { names, statement, topic: None, variables, in_head: false, in_rule: false }
    }

    /// Reads all the tokens as one statement.
    pub fn read(&mut self, tokens: Tokens) -> Option<&Statement> {
        self.statement.clear();
        self.variables.clear();
        (self.in_head, self.in_rule) = (false, true);
        match tokens.first().filter(|_| tokens.len() <= MAX_TOKENS)?.class {
            Class::If => self.conditional(&tokens[1..])?,
            Class::Everything => self.everything(&tokens[1..])?,
            _ if tokens.iter().any(|it| it.class == Class::If) => {
                let at = tokens.iter().position(|it| it.class == Class::If)?;
                self.in_head = true;
                self.list(&tokens[..at], None)?;
                self.in_head = false;
                self.list(&tokens[at + 1..], None)?;
            }
            first => match tokens.iter().position(is_copula) {
                Some(at)
                    if matches!(first, Class::Every | Class::No | Class::Article)
                        || (tokens[at].class == Class::Are && first != Class::They) =>
                {
                    self.kind(&tokens[..at], &tokens[at..])?;
                }
                _ => {
                    (self.in_head, self.in_rule) = (true, false);
                    self.list(tokens, None)?;
                }
            },
        }
        self.statement.normalise();
        Some(&self.statement)
    }

    fn conditional(&mut self, tokens: Tokens) -> Option<()> {
        let then = tokens.iter().position(|it| it.class == Class::Then);
        let at = then.or_else(|| tokens.iter().rposition(|it| it.class == Class::Comma))?;
        // SimpleLogic leaves the subject out: "If shy and tall, then calm."
        let is_bare = |it: &Token| matches!(it.class, Class::And | Class::Comma | Class::Then);
        let has_no_subject =
            tokens.split(is_bare).all(|item| after(item, Class::Not).unwrap_or(item).len() <= 1);
        let subject = if has_no_subject { self.variable(Variable::Person) } else { None };
        self.list(&tokens[..at], subject)?;
        self.in_head = true;
        (tokens.get(at + 1)?.class != Class::And).then_some(())?;
        self.list(&tokens[at + 1..], subject)
    }

    fn everything(&mut self, tokens: Tokens) -> Option<()> {
        let subject = self.variable(Variable::Thing);
        let mut head = tokens;
        if let Some(condition) = after(tokens, Class::That) {
            let starts_head = |&at: &usize| {
                is_copula(&condition[at])
                    && !matches!(condition[at - 1].class, Class::And | Class::Or)
            };
            let at = (1..condition.len()).find(starts_head)?;
            self.list(&condition[..at], subject)?;
            head = &condition[at..];
        }
        self.conclusion(head, subject?)
    }

    /// What a rule about a kind says of it, and of no one else.
    fn conclusion(&mut self, tokens: Tokens, subject: Term) -> Option<()> {
        self.in_head = true;
        self.list(tokens, Some(subject))?;
        self.statement.head.iter().all(|it| it.subject == subject).then_some(())
    }

    /// "Big, red things are kind", "Each cat is a mammal", "No fish is furry".
    fn kind(&mut self, noun: Tokens, predicate: Tokens) -> Option<()> {
        let subject = self.variable(Variable::Thing)?;
        let quantifier = noun.first()?.class;
        let skip = matches!(quantifier, Class::Every | Class::No);
        self.complement(&noun[usize::from(skip)..], subject, false)?;
        self.conclusion(predicate, subject)?;
        if quantifier == Class::No {
            let [only] = &mut self.statement.head[..] else { return None };
            *only = only.opposite();
        }
        Some(())
    }

    fn list(&mut self, tokens: Tokens, mut subject: Option<Term>) -> Option<()> {
        let has = |class| tokens.iter().any(|it| it.class == class);
        let is_any = has(Class::Or);
        let mut items = 0;
        for item in tokens.split(|it| matches!(it.class, Class::And | Class::Or | Class::Comma)) {
            if !item.is_empty() {
                subject = Some(self.item(item, subject)?);
                items += 1;
            }
        }
        let Statement { body, head, is_any_body, is_any_head } = &mut self.statement;
        let (literals, flag) = if self.in_head { (head, is_any_head) } else { (body, is_any_body) };
        *flag = is_any;
        // With "and" or "not" beside it, the scope of "or" is a guess.
        let is_plain = || !has(Class::And) && !has(Class::Not) && literals.len() == items;
        let is_cut = matches!(tokens.last()?.class, Class::And | Class::Or);
        (items > 0 && !is_cut && (!is_any || is_plain())).then_some(())
    }

    /// Returns the subject, which the next item may leave out.
    fn item(&mut self, item: Tokens, last: Option<Term>) -> Option<Term> {
        if item[0].class == Class::So && item.iter().any(is_copula) {
            return None;
        }
        let denial = ["it", "is", "not", "true", "that"];
        let is_denied = item.len() > 5 && item.iter().map(|it| it.word).take(5).eq(denial);
        let item = if is_denied { &item[5..] } else { item };
        let Some(at) = item.iter().position(Token::is_finite) else {
            return self.bare_item(item, last, is_denied);
        };
        let subject = if at == 0 { last? } else { self.term(trim_fillers(&item[..at]))? };
        let rest = trim_fillers(&item[at + 1..]);
        let (rest, is_negated) =
            after(rest, Class::Not).map_or((rest, is_denied), |it| (it, !is_denied));
        match (item[at].class, rest) {
            (Class::Are, _) if at > 0 && item[0].class != Class::They => return None,
            (Class::Do, _) => {
                let (verb, object) = split_object(rest)?;
                self.relation(subject, verb, object, is_negated)?;
            }
            // RuleTaker writes the attribute "flying" as "can fly".
            (Class::Can, [Token { class: Class::Content, word, .. }]) => {
                self.attribute([&*format!("{word}ing")].into_iter(), subject, is_negated);
            }
            (Class::Can, _) => return None,
            _ => self.complement(trim_fillers(rest), subject, is_negated)?,
        }
        Some(subject)
    }

    /// An item with no "is": a relation, or one more complement of the last subject.
    fn bare_item(&mut self, item: Tokens, last: Option<Term>, is_denied: bool) -> Option<Term> {
        let is_complement = item.len() == 1
            || matches!(item[0].class, Class::Article | Class::Not)
            || (item.len() == 2 && item[1].class == Class::Content && !item[1].is_capital);
        if is_complement {
            let rest = after(item, Class::Not);
            self.complement(rest.unwrap_or(item), last?, rest.is_some() != is_denied)?;
            return last;
        }
        let (front, object) = split_object(item)?;
        let has_preposition = front.last()?.class == Class::Preposition;
        let (subject, verb) =
            front.split_at(front.len().checked_sub(1 + usize::from(has_preposition))?);
        let subject = trim_fillers(subject);
        let subject = if subject.is_empty() { last? } else { self.term(subject)? };
        self.relation(subject, verb, object, is_denied)?;
        Some(subject)
    }

    fn relation(
        &mut self,
        subject: Term,
        verb: Tokens,
        object: Tokens,
        is_negated: bool,
    ) -> Option<()> {
        let (first, rest) = verb.split_first()?;
        if first.class != Class::Content || rest.iter().any(|it| it.class != Class::Preposition) {
            return None;
        }
        let predicate = self.names.id(Sort::Verb, words(verb));
        let object = self.term(object)?;
        self.push(Literal { predicate, is_negated, subject, object });
        Some(())
    }

    /// Each adjective and the noun say something of the subject.
    fn complement(&mut self, tokens: Tokens, subject: Term, is_negated: bool) -> Option<()> {
        let mut rest = after(tokens, Class::Article).unwrap_or(tokens);
        let mut count = 0;
        while let Some(first) = rest.first() {
            let is_compound = rest.len() == 2 && COMPOUND_HEADS.contains(&rest[1].word);
            let (name, later) = rest.split_at(1 + usize::from(is_compound));
            let is_thing =
                self.names.animals_are_things && count > 0 && first.word.starts_with("animal");
            match if is_thing { Class::Thing } else { first.class } {
                Class::Content => self.attribute(words(name), subject, is_negated),
                Class::Comma | Class::And if !self.in_head && count > 0 => {}
                Class::Thing if later.is_empty() && (count > 0 || !self.in_head) => {
                    return Some(()).filter(|()| count <= 1 || !is_negated);
                }
                _ => return None,
            }
            (rest, count) = (later, count + 1);
        }
        // "Not a red cat" would be a disjunction.
        (count == 1 || (count > 1 && !is_negated)).then_some(())
    }

    fn attribute<'w>(
        &mut self,
        name: impl Iterator<Item = &'w str> + Clone,
        subject: Term,
        is_negated: bool,
    ) {
        let predicate = self.names.id(Sort::Attribute, name);
        self.push(Literal { predicate, is_negated, subject, object: Term::Absent });
    }

    fn term(&mut self, tokens: Tokens) -> Option<Term> {
        let (&[only], true) = (tokens, self.in_rule) else { return self.entity(tokens) };
        let (wanted, other) = match only.class {
            Class::Someone => return self.variable(Variable::Person),
            Class::Something => return self.variable(Variable::Thing),
            Class::Content if only.is_capital && only.word.len() == 1 => {
                return self.variable(Variable::Letter(only.word.as_bytes()[0]));
            }
            Class::They => (Variable::Person, Variable::Thing),
            Class::It => (Variable::Thing, Variable::Person),
            _ => return self.entity(tokens),
        };
        let position = |variable| self.variables.iter().position(|&it| it == variable);
        match position(wanted).or_else(|| position(other)) {
            Some(number) => Some(Term::Variable(number as u8)),
            None => Some(self.statement.literals().next()?.subject),
        }
    }

    fn entity(&mut self, tokens: Tokens) -> Option<Term> {
        if let [Token { class: Class::It | Class::They, .. }] = tokens {
            let earlier = self.statement.head.last().map(|it| it.subject);
            return earlier.or(self.topic.map(Term::Entity));
        }
        let name = after(tokens, Class::The).unwrap_or(tokens);
        let is_name = !name.is_empty()
            && name.iter().all(|it| matches!(it.class, Class::Content | Class::Number));
        is_name.then(|| Term::Entity(self.names.id(Sort::Entity, words(name))))
    }

    fn variable(&mut self, variable: Variable) -> Option<Term> {
        let number = self.variables.iter().position(|&it| it == variable).unwrap_or_else(|| {
            self.variables.push(variable);
            self.variables.len() - 1
        });
        (number < MAX_VARIABLES).then_some(Term::Variable(number as u8))
    }

    fn push(&mut self, literal: Literal) {
        if self.in_head { &mut self.statement.head } else { &mut self.statement.body }
            .push(literal);
    }
}

fn is_copula(token: &Token) -> bool {
    matches!(token.class, Class::Is | Class::Are)
}

fn after<'t, 'a>(tokens: Tokens<'t, 'a>, class: Class) -> Option<Tokens<'t, 'a>> {
    tokens.split_first().filter(|it| it.0.class == class).map(|it| it.1)
}

fn words<'t, 'a>(tokens: Tokens<'t, 'a>) -> impl Iterator<Item = &'a str> + Clone + 't {
    tokens.iter().map(|it| it.word)
}

fn trim_fillers<'t, 'a>(tokens: Tokens<'t, 'a>) -> Tokens<'t, 'a> {
    let is_filler = |it: &Token| it.class == Class::So || FILLERS.contains(&it.word);
    match tokens {
        [first, _, ..] if is_filler(first) => &tokens[1..],
        [rest @ .., last] if is_filler(last) => rest,
        _ => tokens,
    }
}

/// The object starts at the last "the", or is the last word.
fn split_object<'t, 'a>(tokens: Tokens<'t, 'a>) -> Option<(Tokens<'t, 'a>, Tokens<'t, 'a>)> {
    let the = tokens.iter().rposition(|it| it.class == Class::The).filter(|&at| at > 0);
    Some(tokens.split_at(the.or(tokens.len().checked_sub(1))?))
}
