//! Which stretches of a sentence are statements about the task.
//!
//! Of all the ways to cut a sentence, the best leaves the fewest of the task's words unread. Where
//! that leaves a choice, as in "Pip is wet and sleek, big things are slow", the writer is taken to
//! mean what is true.

use std::ops::Range;

use whycert_audit::has;

use super::discourse::{Listener, Standing};
use super::tokens::{Class, Token};
use super::{Grammar, NameId, Names, Sort, Statement, Term};

/// The most words of one statement among other words.
const LONGEST: usize = 60;
/// Words of talk about a proof. No invented fact or rule holds one.
const TALK: &str = "given known shown said met relevant irrelevant correct incorrect valid invalid \
    consistent subject necessary sufficient enough important useful helpful here present absent \
    key same one only next last first applicable fine clear certain possible condition conditions \
    rule rules fact facts premise premises statement statements attribute attributes property \
    properties trait traits characteristics answer question goal conclusion context step steps \
    entity individual what how yes unclear right wrong be being have has had their its his her";

pub(super) struct Found {
    pub span: Range<usize>,
    pub statement: Statement,
}

pub(super) struct Cutter<'c, 'n> {
    pub grammar: &'c mut Grammar<'n>,
    /// The names below this are the task's.
    pub known: NameId,
    /// The last word may be half of one.
    pub is_cut: bool,
}

impl Cutter<'_, '_> {
    /// The statements of a sentence, in order.
    pub fn cut(&mut self, tokens: &[Token], listener: &impl Listener) -> Vec<Found> {
        let topics = self.topics(tokens);
        // By position: the worth of the best reading of the rest, and its statement there.
        let mut best: Vec<(i32, Option<Found>)> = (0..=tokens.len()).map(|_| (0, None)).collect();
        for start in (0..tokens.len()).rev() {
            best[start].0 = best[start + 1].0;
            for end in ends(tokens, start) {
                let own = &tokens[start..end];
                let Some((statement, is_true)) = self.read(own, topics[start], listener) else {
                    continue;
                };
                let counts = |it: &&Token| {
                    it.is_known()
                        || it.is_finite()
                        || matches!(
                            it.class,
                            Class::If | Class::Every | Class::No | Class::Not | Class::Or
                        )
                };
                // Facts with subjects of their own may differ in whether they are asserted.
                let stands_alone = !statement.is_rule() && own[0].class != Class::It;
                let worth = 1000 * own.iter().filter(counts).count() as i32
                    - 10 * i32::from(!is_true)
                    + if stands_alone { 1 } else { -1 }
                    + best[end].0;
                if worth >= best[start].0 {
                    best[start] = (worth, Some(Found { span: start..end, statement }));
                }
            }
        }
        let (mut found, mut at) = (Vec::new(), 0);
        while at < tokens.len() {
            let next = best[at].1.take();
            at = next.as_ref().map_or(at + 1, |it| it.span.end);
            found.extend(next);
        }
        self.grammar.topic = topics[tokens.len()][0];
        found
    }

    /// By position: the last subject before it, and the last name.
    fn topics(&mut self, tokens: &[Token]) -> Vec<[Option<NameId>; 2]> {
        let mut topics = vec![[self.grammar.topic; 2]];
        for at in 0..tokens.len() {
            let mut topic = topics[at];
            if let Some((start, name)) = name_ending(tokens, at, self.grammar.names, self.known) {
                let mut before =
                    tokens[..start].iter().rev().skip_while(|it| it.class == Class::The);
                let is_object = before.next().is_some_and(Token::is_verb);
                topic = [if is_object { topic[0] } else { Some(name) }, Some(name)];
            }
            topics.push(topic);
        }
        topics
    }

    fn read(
        &mut self,
        tokens: &[Token],
        topics: [Option<NameId>; 2],
        listener: &impl Listener,
    ) -> Option<(Statement, bool)> {
        let mut reading = |topic| {
            self.grammar.topic = topic;
            let statement = self.grammar.read(tokens)?;
            is_meant(statement, tokens, self.known, self.is_cut)
                .then(|| (statement.clone(), listener.standing(statement) != Standing::Untrue))
        };
        let first = reading(topics[0])?;
        let may_differ = !first.1 && tokens[0].class == Class::It && topics[0] != topics[1];
        may_differ.then(|| reading(topics[1]).filter(|it| it.1)).flatten().or(Some(first))
    }
}

/// The entity of the task whose name ends with this word, and where that starts.
pub(super) fn name_ending(
    tokens: &[Token],
    last: usize,
    names: &mut Names,
    known: NameId,
) -> Option<(usize, NameId)> {
    let is_last = tokens[last].is_entity() && !tokens.get(last + 1).is_some_and(Token::is_entity);
    is_last.then_some(())?;
    let start = tokens[..last].iter().rposition(|it| !it.is_entity()).map_or(0, |at| at + 1);
    let name = names.id(Sort::Entity, tokens[start..=last].iter().map(|it| it.word));
    (name < known).then_some((start, name))
}

/// Where a statement that starts here may end. One with words that the task lacks must be a whole
/// clause, or any talk would hold some.
fn ends<'t>(tokens: &'t [Token], start: usize) -> impl Iterator<Item = usize> + 't {
    use Class::*;
    let class = |at: usize| tokens.get(at).map_or(Bar, |it| it.class);
    let (first, before) = (tokens[start], start.wrapping_sub(1));
    let is_inside_name = first.is_entity()
        && (class(before) == The || tokens.get(before).is_some_and(Token::is_entity));
    let may_start = matches!(
        first.class,
        The | Every
            | No
            | Article
            | If
            | It
            | They
            | Everything
            | Something
            | Someone
            | Content
            | Number
    ) && !is_inside_name
        && (class(start + 1) != Comma || first.is_attribute());
    let opens_clause =
        !matches!(class(before), Content | The | Article | Preposition | Other | Limit | Is | Are);
    let goes_on = move |&at: &usize| {
        let changes_subject = tokens[at].word == "but"
            && (matches!(class(at + 1), The | It)
                || tokens.get(at + 1).is_some_and(Token::is_entity));
        let is_denial = tokens[at].word == "true" && class(at + 1) == That;
        may_start && !changes_subject && (tokens[at].may_be_read() || is_denial)
    };
    let all = (start..tokens.len().min(start + LONGEST)).take_while(goes_on);
    let counted = all.scan(0, |unknown, at| {
        let it = tokens[at];
        let is_variable = it.is_capital && it.word.len() == 1;
        *unknown += usize::from(it.is_unknown() && !is_variable && it.word != "either");
        let is_talk =
            it.is_unknown() && (has(TALK, it.word) || it.word.ends_with("ed") && it.word.len() > 4);
        (*unknown <= 2 && !is_talk).then_some((at + 1, *unknown))
    });
    let may_end = move |&(end, unknown): &(usize, usize)| {
        let next = tokens.get(end);
        let closes_clause = !matches!(
            class(end),
            Content | The | Article | Preposition | Other | Limit | Is | Are | That
        );
        end > start + 2
            && matches!(class(end - 1), Content | Number | Thing | It | They | Something | Someone)
            && !next.is_some_and(|it| it.class == Thing || it.is_attribute())
            && (unknown == 0 || opens_clause && closes_clause)
    };
    counted.filter(may_end).map(|it| it.0)
}

/// Whether a statement is about the task, though it may invent a name.
fn is_meant(statement: &Statement, tokens: &[Token], known: NameId, is_cut: bool) -> bool {
    let is_known = |term| !matches!(term, Term::Entity(name) if name >= known);
    let is_ours = |term| matches!(term, Term::Entity(name) if name < known);
    let mut literals = statement.literals();
    if statement.has_only(known) || is_cut {
        statement.has_only(known)
    } else if statement.is_rule() {
        statement.head.iter().all(|it| it.predicate < known)
            || (statement.head.len() == 1
                && literals.any(|it| it.predicate < known || it.terms().into_iter().any(is_ours)))
    } else {
        let is_short = statement.head.len() == 1 && tokens[0].class != Class::It;
        let is_name = tokens[0].class == Class::The || tokens[1].class == Class::Is;
        literals.all(|it| match (it.predicate < known, is_known(it.subject)) {
            (true, true) => true,
            (true, false) => is_short && is_name,
            (false, true) => is_short && !it.is_negated && it.terms().into_iter().all(is_known),
            (false, false) => false,
        })
    }
}
