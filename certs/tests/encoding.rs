//! The bytes of a certificate, and what the decoder makes of bytes that are not one.

use whycert_certs::datalog::{self, Constant, Meaning, Relation, Rows, RuleId, Step, Value};
use whycert_certs::el::ConceptId;
use whycert_certs::{
    AxiomId, Certificate, Claim, DecodeError, Digest, Evidence, Lists, MAX_CLAIMS, Questions,
    StepId, Text, Theory, el,
};

fn certificate() -> Certificate {
    let evidence = datalog::Evidence {
        constants: vec![Constant::Number(-2)],
        steps: vec![Step::Given(AxiomId(300)), Step::Rule(RuleId(70_000))],
        ..Default::default()
    };
    Certificate {
        theory: Digest([0xab; 32]),
        goals: vec!["p".into()],
        claims: vec![Claim::Entailed { goal: 0, steps: vec![StepId(1)] }],
        evidence: Evidence::Datalog(evidence),
        citations: None,
    }
}

fn binary() -> Vec<u8> {
    let mut bytes = Vec::new();
    certificate().write_binary(&mut bytes).unwrap();
    bytes
}

fn json() -> String {
    let mut bytes = Vec::new();
    certificate().write_json(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[track_caller]
fn assert_malformed(bytes: impl AsRef<[u8]>) {
    let result = Certificate::decode(bytes.as_ref());
    assert!(matches!(result, Err(DecodeError::Malformed(_))), "{result:?}");
}

#[test]
fn the_bytes_are_those_of_the_specification() {
    let goals_and_claims = [1, 1, b'p', 1, 0, 0, 1, 1];
    let evidence = [0, 1, 0, 3, 0, 2, 0, 251, 44, 1, 1, 252, 0x70, 0x11, 1, 0, 0, 0, 0];
    assert_eq!(
        binary(),
        [&b"\x89WHYCRT\x02"[..], &[0xab; 32], &goals_and_claims, &evidence, &[0]].concat()
    );
}

#[test]
fn both_encodings_read_back() {
    assert_eq!(Certificate::decode(&binary()), Ok(certificate()));
    assert_eq!(Certificate::decode(json().as_bytes()), Ok(certificate()));
    let from_windows = format!("\u{feff}{}", json().replace('\n', "\r\n"));
    assert_eq!(Certificate::decode(from_windows.as_bytes()), Ok(certificate()));
}

#[test]
fn every_truncation_and_trailing_bytes_are_malformed() {
    for bytes in [binary(), json().trim().into()] {
        (0..bytes.len()).for_each(|length| assert_malformed(&bytes[..length]));
        assert_malformed([&bytes[..], b"0"].concat());
    }
}

#[test]
fn a_forged_length_allocates_nothing() {
    for position in [40, 41, 43, 46, 49, 53] {
        let mut bytes = binary();
        bytes.splice(position..=position, [253, 0, 0, 0, 0, 0, 0, 0, 0x10]);
        assert_malformed(bytes);
    }
}

#[test]
fn the_numbers_of_claims_and_goals_are_bounded() {
    let mut bytes = Vec::new();
    let goals = vec![Text::default(); MAX_CLAIMS + 1];
    Certificate { goals, ..certificate() }.write_binary(&mut bytes).unwrap();
    assert_malformed(bytes);

    for (count, is_read) in [(MAX_CLAIMS, true), (MAX_CLAIMS + 1, false)] {
        let mut bytes = Vec::new();
        Certificate { claims: vec![Claim::LeastModel; count], ..certificate() }
            .write_binary(&mut bytes)
            .unwrap();
        assert_eq!(Certificate::decode(&bytes).is_ok(), is_read);
    }
}

#[test]
fn an_index_is_not_cut_to_32_bits() {
    let mut bytes = binary();
    bytes.splice(47..=47, [253, 1, 0, 0, 0, 1, 0, 0, 0]);
    assert_malformed(bytes);
    assert_malformed(json().replace("[1]", "[4294967297]"));
}

#[test]
fn a_longer_form_of_an_integer_is_read() {
    let mut bytes = binary();
    bytes.splice(47..=47, [252, 1, 0, 0, 0]);
    assert_eq!(Certificate::decode(&bytes), Ok(certificate()));
}

#[test]
fn another_version_is_named() {
    let mut bytes = binary();
    bytes[7] = 3;
    assert_eq!(Certificate::decode(&bytes), Err(DecodeError::UnknownVersion(3)));
    let json = br#"{"whycert": 3, "certificate": []}"#;
    assert_eq!(Certificate::decode(json), Err(DecodeError::UnknownVersion(3)));
}

#[test]
fn json_has_no_unknown_fields_and_no_depth() {
    assert_malformed(json().replace("\"goals\"", "\"trusted\": true, \"goals\""));
    assert_malformed(json().replace("abab\"", "ab\""));
    assert_malformed(json().replace("abab\"", "abxb\""));
    assert_malformed(format!(r#"{{"whycert": 2, "certificate": {}"#, "[".repeat(100_000)));
}

#[test]
fn a_digest_is_the_sha_256_of_the_encoding() {
    // The empty string is encoded as one zero byte.
    let expected = "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d";
    assert_eq!(Digest::of(&Text::from("")).to_string(), expected);
    let read: Digest = serde_json::from_str(&format!("\"{expected}\"")).unwrap();
    assert_eq!(read, Digest::of(&Text::from("")));
    assert_ne!(
        Theory::Datalog(Default::default()).digest(),
        Theory::El(Default::default()).digest()
    );
}

#[test]
fn small_integers_and_constants_have_distinct_values() {
    for number in [0, 1, -1, (1 << 30) - 1, -(1 << 30)] {
        assert_eq!(Value::small(number).map(Value::meaning), Some(Meaning::Small(number)));
    }
    for position in [0, 1, 5, (1 << 31) - 1] {
        assert_eq!(
            Value::constant(position).map(Value::meaning),
            Some(Meaning::Constant(position))
        );
    }
    assert_eq!(
        [Value::small(1 << 30), Value::small(-(1 << 30) - 1), Value::small(1 << 32)],
        [None; 3]
    );
    assert_eq!([Value::constant(1 << 31), Value::constant(1 << 32)], [None; 2]);
}

#[test]
fn axioms_are_the_clauses_and_then_the_given_rows() {
    let rows = Rows { count: 3, cells: (0..6).map(Value).collect() };
    assert_eq!((rows.row(2, 2), rows.row(3, 2)), (&[Value(4), Value(5)][..], &[][..]));
    let given = Relation { given: rows, arity: 2, ..Default::default() };
    let relations = vec![given.clone(), Relation::default(), given];
    let program = datalog::Program { clauses: 2, relations, ..Default::default() };
    assert_eq!(program.first_axioms(), [2, 5, 5].map(AxiomId));
    assert_eq!(Theory::Datalog(program).axiom_count(), 8);
}

#[test]
fn the_subjects_are_thing_the_classes_and_the_named_individuals() {
    use el::Concept::*;
    let concepts = vec![Thing, Nothing, Literal, Class, StandIn, Individual, Anonymous, Value];
    let ontology =
        el::Ontology { core: el::Core { concepts, ..Default::default() }, ..Default::default() };
    assert_eq!(ontology.subjects().collect::<Vec<_>>(), [0, 3, 5].map(ConceptId));
}

#[test]
fn the_constants_are_those_of_the_specification() {
    assert_eq!([datalog::FALSE, datalog::UNDEFINED, datalog::TRUE], [-0x7fff_ffff, 0, 0x7fff_ffff]);
    assert_eq!(datalog::MAX_STRING, 1_048_576);
}

#[test]
fn questions_give_the_text_of_each_goal() {
    let text = Text::from(String::from("A ⊑ B"));
    assert_eq!(text.to_string(), "A ⊑ B");
    let goals = vec![el::Goal { text: text.clone(), inclusions: vec![], exact: true }];
    let questions = Questions::El(el::Questions { goals, ..Default::default() });
    assert_eq!(questions.texts(), [text]);
}

#[test]
fn a_row_is_a_run_of_cells() {
    let rows = Rows { count: 4, cells: (0..12).map(Value).collect() };
    assert_eq!(rows.row(2, 3), [6, 7, 8].map(Value));
    assert_eq!(rows.row(4, 3), []);
}

#[test]
fn lists_group_by_key_and_read_back() {
    let lists = Lists::grouped([(2, 'a'), (0, 'b'), (2, 'c')].into_iter());
    assert_eq!(format!("{lists:?}"), "[['b'], [], ['a', 'c']]");
    assert_eq!((lists.len(), lists.is_empty(), lists.items()), (3, false, &['b', 'a', 'c'][..]));
    assert_eq!(
        (lists.get(1), lists.get(3), lists.of(2), lists.of(9)),
        (Some(&[][..]), None, &['a', 'c'][..], &[][..])
    );
    assert!(Lists::<char>::grouped(std::iter::empty::<(u32, _)>()).is_empty());
    assert_eq!(
        serde_json::from_str::<Lists<char>>(&serde_json::to_string(&lists).unwrap()).unwrap(),
        lists
    );
}
