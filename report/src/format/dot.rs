//! One Graphviz graph, with a cluster for each answer.

use whycert_console::{Lines, say};

use super::diagram::{Diagram, colours, diagrams, wrapped};
use crate::document::Page;

pub(super) fn write(out: &mut Lines, page: &Page) {
    out.line("digraph whycert {");
    out.line(r##"  graph [fontname=Helvetica, fontsize=12, labeljust=l, color="#d0d7de", ranksep=0.35];"##);
    out.line(r#"  node [fontname=Helvetica, fontsize=11, shape=box, style="rounded,filled", margin="0.15,0.08"];"#);
    out.line(r##"  edge [fontname=Helvetica, fontsize=10, color="#57606a", arrowsize=0.7];"##);
    for (number, section) in page.sections.iter().enumerate() {
        say!(out, "  subgraph cluster_{number} {{");
        let (mut label, diagrams) = (wrapped(&section.heading()), diagrams(section));
        if let [only] = &diagrams[..] {
            label.extend(wrapped(&only.title));
            diagram(out, &number.to_string(), only);
        } else {
            for (position, it) in diagrams.iter().enumerate() {
                let name = format!("{number}_{position}");
                say!(out, "    subgraph cluster_{name} {{");
                say!(out, "    label={};", quoted(&wrapped(&it.title)));
                diagram(out, &name, it);
                out.line("    }");
            }
        }
        say!(out, "    label={};", quoted(&label));
        out.line("  }");
    }
    out.line("}");
}

fn diagram(out: &mut Lines, name: &str, diagram: &Diagram) {
    for (id, (role, lines)) in diagram.boxes.iter().enumerate() {
        let ((fill, border), label) = (colours(*role), quoted(lines));
        say!(out, r#"    n{name}_{id} [label={label}, fillcolor="{fill}", color="{border}"];"#);
    }
    for (from, to, label) in &diagram.edges {
        let attributes = match label.is_empty() {
            _ if diagram.points_up => " [dir=back]".into(),
            true => String::new(),
            false => format!(" [label={}]", quoted(&wrapped(&format!(" {label} ")))),
        };
        say!(out, "    n{name}_{from} -> n{name}_{to}{attributes};");
    }
}

/// Graphviz reads entities and backslashes in a label, and refuses one long string.
fn quoted(lines: &[String]) -> String {
    let escaped = |it: &String| it.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    Vec::from_iter(lines.iter().map(|it| format!("\"{}\\l\"", escaped(it)))).join(" + ")
}
