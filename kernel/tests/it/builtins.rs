//! Tests and functions, at their edges.

use whycert_certs::datalog::RuleId;
use whycert_kernel::Limit;

use crate::support::datalog::Program;
use crate::support::undecided;

/// Each line is a function with its arguments, `=`, and its value if it has one.
#[track_caller]
fn computes(dialect: fn(Program) -> Program, table: &str) {
    for line in table.trim().lines() {
        let (call, value) = line.split_once(" =").unwrap();
        let model = if value.is_empty() { String::new() } else { format!("p {value} @1") };
        let program = dialect(Program::new(&format!("p X :- {call} X.")));
        let expected = value.is_empty().then_some(Limit::MissingValue(RuleId(0)).into());
        assert_eq!(program.with_model(&model).check_model().err(), expected, "{line}");
    }
}

#[test]
fn integers_of_either_width() {
    let table = "
        Add 2 3 = 5
        Add 1073741823 1 = 1073741824
        Subtract -1073741824 1 = -1073741825
        Subtract 1073741824 1 = 1073741823
        Multiply -4 3 = -12
        Divide -7 2 = -3
        Divide 1 0 =
        Remainder -7 2 = -1
        Remainder 1 0 =
        Power 2 10 = 1024
        Power -2 3 = -8
        Power 2 0 = 1
        Power 0 0 = 1
        Power 0 2 = 0
        Power 0 -1 =
        Power 2 -1 = 0
        Power -1 -3 = -1
        Power -1 2000000000 = 1
        Power 1 -5 = 1
        Power 2 200 =
        BitAnd 12 10 = 8
        BitOr 12 10 = 14
        BitXor 12 -1 = -13
        ShiftLeft 3 66 = 12
        ShiftRight -8 1 = -4
        ShiftRightUnsigned -8 60 = 15
        And 2 3 = 1
        And 2 0 = 0
        And 0 2 = 0
        Or 0 3 = 1
        Or 3 0 = 1
        Or 0 0 = 0
        Xor 2 3 = 0
        Xor 0 3 = 1
        Xor 3 0 = 1
        Xor 0 0 = 0
        Min 2 -3 = -3
        Min -3 2 = -3
        Max 2 -3 = 2
        Max -3 2 = 2
        Add 1 'a =
        Add 1 =
        Concat 1 2 =";
    computes(|it| it, table);
    computes(Program::wrapping, table);
    computes(Program::checked_32, table);
}

#[test]
fn shifts_go_by_the_width() {
    let narrow = "
        ShiftLeft 3 34 = 12
        ShiftLeft 1 31 = -2147483648
        ShiftRightUnsigned -8 28 = 15";
    computes(Program::wrapping, narrow);
    computes(Program::checked_32, narrow);
    let wide = "
        ShiftLeft 3 34 = 51539607552
        ShiftLeft 1 63 = -9223372036854775808
        ShiftRightUnsigned -8 28 = 68719476735";
    computes(|it| it, wide);
}

#[test]
fn overflow_wraps_or_has_no_value() {
    let wrapped = "
        Add 2147483647 1 = -2147483648
        Multiply 65536 65537 = 65536
        Divide -2147483648 -1 = -2147483648
        Power 2 31 = -2147483648
        Power 2 32 =
        Power 3 20 =
        ToNumber '2147483648 =";
    computes(Program::wrapping, wrapped);
    let narrow = "
        Add 2147483646 1 = 2147483647
        Add 2147483647 1 =
        Subtract -2147483648 1 =
        Multiply 65536 65537 =
        Power 2 31 =
        Divide -2147483648 -1 =
        ToNumber '2147483648 =";
    computes(Program::checked_32, narrow);
    let checked = "
        Add 2147483647 1 = 2147483648
        Power 2 62 = 4611686018427387904
        Add 9223372036854775807 1 =
        Divide -9223372036854775808 -1 =
        Power 2 63 =
        ToNumber '9223372036854775808 =";
    computes(|it| it, checked);
}

#[test]
fn strings() {
    let table = "
        Concat 'ab 'c = 'abc
        Concat ab 'c =
        Length 'né = 3
        Substring 'hello 1 3 = 'ell
        Substring 'hello 1 9 = 'ello
        Substring 'hello 1 -1 = 'ello
        Substring 'hello 5 1 = '
        Substring 'hello 6 1 = '
        Substring 'hello -1 1 = '
        Substring 'né 0 2 =
        Substring 'né 2 1 =
        ToString -5 = '-5
        ToNumber '-5 = -5
        ToNumber '5x =
        Min 'b 'ab = 'ab
        Max b ab = b
        Min 'a a =";
    computes(|it| it, table);
}

#[test]
fn tests() {
    let true_ones = [
        "NotEqual a 'a",
        "Less -1 1",
        "Less 'a 'b",
        "Less 5 3000000000",
        "LessOrEqual 1 1",
        "LessOrEqual a b",
        "Contains 'ell 'hello",
        "NotContains 'hello 'ell",
        "Matches 'a|ab 'ab",
        "NotMatches 'a|c 'ab",
        "NotMatches 'b 'ab",
        "Matches '[^x]é[^x][^x] 'aéé",
        "= 1 1",
        "= 1 X",
        "= X 1",
    ];
    let false_ones = [
        "NotEqual a a",
        "Less 1 1",
        "LessOrEqual 2 1",
        "Contains 'x 'hello",
        "NotContains 'ell 'hello",
        "Matches 'a 'ab",
        "NotMatches 'a 'a",
        "Matches '[^x] 'é",
        "= 1 2",
    ];
    let missing = [
        "Less 1 'a",
        "Less 'a 1",
        "LessOrEqual 'a a",
        "NotContains 1 'a",
        "Matches 'a)|(b 'ax",
        "NotMatches '( 'a",
        "Matches '[a&&b] 'a",
    ];
    for literal in missing {
        let program = Program::new(&format!("p :- {literal}.")).with_model("");
        assert_eq!(undecided(program.check_model()), Limit::MissingValue(RuleId(0)), "{literal}");
    }
    for (literals, model) in [(&true_ones[..], "p @1"), (&false_ones[..], "")] {
        for literal in literals {
            assert!(
                Program::new(&format!("p :- {literal}.")).with_model(model).check_model().is_ok(),
                "{literal}"
            );
        }
    }
}

#[test]
fn values_that_no_table_holds_are_still_compared_by_meaning() {
    let body = "Concat 'a 'b X, Concat X 'c Y, Concat 'b 'c Z, Concat 'a Z Y, NotEqual X Z, Less X Y, not q X";
    assert!(
        Program::new(&format!("p :- {body}. q 'a."))
            .with_model("p @1")
            .with_strata("p")
            .check_model()
            .is_ok()
    );
}
