//! From the places of axioms to cuts that leave tidy text.

use std::ops::Range;

use whycert_syntax::owl::manchester_tokens;

/// The cuts in ascending order and disjoint. Each takes its line along if it leaves that blank.
pub fn tidied(text: &str, cuts: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let blanks = [' ', '\t'];
    let with_blanks = |cut: Range<usize>| {
        let is_apart = text[..cut.start].chars().next_back().is_none_or(char::is_whitespace);
        if is_apart && !text[cut.clone()].ends_with('\n') {
            cut.start..text.len() - text[cut.end..].trim_start_matches(blanks).len()
        } else {
            cut
        }
    };
    let with_line = |cut: Range<usize>| {
        let before = text[..cut.start].trim_end_matches(blanks);
        let is_first = before.is_empty() || before.ends_with('\n');
        match text[cut.end..].starts_with('\n') && !text[cut.clone()].ends_with('\n') {
            true => before.len()..cut.end + usize::from(is_first),
            false => cut,
        }
    };
    let cuts = merged(cuts.into_iter().filter(|it| !it.is_empty()).map(with_blanks).collect());
    merged(cuts.into_iter().map(with_line).collect())
}

/// In Manchester syntax the last item of a list shares a comma with the one before it. If both go,
/// so must the comma before them or, if there is none, the keyword of the list.
pub fn without_loose_ends(text: &str, mut cuts: Vec<Range<usize>>) -> Vec<Range<usize>> {
    cuts.sort_by_key(|cut| cut.start);
    let shared: Vec<usize> =
        cuts.windows(2).filter(|it| it[1].start < it[0].end).map(|it| it[1].start).collect();
    let mut cuts = merged(cuts);
    let mut tokens = manchester_tokens(text).peekable();
    for position in 0..cuts.len() {
        let run = cuts[position].clone();
        let before = std::iter::from_fn(|| tokens.next_if(|token| token.start < run.start)).last();
        if let Some(before) = before.filter(|_| shared.iter().any(|it| run.contains(it))) {
            // A comment between the two is about what stays.
            let end =
                if text[before.end..run.start].contains('#') { before.end } else { run.start };
            cuts.push(before.start..end);
        }
    }
    cuts
}

fn merged(mut cuts: Vec<Range<usize>>) -> Vec<Range<usize>> {
    cuts.sort_by_key(|cut| cut.start);
    cuts.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        run.end = if touches { run.end.max(next.end) } else { run.end };
        touches
    });
    cuts
}
