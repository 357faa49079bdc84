//! A trace as a message sequence chart in SVG: a line for each process, a row for each step, and an arrow for each message.

use super::trace::{Party, Trace, TraceStep};
use crate::interpreter::TransferKind;
use indexmap::IndexSet;

const COLUMN: usize = 240;
const ROW: usize = 26;
const MARGIN: usize = 30;
/// About as many characters as fit into a column.
const LABEL: usize = 32;

const HEAD: &str = r##"<style>text{font:12px monospace;paint-order:stroke;stroke:#fff;stroke-width:3px}
.name{font-weight:bold}.message{fill:#05a;text-anchor:middle}.remark{fill:#b00}
.life{stroke:#999}.arrow{stroke:#05a;marker-end:url(#tip)}.loop{stroke:#b00;stroke-dasharray:6 4}</style>
<marker id="tip" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="9" markerHeight="9" orient="auto"><path d="M0 0L10 5L0 10z" fill="#05a"/></marker>
<rect width="100%" height="100%" fill="#fff"/>
"##;

type Point = (usize, usize);

#[derive(Default)]
struct Chart<'a> {
    processes: IndexSet<&'a str>,
    /// Where each message in each channel was sent.
    in_flight: Vec<Vec<Point>>,
    arrows: String,
    labels: String,
}

pub fn chart(trace: &Trace) -> String {
    let mut chart = Chart::default();
    let mut parties: Vec<&Party> = trace.steps.iter().flat_map(TraceStep::parties).collect();
    parties.sort_by_key(|party| party.pid);
    chart
        .processes
        .extend(parties.iter().map(|party| party.process.as_str()));
    let remark_width = 2 * MARGIN + trace.conclusion.chars().count() * 15 / 2;
    let width = (MARGIN + COLUMN * chart.processes.len()).max(remark_width);
    let mut y = MARGIN;
    for (at, step) in trace.steps.iter().enumerate() {
        if trace.loop_start == Some(at) {
            y += ROW;
            chart.arrows += &line("loop", (0, y), (width, y));
            chart.labels += &text("remark", (MARGIN + 8, y - 4), "the loop starts here");
        }
        if !step.mover.statement.is_empty() {
            y += ROW;
            chart.draw(step, y);
        }
    }
    let mut lines = String::new();
    for (column, name) in chart.processes.iter().enumerate() {
        let x = MARGIN + column * COLUMN;
        lines += &line("life", (x, MARGIN), (x, y + ROW / 2));
        lines += &text("name", (x - 8, MARGIN - 8), name);
    }
    let conclusion = text("remark", (MARGIN, y + 3 * ROW / 2), &trace.conclusion);
    let height = y + 2 * ROW;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\">\n{HEAD}{lines}{}{}{conclusion}</svg>\n",
        chart.arrows, chart.labels
    )
}

impl Chart<'_> {
    fn mark(&mut self, party: &Party, y: usize) -> Point {
        let column = self.processes.get_index_of(party.process.as_str());
        let x = MARGIN + column.unwrap_or(0) * COLUMN;
        let mut label = format!("{}: {}", party.line, party.statement);
        if let Some((end, _)) = label.char_indices().nth(LABEL) {
            label.replace_range(end.., "…");
        }
        self.labels += &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"3\"/>\n");
        self.labels += &text("statement", (x + 8, y + 13), &label);
        (x, y)
    }

    fn draw(&mut self, step: &TraceStep, y: usize) {
        let mover = self.mark(&step.mover, y);
        let here = step
            .receiver
            .as_ref()
            .map_or(mover, |receiver| self.mark(receiver, y));
        for transfer in &step.transfers {
            let in_flight = mep_base::grown(&mut self.in_flight, transfer.channel);
            let from = match transfer.kind {
                TransferKind::Sent(place) => {
                    in_flight.insert(place, here);
                    continue;
                }
                TransferKind::Received(place) => in_flight.remove(place),
                TransferKind::Copied(place) => in_flight[place],
                TransferKind::Rendezvous => mover,
            };
            self.arrows += &line("arrow", from, here);
            let middle = ((from.0 + here.0) / 2, (from.1 + here.1) / 2 - 3);
            self.labels += &text("message", middle, &transfer.text);
        }
        self.in_flight.truncate(step.channels);
    }
}

fn line(class: &str, (x1, y1): Point, (x2, y2): Point) -> String {
    format!("<line class=\"{class}\" x1=\"{x1}\" y1=\"{y1}\" x2=\"{x2}\" y2=\"{y2}\"/>\n")
}

fn text(class: &str, (x, y): Point, content: &str) -> String {
    let is_not_xml =
        |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}');
    let escaped = content.replace(is_not_xml, " ").replace('&', "&amp;");
    let escaped = escaped.replace('<', "&lt;").replace('>', "&gt;");
    format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{escaped}</text>\n")
}
