//! Every way of finding rows gives exactly those that match.

use whycert_certs::{Claim, Lists};
use whycert_kernel::Cause::{MissingFact, UnsupportedFact};
use whycert_kernel::Statement;

use crate::support::datalog::Program;
use crate::support::{rejected, verified};

/// Close together; far apart; and of every kind.
const COLUMNS: [&str; 3] = [
    "3 4 5 7 8 9 12 13",
    "0 1000 2000 3001 50000 50001 70000 900000",
    "-2 -1 0 1 a b 'a 5000000000",
];

/// Some of the triples of these words: many for the first of them, and few for the last.
fn triples<'a>(words: &[&'a str]) -> Vec<[&'a str; 3]> {
    let all = (0..8 * 8 * 8).map(|n| [n / 64, n / 8 % 8, n % 8]);
    let kept = all.filter(|[a, b, c]| (a + 3 * b + 5 * c + b * c) % 23 >= (3 * a + b).min(22));
    kept.map(|triple| triple.map(|it| words[it])).collect()
}

#[test]
fn the_answers_are_the_rows_that_match_whichever_columns_are_bound() {
    for column in COLUMNS {
        let words: Vec<&str> = column.split(' ').collect();
        let rows = triples(&words);
        let facts: String = rows.iter().map(|row| format!("r {}.", row.join(" "))).collect();
        let mut program = Program::new(&facts);
        let terms = [words[0], words[1], words[6], words[7], "2", "6", "14", "X", "Y"];
        let goals: Vec<[&str; 3]> =
            (0..9 * 9 * 9).map(|n| [n / 81, n / 9 % 9, n % 9].map(|it| terms[it])).collect();
        program =
            goals.iter().fold(program, |it, goal| it.asking(&format!("r {}", goal.join(" "))));
        let claims = (0..goals.len() as u32).map(|goal| Claim::Answers { goal }).collect();
        let result = program.case(claims).check().unwrap();
        for (goal, outcome) in goals.iter().zip(result.outcomes()) {
            let fits = |row: &[&str; 3], at: usize| match goal[at] {
                "X" | "Y" => (0..at).all(|it| goal[it] != goal[at] || row[it] == row[at]),
                word => row[at] == word,
            };
            let matching = rows.iter().filter(|row| (0..3).all(|at| fits(row, at)));
            let mut expected: Vec<_> = matching.map(|row| program.values(&row.join(" "))).collect();
            expected.sort();
            let Statement::Answers { certain, .. } = &outcome.as_ref().unwrap().statement else {
                panic!("{outcome:?}")
            };
            assert_eq!(*certain, Lists::from_iter(expected), "{goal:?}");
        }
    }
}

#[test]
fn each_head_is_found_at_its_own_row() {
    for column in COLUMNS {
        let rows = &triples(&column.split(' ').collect::<Vec<_>>())[..70];
        let rows: Vec<String> = rows.iter().map(|row| row.join(" ")).collect();
        let facts: String = rows.iter().map(|row| format!("r {row}.")).collect();
        let program = Program::new(&format!("p X Y Z :- r X Y Z. {facts}"));
        let model: String = rows.iter().map(|row| format!("p {row} @1,")).collect();
        let check = |model: &str| program.clone().with_model(model).check_model();
        assert_eq!(verified(check(&model)), Statement::LeastModel);
        for row in [&rows[0], &rows[9], &rows[69]] {
            rejected(check(&model.replace(&format!("p {row} @1,"), "")), MissingFact);
            let early = model.replace(&format!("p {row} @1"), &format!("p {row} @0"));
            rejected(check(&early), UnsupportedFact);
        }
    }
}

#[test]
fn an_extreme_of_many_unsigned_numbers_is_not_wrapped() {
    let facts: String = (0..100).map(|n| format!("v {}.", 3_000_000_000_u32 + n)).collect();
    for (fold, extreme) in [("Min", 3_000_000_000_u32), ("Max", 3_000_000_099)] {
        let rule = format!("top M :- {fold} $X M / / $X {{ v $X & Less 5 $X }}.");
        let program = Program::new(&(rule + &facts));
        for program in [program.clone().wrapping(), program.checked_32()] {
            let check = |top: i64| {
                program
                    .clone()
                    .with_model(&format!("top {top} @1"))
                    .with_strata("top")
                    .check_model()
            };
            assert_eq!(verified(check(extreme.into())), Statement::LeastModel);
            rejected(check(extreme.cast_signed().into()), MissingFact);
        }
    }
}

#[test]
fn strings_with_a_long_common_start_are_told_apart() {
    let text = |n: u32| format!("'{}{n:03}", "x".repeat(300));
    let facts: String = (0..100).map(|n| format!("s {}.", text(n))).collect();
    let program = Program::new(&format!("p Y :- k X, s Y, Less X Y. k {}. {facts}", text(98)));
    let check = |model: &str| program.clone().with_model(model).check_model();
    assert_eq!(verified(check(&format!("p {} @1", text(99)))), Statement::LeastModel);
    rejected(check(""), MissingFact);
}
