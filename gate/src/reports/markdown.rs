//! Markdown for a pull-request comment. Users' text is always code, so it links and mentions nothing.

use std::io::{self, Write};

use whycert_console::markup::{backticks, code};
use whycert_verdict::counted;

use super::{Outcome, TITLE, account, advice, by_theory, failures, lead, summary};

/// GitHub refuses a comment of more than 65,536 characters.
const ROOM: usize = 64_000;

pub(super) fn write(out: &mut dyn Write, outcomes: &[Outcome]) -> io::Result<()> {
    let mut page = format!("## {TITLE}\n\n**{}**\n\n", summary(outcomes));
    advice(outcomes).iter().for_each(|line| page += &format!("{line}\n\n"));
    let tally = |claims: &[Outcome]| {
        let (theory, all) = (code(&claims[0].theory), counted(claims.len(), "claim"));
        let passed = claims.iter().filter(|it| it.passes()).count();
        format!("- {theory}: {passed} of {all} verified\n")
    };
    let mut left_out = 0;
    for section in by_theory(outcomes).map(tally).chain(failures(outcomes).into_iter().map(failure))
    {
        if page.len() + section.len() <= ROOM {
            page += &section;
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        page += &format!("\nFor lack of room, see the log for {}.\n", counted(left_out, "item"));
    }
    out.write_all(page.as_bytes())
}

fn failure(outcome: &Outcome) -> String {
    let (lead, claim) = (lead(outcome), code(&outcome.claim));
    let (theory, place) = (code(&outcome.theory), code(&outcome.place.to_string()));
    let mut account = account(outcome).join("\n");
    if let Some((cut, _)) = account.char_indices().nth(ROOM / 8) {
        account.replace_range(cut.., "\n... the rest is in the log");
    }
    let fence = backticks(&account, 3);
    format!(
        "\n### {lead}{claim}\n\nClaimed of {theory} at {place}.\n\n\
         {fence}text\n{account}\n{fence}\n"
    )
}
