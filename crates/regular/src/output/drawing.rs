//! Invariants and runs as graphs. Names hold no quote or backslash, since neither language allows one.

use super::trace::Trace;
use crate::automaton::{Nfa, State};
use layout::backends::svg::SVGWriter;
use layout::gv::{DotParser, GraphBuilder};
use std::collections::BTreeMap;

pub const FORMS: &[&str] = &["svg", "dot"];

/// The layout takes long, and nobody can read a larger picture.
const MAX_DRAWN_EDGES: usize = 200;
const LINE_LENGTH: usize = 40;

pub struct Drawing {
    statements: Vec<String>,
    edge_count: usize,
}

impl Drawing {
    pub fn of_automaton(automaton: &Nfa, letters: &[String]) -> Self {
        let mut statements = vec!["rankdir=LR".into(), "start [shape=box, color=white]".into()];
        for state in automaton.states() {
            let rings = if automaton.is_accepting(state) {
                "double"
            } else {
                ""
            };
            statements.push(format!("s{state} [label=\"{state}\", shape={rings}circle]"));
        }
        statements.extend(
            automaton
                .initial
                .iter()
                .map(|state| format!("start -> s{state}")),
        );
        let mut labels: BTreeMap<(State, State), Vec<&str>> = BTreeMap::new();
        for (source, &letter, target) in automaton.all_edges() {
            let label = labels.entry((source, target)).or_default();
            label.push(&letters[letter as usize]);
        }
        for ((source, target), names) in &labels {
            statements.push(format!(
                "s{source} -> s{target} [label=\"{}\"]",
                wrapped(names)
            ));
        }
        Self {
            statements,
            edge_count: labels.len(),
        }
    }

    pub fn of_trace(trace: &Trace) -> Self {
        let mut statements = Vec::new();
        for (time, row) in trace.texts().iter().enumerate() {
            statements.push(format!(
                "t{time} [label=\"{time}: {}\", shape=box]",
                row.join(" ")
            ));
        }
        let last = trace.states.len() - 1;
        statements.extend((0..last).map(|time| format!("t{time} -> t{}", time + 1)));
        if let Some(start) = trace.loop_start {
            statements.push(format!("t{last} -> t{start} [style=dashed]"));
        }
        Self {
            statements,
            edge_count: trace.states.len(),
        }
    }

    /// The document in one of the [`FORMS`], or else why there is none.
    pub fn render(&self, form: &str) -> Result<String, String> {
        let dot = format!(
            "digraph evidence {{\n  {};\n}}\n",
            self.statements.join(";\n  ")
        );
        if form == "dot" {
            return Ok(dot);
        }
        if self.edge_count > MAX_DRAWN_EDGES {
            return Err(format!(
                "the picture has more than {MAX_DRAWN_EDGES} arrows; ask for a `.dot` file"
            ));
        }
        let mut builder = GraphBuilder::new();
        builder.visit_graph(&DotParser::new(&dot).process()?);
        let mut svg = SVGWriter::new();
        builder.get().do_it(false, false, false, &mut svg);
        let background = "<style>svg { background: white }</style></svg>\n";
        Ok(svg.finalize().replace("</svg>", background))
    }
}

fn wrapped(names: &[&str]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() < LINE_LENGTH => *line += &format!(", {name}"),
            _ => lines.push(name.to_string()),
        }
    }
    lines.join(",\\n")
}
