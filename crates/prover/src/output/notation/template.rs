//! A template, cut at its arguments.

/// Where an argument stands, which decides whether it needs brackets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    First,
    Last,
    Inner,
    /// Between brackets or commas of the template's own.
    Enclosed,
}

#[derive(Clone, Debug)]
pub enum Part {
    Text(Box<str>),
    /// Counted from 0.
    Argument(usize, Slot),
}

#[derive(Clone, Debug)]
pub struct Template {
    pub parts: Vec<Part>,
}

const OPENINGS: [&str; 11] = [
    "(", "[", ",", ";", "|", "⟨", "⌊", "⌈", r"\langle", r"\lfloor", r"\lceil",
];
const CLOSINGS: [&str; 16] = [
    ")", "]", "}", ",", ";", "|", "⟩", "⌋", "⌉", r"\}", r"\rangle", r"\rfloor", r"\rceil",
    r"\right)", r"\right]", r"\right|",
];

fn slot(before: &str, after: &str) -> Slot {
    let before = before.trim_end();
    // A brace that follows nothing, as in `{#1}^2`, only groups.
    let opens_argument = before
        .strip_suffix('{')
        .is_some_and(|rest| rest.ends_with(|last: char| !last.is_whitespace()));
    let opens = opens_argument || OPENINGS.iter().any(|opening| before.ends_with(opening));
    let closes = |closing| after.trim_start().starts_with(closing);
    let is_unseen = |text: &str| text.chars().all(|next| " {}".contains(next));
    if opens && CLOSINGS.into_iter().any(closes) {
        Slot::Enclosed
    } else if is_unseen(before) {
        Slot::First
    } else if is_unseen(after) {
        Slot::Last
    } else {
        Slot::Inner
    }
}

impl Template {
    /// None unless each `#` is followed by an argument's number.
    pub fn new(text: &str, arity: usize) -> Option<Self> {
        let mut parts = Vec::new();
        let mut done = 0;
        for (hash, _) in text.match_indices('#') {
            let number = text[hash + 1..].chars().next()?.to_digit(10)? as usize;
            if !(1..=arity).contains(&number) {
                return None;
            }
            parts.push(Part::Text(text[done..hash].into()));
            done = hash + 2;
            parts.push(Part::Argument(
                number - 1,
                slot(&text[..hash], &text[done..]),
            ));
        }
        parts.push(Part::Text(text[done..].into()));
        Some(Self { parts })
    }

    pub fn has(&self, wanted: Slot) -> bool {
        let is_wanted = |part: &Part| matches!(*part, Part::Argument(_, slot) if slot == wanted);
        self.parts.iter().any(is_wanted)
    }
}
