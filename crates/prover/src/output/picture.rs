//! A proof as a graph: its tableau if it has one, and otherwise its argument.

use super::Form;
use super::argument::{Argument, Move, Source};
use super::document::{Entry, without_details};
use super::formula::Printer;
use super::prose::Prose;
use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation::TopToBottom;
use layout::core::color::Color;
use layout::core::geometry::Point;
use layout::core::style::{LineStyleKind, StyleAttr};
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use mep_kernel::logic::Branch;
use std::io::{Error, Result, Write};

const LINE_LENGTH: usize = 40;
const MAX_FULLY_LINKED: usize = 100;
const MAX_LINES: usize = 8;
/// The layout is quadratic, and nobody can read a larger picture.
const MAX_DRAWN: usize = 1_000;

struct Node {
    lines: Vec<String>,
    /// An assumption, or a closed leaf.
    is_shaded: bool,
}

#[derive(Default)]
pub(super) struct Picture {
    nodes: Vec<Node>,
    /// From, to, and whether it is dashed.
    edges: Vec<(usize, usize, bool)>,
}

impl Picture {
    /// Breaks the text after spaces and commas where it can.
    fn add(&mut self, text: &str, is_shaded: bool) {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            lines.push(String::new());
            for word in paragraph.split_inclusive([' ', ',']) {
                match lines
                    .last_mut()
                    .filter(|line| line.is_empty() || line.len() + word.len() <= LINE_LENGTH)
                {
                    Some(line) => line.push_str(word),
                    None => lines.push(word.into()),
                }
            }
        }
        if lines.len() > MAX_LINES {
            lines.splice(MAX_LINES - 1.., ["…".into()]);
        }
        self.nodes.push(Node { lines, is_shaded });
    }

    /// Dashed edges go from a leaf to the ancestor or lemma that closes it.
    pub fn of_tableau(printer: Printer, tableau: &[Branch]) -> Self {
        let mut picture = Self::default();
        picture.add("start", false);
        for (number, branch) in (1..).zip(tableau) {
            picture.add(
                &printer.show(branch.literal).to_string(),
                branch.closed_by.is_some(),
            );
            picture
                .edges
                .push((branch.parent.map_or(0, |parent| parent + 1), number, false));
            picture.edges.extend(
                branch
                    .closed_by
                    .filter(|&other| Some(other) != branch.parent)
                    .map(|other| (number, other + 1, true)),
            );
        }
        picture
    }

    /// Each box follows from those that point to it. What is assumed or supposed is shaded.
    pub fn of_argument(prose: &Prose) -> Self {
        let Argument {
            given,
            goal,
            lines,
            sections,
            ..
        } = prose.argument;
        let mut picture = Self::default();
        let assumptions = Vec::from_iter((0..given.len()).filter(|&it| Some(it) != *goal));
        for &assumption in &assumptions {
            let Entry { label, text, .. } = prose.statement(assumption);
            picture.add(&format!("{label}\n{text}"), true);
        }
        // Long edges tangle a large picture and make its layout slow, so there the boxes name their sources.
        let is_large = lines.len() > MAX_FULLY_LINKED;
        let mut rows = vec![0; assumptions.len()];
        for (section, number) in sections
            .iter()
            .flat_map(|it| it.lines.clone().map(move |line| (it, line)))
        {
            let line = &lines[number];
            let Entry {
                label,
                text,
                reason,
                ..
            } = prose.line(number, section);
            // No arrow says where these come from.
            let reason = match line.kind {
                _ if line.sum.is_some() && !is_large => "by arithmetic".into(),
                Move::Axiom(_) => without_details(&reason),
                _ if is_large => without_details(&reason),
                _ => String::new(),
            };
            picture.add(&format!("{label} {text}\n{reason}"), line.is_supposed());
            let mut sources =
                Vec::from_iter(line.citations.iter().filter_map(
                    |citation| match citation.source {
                        Source::Given(source) => assumptions.binary_search(&source).ok(),
                        Source::Line(source) => Some(assumptions.len() + source),
                        _ => None,
                    },
                ));
            sources.dedup();
            let row = sources
                .iter()
                .map(|&source| rows[source] + 1)
                .max()
                .unwrap_or(0);
            for source in sources {
                if !is_large || rows[source] + 1 == row {
                    picture.edges.push((source, rows.len(), false));
                }
            }
            rows.push(row);
        }
        picture
    }

    /// One box with these lines as they are.
    pub fn of_text(text: &str) -> Self {
        Self {
            nodes: vec![Node {
                lines: text
                    .lines()
                    .map(|line| line.replace(' ', "\u{A0}"))
                    .collect(),
                is_shaded: false,
            }],
            edges: Vec::new(),
        }
    }

    /// As SVG if that is the form, and otherwise for Graphviz.
    pub fn write(&self, out: &mut dyn Write, form: Form) -> Result<()> {
        match form {
            Form::Svg => self.write_svg(out),
            _ => self.write_dot(out),
        }
    }

    fn write_dot(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(
            out,
            "digraph proof {{\n  node [shape=box, fontname=monospace];"
        )?;
        for (number, node) in self.nodes.iter().enumerate() {
            // Graphviz reads entities in labels too.
            let lines: Vec<String> = node
                .lines
                .iter()
                .map(|line| {
                    line.replace('\\', r"\\")
                        .replace('"', "\\\"")
                        .replace('&', "&amp;")
                })
                .collect();
            writeln!(
                out,
                "  n{number} [label=\"{}\"{}];",
                lines.join(r"\n"),
                if node.is_shaded {
                    ", style=filled, fillcolor=\"#e8eef7\""
                } else {
                    ""
                }
            )?;
        }
        self.edges.iter().try_for_each(|&(from, to, is_dashed)| {
            writeln!(
                out,
                "  n{from} -> n{to}{};",
                if is_dashed {
                    " [style=dashed, constraint=false]"
                } else {
                    ""
                }
            )
        })?;
        writeln!(out, "}}")
    }

    fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        const FONT: f64 = 13.0;
        if self.nodes.len() > MAX_DRAWN {
            return Err(Error::other(format!(
                "the picture has more than {MAX_DRAWN} boxes; use `--proof dot`"
            )));
        }
        let mut graph = VisualGraph::new(TopToBottom);
        let handles = Vec::from_iter(self.nodes.iter().map(|node| {
            let columns = node
                .lines
                .iter()
                .map(|line| line.chars().count())
                .max()
                .unwrap_or(0);
            let size = Point::new(
                columns as f64 * FONT * 0.61 + 16.0,
                node.lines.len() as f64 * FONT + 14.0,
            );
            let look = StyleAttr::new(
                Color::fast("black"),
                1,
                Some(Color::new(if node.is_shaded {
                    0xE8EE_F7FF
                } else {
                    0xFFFF_FFFF
                })),
                4,
                FONT as usize,
            );
            let text = node
                .lines
                .join("\n")
                .replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
            graph.add_node(Element::create(
                ShapeKind::new_box(&text),
                look,
                TopToBottom,
                size,
            ))
        }));
        for &(from, to, is_dashed) in &self.edges {
            let line_style = if is_dashed {
                LineStyleKind::Dashed
            } else {
                LineStyleKind::Normal
            };
            let look = StyleAttr::new(
                Color::fast(if is_dashed { "firebrick" } else { "gray" }),
                1,
                None,
                0,
                FONT as usize,
            );
            graph.add_edge(
                Arrow {
                    line_style,
                    look,
                    ..Arrow::simple("")
                },
                handles[from],
                handles[to],
            );
        }
        let mut svg = SVGWriter::new();
        // Untangling the edges of a large graph takes minutes.
        let is_large = self.edges.len() > 1_000;
        mep_base::deep(|| graph.do_it(false, is_large, is_large, &mut svg));
        // The boxes were sized for a font of fixed width, and need a background in a dark page.
        let style = "<style>text { font-family: monospace !important } svg { background: white }</style></svg>";
        writeln!(out, "{}", svg.finalize().replace("</svg>", style))
    }
}
