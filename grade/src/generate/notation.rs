//! A puzzle as a task in English, Datalog or OWL.

use super::puzzle::{Property, Puzzle, Sentence};
use super::{Notation, Recipe};
use crate::{Kind, Language, Task};

/// The twin in which the subject that is asked about is dealt this side.
pub(super) fn task(puzzle: &Puzzle, dealt: usize, recipe: &Recipe) -> Task {
    let (notation, count) = (recipe.notation, recipe.twins());
    let write = |sentence: &Sentence| match sentence {
        Sentence::Fact { side, property } => {
            let subject = if *side < count { (side + count - dealt) % count } else { *side };
            fact(notation, &puzzle.subjects[subject], property)
        }
        Sentence::Rule { body, head, style, .. } => rule(notation, body, head, *style),
    };
    let join =
        |lines: Vec<String>| lines.join(if notation == Notation::English { " " } else { "\n" });
    let mut theory = join(puzzle.sentences.iter().map(write).collect());
    if notation == Notation::Owl {
        theory = format!("Prefix(:=<http://example.org/task#>)\nOntology(\n{theory}\n)");
    }
    let goal = |property: &Property| {
        let text = fact(notation, &puzzle.subjects[0], property);
        if notation == Notation::Datalog { text.trim_end_matches('.').into() } else { text }
    };
    let is_formal = notation != Notation::English;
    let has_proof = dealt == 0 || (dealt == 1 && (recipe.unknown || !is_formal));
    let is_written =
        |it: &&Sentence| notation != Notation::Datalog || matches!(it, Sentence::Fact { .. });
    let refutation = || {
        let mut ends = vec![Property { is_negated: false, ..puzzle.goal.clone() }];
        ends.extend(recipe.unknown.then(|| Property { is_negated: true, ..puzzle.goal.clone() }));
        let facts = puzzle.leading_to(ends).into_iter().map(|it| goal(&it));
        facts.map(|it| format!("We cannot derive that {it}")).collect()
    };
    let proof = || match has_proof {
        true => puzzle.proofs[dealt].iter().filter(is_written).map(write).collect(),
        false => refutation(),
    };
    Task {
        kind: recipe.kind,
        language: if is_formal { Language::Formal } else { Language::English },
        theory,
        goal: if recipe.kind == Kind::Closure { String::new() } else { goal(&puzzle.goal) },
        opposite: (is_formal && recipe.unknown)
            .then(|| goal(&Property { is_negated: true, ..puzzle.goal.clone() })),
        proof: matches!(recipe.kind, Kind::Entailed | Kind::Proof).then(|| join(proof())),
        ..Task::default()
    }
}

fn fact(notation: Notation, subject: &str, property: &Property) -> String {
    match notation {
        Notation::English => format!("{} {}.", capital(subject), predicate(property)),
        Notation::Datalog => atom(property, subject) + ".",
        Notation::Owl => format!("SubClassOf(:{} {})", capital(subject), class(property)),
    }
}

fn rule(notation: Notation, body: &[Property], head: &Property, style: u8) -> String {
    let join = |write: &dyn Fn(&Property) -> String, by| {
        body.iter().map(write).collect::<Vec<_>>().join(by)
    };
    match notation {
        Notation::Datalog => format!("{} :- {}.", atom(head, "X"), join(&|it| atom(it, "X"), ", ")),
        Notation::Owl if body.len() == 1 => {
            format!("SubClassOf({} {})", class(&body[0]), class(head))
        }
        Notation::Owl => {
            format!("SubClassOf(ObjectIntersectionOf({}) {})", join(&class, " "), class(head))
        }
        Notation::English => {
            let is_plain = head.object.is_none()
                && body.iter().all(|it| it.object.is_none() && !it.is_negated);
            let (adjectives, end) = (join(&|it| it.word.clone(), ", "), predicate(head));
            match style % 3 {
                0 if is_plain => format!("Every {adjectives} thing {end}."),
                1 if is_plain => {
                    format!("All {adjectives} things {}.", end.replacen("is", "are", 1))
                }
                _ => format!("If something {} then it {end}.", join(&predicate, " and it ")),
            }
        }
    }
}

fn predicate(Property { word, object, is_negated }: &Property) -> String {
    match object {
        Some(object) => format!("{word} the {object}"),
        None => format!("is {}{word}", if *is_negated { "not " } else { "" }),
    }
}

/// The formal logics have no opposites, so there the opposite is a name of its own.
fn name(property: &Property) -> String {
    format!("{}{}", if property.is_negated { "non" } else { "" }, property.word)
}

fn atom(property: &Property, subject: &str) -> String {
    let object = property.object.iter().map(|it| format!(", {it}")).collect::<String>();
    format!("{}({subject}{object})", name(property))
}

fn class(property: &Property) -> String {
    match &property.object {
        Some(object) => format!("ObjectSomeValuesFrom(:{} :{})", property.word, capital(object)),
        None => format!(":{}", capital(&name(property))),
    }
}

fn capital(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
