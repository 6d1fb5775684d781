//! The values of functors that a finding assumes.

use whycert_certs::datalog::Purpose;
use whycert_engine::view::Facts;
use whycert_kernel::Finding;
use whycert_verdict::Checked;

use crate::document::Body;

/// Lists every value that the certificate has of the functors that the finding depends on.
pub fn assumptions(body: &mut Body, checked: &Checked, finding: &Finding) {
    let Some(Facts { document, printer, evidence, .. }) = Facts::of(checked) else { return };
    let mut choices = document
        .program()
        .choices
        .iter()
        .filter(|it| matches!(it.purpose, Purpose::Functor(_)))
        .peekable();
    let Some(model) = evidence.model.as_ref().filter(|_| choices.peek().is_some()) else { return };
    let relations = checked.relations_of(finding);
    let is_needed = |choice: &_| {
        relations.iter().any(|&it| document.choices_under(it).any(|own| own == *choice))
    };
    let tables: Vec<_> =
        choices.filter(is_needed).map(|it| (it.table, &model.relations[it.table].rows)).collect();
    let calls = tables.iter().flat_map(|&(table, rows)| {
        let relation = &document.program().relations[table];
        (0..rows.count).map(move |row| {
            let mut values: Vec<_> = rows
                .row(row, relation.arity as usize)
                .iter()
                .map(|&it| printer.value(it))
                .collect();
            let result = values.pop().unwrap_or_default();
            format!("{}({}) = {result}", relation.name, values.join(", "))
        })
    });
    body.list("Assumed, and not checked", tables.iter().map(|it| it.1.count as usize).sum(), calls);
}
