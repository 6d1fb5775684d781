//! Published data sets, whose labels must be reproduced, and a model's real outputs.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::tool::Tool;
use crate::{Result, Tally, expect, read, table};

/// Each data set, with the labels that are right and those whose goal is undefined.
const DATA_SETS: [(&str, u64, u64); 14] = [
    ("prontoqa_dev.json.gz", 500, 0),
    ("proofwriter_owa-d5_dev.json.gz", 600, 0),
    ("ruletaker_birds-electricity_meta-test.jsonl.gz", 5270, 0),
    ("ruletaker_depth-3_dev.jsonl.gz", 9930, 14),
    ("simplelogic_test_examples.json.gz", 900, 0),
    ("more/pararule-plus_depth-3.jsonl.gz", 2694, 0),
    ("more/prosqa_test.json.gz", 500, 0),
    ("more/prontoqa_ood_1hop_OrElim.json.gz", 30, 0),
    ("more/prontoqa_ood_1hop_ProofByContra.json.gz", 30, 0),
    ("more/prontoqa_ood_2hop_Composed.json.gz", 29, 1),
    ("more/prontoqa_ood_2hop_AndElim.json.gz", 30, 0),
    ("more/prontoqa_ood_2hop_AndIntro.json.gz", 30, 0),
    ("more/prontoqa_ood_2hop_OrIntro.json.gz", 30, 0),
    ("more/prontoqa_ood_2hop_ProofsOnly.json.gz", 30, 0),
];

/// PrOntoQA's analyzer rejects these proofs for a slip of spelling: "are jompus", and a last
/// sentence with no full stop.
const VALID_BUT_FOR_SPELLING: [&str; 2] = ["ProntoQA_55", "ProntoQA_63"];

pub fn labels(tool: &Tool, corpus: &Path, tally: &mut Tally) -> Result<()> {
    for (name, agree, undefined) in DATA_SETS {
        let run = tool.run_plain(&[&"tasks", &"audit", &corpus.join(name)])?;
        let counts = ["agree", "undefined", "disagree", "unreadable", "proofs_invalid"];
        let found = counts.map(|count| run.field(count).as_u64());
        tally.record(name, expect("the counts", found, [agree, undefined, 0, 0, 0].map(Some)));
    }
    Ok(())
}

pub fn chains(tool: &Tool, corpus: &Path, tally: &mut Tally) -> Result<()> {
    let scratch = TempDir::new()?;
    let scores = scratch.path().join("scores.jsonl");
    let [tasks, outputs] =
        ["prontoqa_dev.json.gz", "prontoqa_cot_mistral-7b.json.gz"].map(|it| corpus.join(it));
    tool.run_plain(&[&"grade", &tasks, &outputs, &"-o", &scores])?.expect_status(&[0])?;
    let scores = read(&scores)?;
    let scores: Vec<Value> =
        scores.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
    for row in table(&corpus.join("prontoqa_cot_mistral-7b.verdicts.tsv"))? {
        tally.record(&row[0], compare(&scores, &row));
    }
    Ok(())
}

fn compare(scores: &[Value], row: &[String]) -> Result<()> {
    let score = scores.iter().find(|score| score["id"] == row[0]).ok_or("it has no score")?;
    let is_valid = row[2] == "1" || VALID_BUT_FOR_SPELLING.contains(&row[0].as_str());
    let found = ["answer_correct", "proof_valid"].map(|field| score[field].as_bool());
    expect("the answer and the proof", found, [Some(row[1] == "1"), Some(is_valid)])
}
