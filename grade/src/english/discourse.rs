//! The statements in a chain of thought, found among its numbering, connectives and chatter.

use std::ops::Range;

use super::grammar::MAX_TOKENS;
use super::tokens::{Class, Token};
use super::{End, Grammar, NameId, Names, Sentences, Statement, Term};

/// Words that may open a sentence and say nothing.
const OPENERS: [&str; 13] = [
    "first",
    "second",
    "third",
    "next",
    "now",
    "finally",
    "also",
    "however",
    "furthermore",
    "moreover",
    "additionally",
    "step",
    "given",
];
/// Words that may open a phrase that ends at a comma: "According to the context, ...".
const PHRASE_OPENERS: [&str; 7] =
    ["according", "based", "using", "applying", "combining", "following", "looking"];
/// After one of these and "that" comes a statement which the writer holds true.
const TELLING: [&str; 20] = [
    "know",
    "given",
    "told",
    "see",
    "states",
    "stated",
    "says",
    "have",
    "note",
    "established",
    "conclude",
    "follows",
    "means",
    "implies",
    "infer",
    "deduce",
    "shows",
    "proves",
    "get",
    "us",
];
/// What follows a colon after one of these is not asserted.
const ASKING: [&str; 9] =
    ["question", "query", "statement", "goal", "prove", "hypothesis", "claim", "check", "false"];

/// How a statement stands in its sentence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Role {
    /// The whole sentence.
    pub span: Range<usize>,
    /// It follows "so" or comes with a reason.
    pub is_conclusion: bool,
    /// It is given as a reason, so it may repeat what was said.
    pub is_reason: bool,
}

/// Calls `state` on each statement, reasons before what they are for. Returns the places of the
/// sentences that could not be read, wholly or in part.
///
/// A statement that uses none of the names so far is chatter.
pub(crate) fn read(
    text: &str,
    names: &mut Names,
    mut state: impl FnMut(&Statement, Role),
) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let mut sentences = Sentences::new(text, &lower);
    let mut reader = Reader { known: names.count(), grammar: Grammar::new(names), is_cut: false };
    let mut unread = Vec::new();
    while let Some(end) = sentences.advance() {
        reader.is_cut = end == End::Cut;
        let role = Role { span: sentences.span.clone(), ..Role::default() };
        let tokens = &sentences.tokens;
        let is_read = end != End::Question
            && tokens.len() <= MAX_TOKENS
            && reader.sentence(tokens, role, &mut state).is_some();
        if !is_read {
            unread.push(sentences.span.clone());
        }
    }
    unread
}

struct Reader<'n> {
    grammar: Grammar<'n>,
    /// The names below this are the task's.
    known: NameId,
    is_cut: bool,
}

impl Reader<'_> {
    fn sentence(
        &mut self,
        mut tokens: &[Token],
        mut role: Role,
        state: &mut impl FnMut(&Statement, Role),
    ) -> Option<()> {
        tokens = open(tokens, &mut role)?;
        // In "A because B" the reason comes second. One that cannot be read, such as "(given)" or
        // "by rule 3", takes nothing from A.
        let is_reason = |it: &Token| {
            matches!(it.class, Class::Because | Class::Open) || matches!(it.word, "by" | "from")
        };
        if let Some(at) = tokens.iter().position(is_reason) {
            if let Some(statement) = self.statement(tokens) {
                state(statement, role);
                return Some(());
            }
            let is_last = !tokens[at..].iter().any(|it| it.class == Class::So);
            if is_last && self.statement(trim_commas(&tokens[..at])).is_some() {
                let reason =
                    Role { is_reason: true, span: role.span.clone(), is_conclusion: false };
                role.is_conclusion |= self.statements(&tokens[at + 1..], reason, state).is_some();
                tokens = &tokens[..at];
            }
        }
        self.statements(tokens, role, state)
    }

    /// Takes the longest statement that ends at a connective, and goes on after it.
    fn statements(
        &mut self,
        tokens: &[Token],
        mut role: Role,
        state: &mut impl FnMut(&Statement, Role),
    ) -> Option<()> {
        let mut rest = trim_commas(tokens);
        loop {
            rest = open(rest, &mut role)?;
            if rest.is_empty() {
                return Some(());
            }
            let ends = |&at: &usize| {
                rest.get(at).is_none_or(|it| {
                    matches!(
                        it.class,
                        Class::Comma | Class::And | Class::So | Class::Then | Class::Open
                    )
                })
            };
            let end = (1..=rest.len())
                .rev()
                .filter(ends)
                .find(|&at| self.statement(&rest[..at]).is_some())?;
            let statement = &self.grammar.statement;
            state(statement, role.clone());
            if let (Term::Entity(topic), false) = (statement.head[0].subject, statement.is_rule()) {
                self.grammar.topic = Some(topic);
            }
            rest = &rest[end..];
            if rest.first().is_some_and(|it| it.class == Class::Open) {
                let close = rest.iter().position(|it| it.class == Class::Comma);
                rest = &rest[close.unwrap_or(rest.len())..];
            }
        }
    }

    fn statement(&mut self, tokens: &[Token]) -> Option<&Statement> {
        let (known, is_cut) = (self.known, self.is_cut);
        let statement = self.grammar.read(tokens)?;
        let is_known = |term| !matches!(term, Term::Entity(name) if name >= known);
        let is_ours = |term| matches!(term, Term::Entity(name) if name < known);
        let mut literals = statement.literals();
        let is_meant = if is_cut {
            // The last word may be half of one.
            literals.all(|it| it.predicate < known && it.terms().into_iter().all(is_known))
        } else if statement.is_rule() {
            statement.head.iter().all(|it| it.predicate < known)
                || (statement.head.len() == 1
                    && literals
                        .any(|it| it.predicate < known || it.terms().into_iter().any(is_ours)))
        } else {
            let is_short = statement.head.len() == 1 && tokens[0].class != Class::It;
            let is_name = tokens[0].class == Class::The || matches!(tokens[1].class, Class::Is);
            literals.all(|it| match (it.predicate < known, is_known(it.subject)) {
                (true, true) => true,
                (true, false) => is_short && is_name,
                (false, true) => is_short && it.terms().into_iter().all(is_known),
                (false, false) => false,
            })
        };
        is_meant.then_some(statement)
    }
}

/// Drops what stands before a statement. Nothing is left of a sentence that asserts nothing.
fn open<'t, 'a>(mut tokens: &'t [Token<'a>], role: &mut Role) -> Option<&'t [Token<'a>]> {
    if let Some(at) = tokens.iter().position(|it| it.class == Class::Colon) {
        if tokens[..at].iter().any(|it| ASKING.contains(&it.word) || it.class == Class::If) {
            return None;
        }
        if !tokens[..at].iter().any(|it| matches!(it.class, Class::Is | Class::Are)) {
            tokens = &tokens[at + 1..];
        }
    }
    while let Some(first) = tokens.first() {
        let skip = match first.class {
            Class::So | Class::Then => {
                (role.is_conclusion, role.is_reason) = (true, false);
                1
            }
            Class::Because => {
                role.is_reason = true;
                1
            }
            Class::Content | Class::Number
                if tokens.get(1).is_some_and(|it| matches!(it.class, Class::Is | Class::Are)) =>
            {
                break;
            }
            Class::And | Class::Comma | Class::Number | Class::Open => 1,
            Class::Every | Class::If => break,
            _ => match preamble(tokens) {
                Some(length) => length,
                None => break,
            },
        };
        tokens = &tokens[skip..];
    }
    Some(tokens)
}

/// The length of "we know that", "from the context," or "next".
fn preamble(tokens: &[Token]) -> Option<usize> {
    let is_doubt = |it: &Token| {
        matches!(it.class, Class::Not | Class::No | Class::If)
            || matches!(it.word, "whether" | "need")
    };
    let plain = &tokens[..tokens.iter().position(is_doubt).unwrap_or(tokens.len())];
    let first = plain.first()?;
    let comma = plain.iter().position(|it| it.class == Class::Comma);
    if first.class == Class::Preposition || PHRASE_OPENERS.contains(&first.word) {
        return Some(comma? + 1);
    }
    let is_about_writer = first.class != Class::Content || first.word == "given";
    let phrase = &plain[..comma.unwrap_or(plain.len()).min(6)];
    let told = phrase.iter().enumerate().position(|(at, it)| {
        let has_that = tokens.get(at + 1).is_some_and(|it| it.class == Class::That);
        let is_personal = matches!(first.class, Class::Other | Class::That);
        is_about_writer && (has_that || is_personal) && TELLING.contains(&it.word)
    });
    match told {
        Some(at) => Some(at + 1 + usize::from(tokens.get(at + 1)?.class == Class::That)),
        None => OPENERS.contains(&first.word).then_some(1),
    }
}

fn trim_commas<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    &tokens[..tokens.iter().rposition(|it| it.class != Class::Comma).map_or(0, |at| at + 1)]
}
