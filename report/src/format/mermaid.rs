//! One Mermaid flowchart, with a subgraph for each picture.

use whycert_console::{Lines, say};

use super::diagram::{Diagram, colours, diagrams, wrapped};
use crate::document::{Page, Role};

pub(super) fn write(out: &mut Lines, page: &Page) {
    out.line("flowchart TB");
    for role in [Role::Focus, Role::Inner, Role::Given, Role::Failed] {
        let (fill, border) = colours(role);
        say!(out, "  classDef {role:?} fill:{fill},stroke:{border},color:#1f2328,text-align:left");
    }
    for (number, section) in page.sections.iter().enumerate() {
        // Mermaid leaves a subgraph's title room for one line only, so the claim gets a box.
        say!(out, "  s{number}[[{}]]", quoted(&wrapped(&section.heading())));
        for (position, it) in diagrams(section).iter().enumerate() {
            let name = format!("s{number}_{position}");
            diagram(out, &name, it);
            say!(out, "  s{number} -.- {name}");
        }
    }
}

fn diagram(out: &mut Lines, name: &str, diagram: &Diagram) {
    say!(out, "  subgraph {name} [{}]", quoted(std::slice::from_ref(&diagram.title)));
    say!(out, "    direction {}", if diagram.points_up { "BT" } else { "TB" });
    for (id, (role, lines)) in diagram.boxes.iter().enumerate() {
        say!(out, "    {name}_{id}({}):::{role:?}", quoted(lines));
    }
    for (from, to, label) in &diagram.edges {
        let (from, to) = if diagram.points_up { (to, from) } else { (from, to) };
        match label.is_empty() {
            true => say!(out, "    {name}_{from} --> {name}_{to}"),
            false => say!(out, "    {name}_{from} -->|{}| {name}_{to}", quoted(&wrapped(label))),
        }
    }
    out.line("  end");
}

/// Mermaid reads HTML, Markdown, TeX, icons and directives in a label, so most marks go by number.
fn quoted(lines: &[String]) -> String {
    let escaped = |line: &String| {
        let mut text = String::new();
        // It takes any line that holds "direction TB" for that statement, even in quotes.
        for character in line.replace("direction ", "direction\u{a0}").chars() {
            if character.is_alphanumeric() || " (),'".contains(character) {
                text.push(character);
            } else {
                text += &format!("#{};", u32::from(character));
            }
        }
        text
    };
    format!("\"{}\"", Vec::from_iter(lines.iter().map(escaped)).join("<br>"))
}
