//! A Datalog model.

use whycert_console::say;
use whycert_engine::RuleStats;
use whycert_engine::view::Facts;
use whycert_verdict::{Checked, Tables};

use crate::document::{Block, Body};

/// Writes the waves of a verified model, the size of each relation, the facts of the output
/// relations, and the undefined facts. Outputs that go to files are left out unless `with_files`.
pub fn model(body: &mut Body, checked: &Checked, model: &Tables, with_files: bool) {
    let Some(Facts { document, printer, .. }) = Facts::of(checked) else { return };
    let (tables, waves) = (model.tables(), model.waves());
    let caveat = "the prover's own; not verified to be the earliest";
    let caveat = (!model.waves_are_least()).then_some(caveat);
    let mut outputs = document.printed().to_vec();
    outputs.extend(document.outputs().iter().filter(|_| with_files).map(|it| it.relation));
    outputs.sort_unstable();
    outputs.dedup();
    let outputs = outputs.iter().filter_map(|&it| model.get(it)).filter(|it| it.size() > 0);
    let outputs =
        outputs.map(|it| (it.size(), it.true_rows().map(move |row| printer.fact(it.id, row))));
    if body.has_pictures() {
        body.push(Block::Waves(waves));
        caveat.inspect(|it| body.push(Block::Note(format!("The waves are {it}."))));
        let sizes =
            tables.iter().map(|it| [printer.relation(it.id).to_string(), it.size().to_string()]);
        body.table(["Relation", "Facts"], tables.len(), sizes);
        body.list(
            "Output facts",
            outputs.clone().map(|it| it.0).sum(),
            outputs.flat_map(|it| it.1),
        );
    } else {
        let mut sizes = Vec::from_iter(waves.iter().map(usize::to_string));
        if let Some(middle) = sizes.len().checked_sub(4).filter(|&end| end > 16) {
            sizes.splice(12..middle, [format!("({} more)", middle - 12)]);
        }
        let caveat = caveat.map_or(String::new(), |it| format!(" ({it})"));
        body.heading(format_args!("Facts after each wave{caveat}: {}", sizes.join(", ")));
        body.line("");
        let width = model.facts().to_string().len();
        tables
            .iter()
            .for_each(|it| say!(body, "  {:>width$}  {}", it.size(), printer.relation(it.id)));
        for (count, facts) in outputs {
            body.line("");
            body.items(count, facts, body.bounds.items);
        }
    }
    let undefined =
        tables.iter().flat_map(|it| it.undefined_rows().map(|row| printer.fact(it.id, row)));
    body.list("Undefined, since they rest on their own negation", model.undefined(), undefined);
}

/// Writes what each rule costs and yields, the slowest first.
pub fn rule_stats(body: &mut Body, rules: &[RuleStats]) {
    const COLUMNS: [&str; 4] = ["Seconds", "Instances", "New facts", "Rule"];
    if rules.is_empty() {
        return;
    }
    let mut rules = Vec::from_iter(rules);
    rules.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    let rows = rules.iter().map(|it| {
        let instances = format!("{}{}", if it.instances_exact { "" } else { ">" }, it.instances);
        [format!("{:.3}", it.seconds), instances, it.new_facts.to_string(), it.rule.to_string()]
    });
    body.heading("On the prover's word, the rules, the slowest first:");
    if body.has_pictures() {
        return body.table(COLUMNS, rules.len(), rows);
    }
    let line = |[time, instances, new, rule]: [String; 4]| {
        format!("{time:>8}  {instances:>10}  {new:>10}  {rule}")
    };
    say!(body, "  {}", line(COLUMNS.map(String::from)));
    body.items(rules.len(), rows.map(line), body.bounds.items);
}
