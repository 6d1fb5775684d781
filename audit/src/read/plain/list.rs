//! A line of a set of axioms.

use std::path::Path;

use whycert_certs::AxiomId;
use whycert_syntax::Document;

use super::sorts::{Sort, miscalled};
use super::text::{Line, is_word, label_parts};
use super::vocabulary::{has, is_listing, quantifier};
use super::{LONGEST_LINE, Mention, Said, mentions, numbered};

/// A line of a list of axioms.
#[derive(Default)]
pub(crate) struct Listed {
    pub entries: Vec<Result<AxiomId, String>>,
    pub label: Option<String>,
    /// Its label is its place in the list.
    pub is_counted: bool,
    /// It says that the set has one entry.
    pub says_one: bool,
    /// The words and signs around the entries, with the entries themselves if they are numbers.
    pub frame: String,
}

/// What the lines of a list have had so far.
#[derive(Default)]
pub(crate) struct Earlier {
    pub entries: Vec<Option<AxiomId>>,
    pub labels: Vec<String>,
    /// What the last title calls its entries.
    pub title: Option<Sort>,
}

/// The axioms that a line of a list holds, as text or as numbers alone; or else what more it says.
pub(crate) fn axioms_in_line(
    document: &Document,
    order: &[AxiomId],
    text: &str,
    earlier: &mut Earlier,
) -> Result<Listed, String> {
    let title = earlier.title;
    let bare = |entries: Vec<Result<_, _>>, frame: &str| {
        let is_other =
            |it: &&AxiomId| Sort::of(document, **it).zip(title).is_some_and(|it| it.0 != it.1);
        match entries.iter().flatten().find(is_other) {
            Some(&it) => Err(format!("{}, under its title", document.axiom_text(it))),
            None => Ok(Listed { entries, frame: frame.into(), ..Listed::default() }),
        }
    };
    let alone = |entry| bare(vec![entry], "");
    let words = text
        .split(|it: char| it.is_whitespace() || ",{}[]#".contains(it))
        .filter(|it| !it.is_empty());
    if let Ok(numbers) = words.map(str::parse).collect::<Result<Vec<usize>, _>>() {
        return bare(numbers.into_iter().map(|it| numbered(document, order, it)).collect(), text);
    }
    // A parser would take a heading for a comment.
    let is_heading = text.trim_start().starts_with('#') || text.trim_end().ends_with(':');
    let whole = match document.find_axiom(text.trim_start().trim_start_matches('#')) {
        Err(error) if text.len() <= LONGEST_LINE => Err(error.message),
        other => return alone(other.map_err(|error| error.message)),
    };
    let mut line = Line::new(text);
    line.drop_comment();
    // A heading has no label: `2:` is an entry that went wrong.
    let label = if is_heading { None } else { line.take_label() };
    let axiom = |Mention { span, said }| match said {
        Said::Rule(axiom) => axiom,
        Said::Statement(it) => document.find_axiom(it.text()).map_err(|error| error.message),
        Said::Unreadable(cause) => Err(cause),
        _ => Err(format!("the theory has no axiom {}", &line.text[span])),
    };
    let all = mentions(document, &line);
    let (frame, place) = frame(&line, &all);
    // Only another rule or a closing backtick shows that a comma does not go on with a rule's body.
    let is_rule = |at: usize| all.get(at).is_some_and(|it| matches!(it.said, Said::Rule(Ok(_))));
    let goes_on = |&at: &usize| {
        is_rule(at)
            && !is_rule(at + 1)
            && line.text[all[at].span.end..].trim_start().starts_with([',', ';'])
            && !text.contains(&format!("`{}`", &line.text[all[at].span.clone()]))
    };
    match (0..all.len()).find(goes_on) {
        Some(at) if at + 1 == all.len() => return Err(line.text[all[at].span.end..].trim().into()),
        Some(at) => {
            let rule = &line.text[all[at].span.start..];
            return alone(Err(format!("the program has no rule `{rule}`")));
        }
        None => {}
    }
    let (noun, digits) = label.as_deref().map(label_parts).unwrap_or_default();
    let sort = Sort::named(noun);
    if let Some(wrong) = miscalled(document, &line, &all, sort.or(title)) {
        return Err(wrong);
    }
    // A line with entries speaks of those alone.
    earlier.title = if all.is_empty() { Sort::titled(&line.mask) } else { title };
    let mut found: Vec<_> = all.into_iter().map(axiom).collect();
    let (number, is_axiom) = (digits.parse().ok(), has(" a ax axiom", noun));
    let position = earlier.entries.len() + 1;
    // Labels of one kind may be counted apart, and `J2` names a set.
    let count = 1 + earlier.labels.iter().filter(|it| label_parts(it).0 == noun).count();
    let is_own = |it| it == position || !is_axiom && it == count || noun == "j";
    let is_of_sort = |it: &&AxiomId| sort.is_some() && Sort::of(document, **it) == sort;
    let is_same = |a, b| document.axiom_text(a) == document.axiom_text(b);
    if let Some(number) = number.filter(|&it| !is_own(it))
        && let Some(&Ok(first)) = found.first()
        && !numbered(document, order, number).is_ok_and(|it| is_same(it, first))
        // `Rule 3` may count the rules alone, of the set or of the theory.
        && !(sort.is_some() && earlier.entries.iter().flatten().filter(is_of_sort).count() + 1 == number)
        && !order.iter().filter(is_of_sort).nth(number.wrapping_sub(1)).is_some_and(|&it| is_same(it, first))
    {
        // It may also count in some other way, so it need not be wrong.
        if !is_axiom {
            return Err(format!("{noun} {number}"));
        }
        found[0] = Err(format!("axiom {number} is not {}", document.axiom_text(first)));
    }
    if let Some((file, number)) = place {
        let Some(last) = found.last_mut() else { return Err(format!("{file}:{number}")) };
        if let Ok(axiom) = *last
            && !is_at(document, axiom, Path::new(file), number)
        {
            *last =
                Err(format!("{file}:{number} is not the place of {}", document.axiom_text(axiom)));
        }
    }
    if found.is_empty() && !is_heading {
        alone(whole)
    } else if found.iter().all(Result::is_ok) && !only_lists(document, &frame) {
        Err(frame.replace('\n', " ").trim().into())
    } else {
        let is_counted = is_axiom && number == Some(position);
        let says_one = quantifier(&lower_words(&frame)).is_some();
        Ok(Listed { entries: found, label, is_counted, says_one, frame })
    }
}

/// Whether the axiom is first written there. The folder is not compared: it depends on where one stands.
fn is_at(document: &Document, axiom: AxiomId, file: &Path, line: usize) -> bool {
    let own = document.axiom_place(axiom);
    own.line == line && own.file.file_name() == file.file_name()
}

/// The line with a line feed for each entry, and apart from it the place that whycert itself ends
/// one with: `(file:line)`.
fn frame<'a>(line: &'a Line, all: &[Mention]) -> (String, Option<(&'a str, usize)>) {
    let (mut text, mut start) = (String::new(), 0);
    for Mention { span, .. } in all {
        text.extend([&line.text[start..span.start], "\n"]);
        start = span.end;
    }
    let end = line.text[start..].trim_end();
    let placed = end.strip_suffix(')').and_then(|it| {
        let (before, place) = it.rsplit_once('(')?;
        let (file, number) = place.rsplit_once(':').filter(|it| it.0.contains('.'))?;
        Some((before, (file, number.parse().ok()?)))
    });
    (text + placed.map_or(end, |it| it.0), placed.map(|it| it.1))
}

/// Whether a frame has nothing but the words that list entries, and the number of a title.
fn only_lists(document: &Document, frame: &str) -> bool {
    let line = Line::new(frame);
    let words =
        Vec::from_iter(line.tokens(0..line.mask.len()).into_iter().map(|it| &line.text[it]));
    let is_usual = |at: usize| {
        let is_title = at > 0 && has("justification repair", &words[at - 1].to_lowercase());
        let is_name = matches!(document, Document::Owl(it) if it.kind_of(words[at]).is_some());
        let word = words[at].to_lowercase();
        // That there is no other set is not checked, and a goal or a consequence is no entry.
        let is_other = has("all complete justifications repairs closure consequences", &word)
            || has("goal derived inferred", &word) && words.get(at + 1) == Some(&":");
        (is_listing(&word) || has("remove delete drop", &word)) && !is_name && !is_other
            || is_title && word.parse::<usize>().is_ok()
    };
    // Nor is it that one entry leads to another.
    let mut joints = frame.split('\n').skip(1).take(frame.matches('\n').count().saturating_sub(1));
    let is_joint = |word: &str| has(" and the fact rule axiom remove delete drop", word);
    (0..words.len()).all(is_usual)
        && quantifier(&Vec::from_iter(lower_words(frame).into_iter().filter(|it| it != "one")))
            .is_none()
        && joints.all(|it| it.to_lowercase().split(|it: char| !it.is_alphabetic()).all(is_joint))
        && !["-\n", "–\n", "\n-", ":-", "!"].iter().any(|it| frame.contains(it))
}

fn lower_words(text: &str) -> Vec<String> {
    text.split(|it| !is_word(it)).filter(|it| !it.is_empty()).map(str::to_lowercase).collect()
}
