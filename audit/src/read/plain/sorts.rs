//! Whether a fact is called a rule, or a rule a fact.

use whycert_certs::{AxiomId, Theory};
use whycert_syntax::Document;

use super::text::Line;
use super::vocabulary::{FORWARD, has, is_sign};
use super::{Mention, Said};

/// What may stand beside the noun of a title.
const IN_TITLES: &str = "the our a one these this following here are is known relevant given base \
    initial new used needed to remove delete drop minimal set of justification repair";

/// What a clause of a program is. An ontology's axioms go by either word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// It has no body.
    Fact,
    /// It has one.
    Rule,
}

impl Sort {
    /// None in an ontology.
    pub fn of(document: &Document, axiom: AxiomId) -> Option<Sort> {
        let Theory::Datalog(program) = document.theory() else { return None };
        let is_rule = program.is_clause(axiom) && document.axiom_text(axiom).contains(":-");
        Some(if is_rule { Sort::Rule } else { Sort::Fact })
    }

    /// The sort that a noun in lower case names.
    pub fn named(word: &str) -> Option<Sort> {
        match word {
            "fact" | "facts" => Some(Sort::Fact),
            "rule" | "rules" => Some(Sort::Rule),
            _ => None,
        }
    }

    /// The sort that a title such as "Given facts:" announces, if it says no more.
    pub fn titled(text: &str) -> Option<Sort> {
        let text = text.to_lowercase();
        let words = text.split(|it: char| !it.is_alphanumeric());
        let mut nouns = words.filter(|it| !it.is_empty() && !has(IN_TITLES, it));
        Sort::named(nouns.next()?).filter(|_| nouns.next().is_none())
    }
}

/// The first fact or rule of a line that is called the other, by the words beside it or by the
/// `title` that it stands under.
pub(super) fn miscalled(
    document: &Document,
    line: &Line,
    all: &[Mention],
    mut title: Option<Sort>,
) -> Option<String> {
    let words = |range| {
        Vec::from_iter(line.tokens(range).into_iter().map(|it| line.mask[it].to_lowercase()))
    };
    let mut floor = 0;
    for (at, Mention { span, said }) in all.iter().enumerate() {
        let ceiling = all.get(at + 1).map_or(line.mask.len(), |it| it.span.start).max(span.end);
        let (lead, after) = (floor.min(span.start)..span.start, words(span.end..ceiling));
        let before = words(lead.clone());
        floor = span.end;
        if line.mask[lead.clone()].contains(":-")
            || !before.iter().all(|it| is_sign(it) || it == "and")
        {
            let is_title = before.last().is_some_and(|it| it == ":");
            title = Sort::titled(&line.mask[lead]).filter(|_| is_title);
        }
        let mut rest = after.iter().filter(|it| !has(". , which a given also", it));
        let (link, noun) =
            (rest.next().map_or("", |it| it), rest.next().and_then(|it| Sort::named(it)));
        // Otherwise the noun is that of the next mention.
        let is_closed = rest.next().map_or(at + 1 == all.len(), |it| has(") ] | ; and of in", it));
        let said_of = |links| noun.filter(|_| has(links, link) && is_closed);
        let is_premise = at > 0 && matches!(said, Said::Statement(_));
        let tag = said_of("( [ : - |").filter(|_| !is_premise);
        let called = [title, before.last().and_then(|it| Sort::named(it)), tag];
        let is_wrong = match said {
            Said::Rule(Ok(axiom)) => Sort::of(document, *axiom).is_some_and(|own| {
                called.into_iter().chain([said_of("is are")]).flatten().any(|it| it != own)
            }),
            // The literals of a rule in words are asides that touch.
            Said::Aside if ceiling == span.end && at + 1 < all.len() => {
                line.mask[span.clone()].contains('(') && called.contains(&Some(Sort::Fact))
            }
            // Beside an inference, "rule" may mean the one that is applied.
            Said::Statement(it) if matches!(document, Document::Datalog(_)) => {
                said_of("is are") == Some(Sort::Rule)
                    || called.contains(&Some(Sort::Rule))
                        && document.find_axiom(it.text()).is_ok()
                        && !line.mask[span.end..].contains(":-")
                        && !words(span.end..line.mask.len()).iter().any(|it| has(FORWARD, it))
            }
            _ => false,
        };
        if is_wrong {
            let noun = if said.statement().is_some() { "rule" } else { "fact" };
            return Some(format!("{} is a {noun}", line.text[span.clone()].trim()));
        }
    }
    None
}
