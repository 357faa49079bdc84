//! Reads the text of a proof without sorts as a referee would, and proves each step from just what it cites.

use crate::support::{prove_within, read};
use mep::Status;
use std::collections::{BTreeSet, HashMap};

const WORK: u64 = 20_000_000;

/// The words of a formula, and what is between them.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let chunks = text
        .as_bytes()
        .chunk_by(move |one, next| is_word(one) == is_word(next));
    chunks.map(|chunk| std::str::from_utf8(chunk).unwrap())
}

fn variables(formula: &str) -> BTreeSet<&str> {
    tokens(formula)
        .filter(|word| word.starts_with(char::is_uppercase))
        .collect()
}

fn put(formula: &str, value: impl Fn(&str) -> Option<String>) -> String {
    tokens(formula)
        .map(|word| value(word).unwrap_or(word.into()))
        .collect()
}

fn closed(formula: &str) -> String {
    match Vec::from_iter(variables(formula)).join(",") {
        all if all.is_empty() => format!("({formula})"),
        all => format!("! [{all}] : ({formula})"),
    }
}

fn is_bound(variable: &str, formula: &str) -> bool {
    let mut binders = formula
        .split('[')
        .skip(1)
        .map(|rest| rest.split(']').next().unwrap());
    binders.any(|binder| binder.split(',').any(|bound| bound == variable))
}

/// The formula for one value of each free variable.
fn frozen(formula: &str) -> String {
    let is_free = |word: &str| word.starts_with(char::is_uppercase) && !is_bound(word, formula);
    put(formula, |word| {
        is_free(word).then(|| format!("frozen_{word}"))
    })
}

/// Splits at the separator where it is in no brackets.
fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (place, _) in text.match_indices(separator) {
        let before = &text[..place];
        if before.matches(['(', '[']).count() == before.matches([')', ']']).count() {
            parts.push(&text[start..place]);
            start = place + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

fn without_leading_quantifiers(mut formula: &str) -> &str {
    let is_unit = [" & ", " | ", " => ", " <=> "]
        .iter()
        .all(|connective| split(formula, connective).len() == 1);
    while is_unit && formula.starts_with("! [") {
        formula = formula.split_once("] : ").unwrap().1;
    }
    formula
}

#[derive(Default)]
struct Referee {
    /// By name or number. A line's formula has the suppositions of its block as conditions.
    formulas: HashMap<String, String>,
    /// What the new names mean.
    meanings: Vec<String>,
    /// By depth.
    suppositions: Vec<String>,
    arbitrary: Vec<String>,
    /// What is assumed or denied of the claim.
    opening: Vec<String>,
    last: String,
    claim: Option<String>,
}

/// Panics at the first step that does not follow. Returns the numbered lines.
pub fn review(proof: &str) -> Vec<String> {
    let mut referee = Referee::default();
    let mut numbered = Vec::new();
    let mut heading = "";
    let mut previous = "";
    let lines = Vec::from_iter(proof.split(",\n").map(str::trim_start)).join(", ");
    for line in lines.lines().filter(|line| !line.is_empty()) {
        let columns = Vec::from_iter(line.split("  ").map(str::trim).filter(|it| !it.is_empty()));
        let verdict = match columns[..] {
            _ if !line.starts_with(' ') => {
                heading = line;
                Ok(())
            }
            [name, formula] if heading == "Claim:" || heading == "Assumptions used:" => {
                referee.state(name, formula, heading == "Claim:");
                Ok(())
            }
            [text, ..] if text.starts_with("Let ") => {
                referee.name(&text[4..], columns.get(1).copied())
            }
            [label, text, ..] if label.ends_with('.') => {
                numbered.push(text.to_owned());
                let margin = line.len() - line[label.len() + 2..].trim_start().len();
                let depth = (margin - 6) / 4;
                referee.line(
                    label.trim_end_matches('.'),
                    depth,
                    text,
                    columns.get(2).copied(),
                )
            }
            [start] => {
                previous = start;
                Ok(())
            }
            [link, reason] => {
                let (sign, term) = link.split_once(' ').unwrap();
                let from = std::mem::replace(&mut previous, term);
                let step = if sign == "=" {
                    format!("{from} = {term}")
                } else {
                    format!("({from}) <=> ({term})")
                };
                referee.follows(&referee.supposed(&step), reason)
            }
            _ => Err("it is no line of a proof".into()),
        };
        verdict.unwrap_or_else(|why| panic!("{line}\n{why}\n{proof}"));
    }
    referee
        .conclude()
        .unwrap_or_else(|why| panic!("the end\n{why}\n{proof}"));
    numbered
}

type Verdict = Result<(), String>;

impl Referee {
    fn state(&mut self, name: &str, formula: &str, is_claim: bool) {
        if is_claim {
            self.claim = Some(formula.into());
        } else {
            self.formulas.insert(name.into(), formula.into());
        }
    }

    fn name(&mut self, text: &str, source: Option<&str>) -> Verdict {
        if let Some((name, body)) = text.split_once(" stand for ") {
            let sign = if name.starts_with("def") { "<=>" } else { "=" };
            self.meanings.push(format!("{name} {sign} ({body})"));
        } else if let Some((name, rest)) = text.split_once(" be a value of ") {
            let (variable, rest) = rest.split_once(" such that ").unwrap();
            let condition = rest.trim_end_matches(", if there is one");
            let met = put(condition, |word| (word == variable).then(|| name.into()));
            self.meanings
                .push(format!("(? [{variable}] : ({condition})) => ({met})"));
            if condition == rest {
                return self.follows(&met, source.unwrap().trim_start_matches("from "));
            }
        } else if text.contains(" value") {
            self.arbitrary.extend(
                text.split(" be ")
                    .next()
                    .unwrap()
                    .split(", ")
                    .map(Into::into),
            );
        }
        Ok(())
    }

    fn supposed(&self, formula: &str) -> String {
        let suppose = |inner, supposition| format!("({supposition}) => ({inner})");
        self.suppositions.iter().rfold(formula.into(), suppose)
    }

    fn line(&mut self, number: &str, depth: usize, text: &str, reason: Option<&str>) -> Verdict {
        let supposed = text
            .strip_prefix("Suppose ")
            .or(text.strip_prefix("Assume "));
        let formula = supposed.unwrap_or(text).replace("Contradiction", "$false");
        match supposed {
            Some(_) if depth == 0 => self.opening.push(format!("({formula})")),
            Some(_) => {
                self.suppositions.truncate(depth - 1);
                self.suppositions.push(formula.clone());
            }
            None => self.suppositions.truncate(depth),
        }
        self.last = self.supposed(&formula);
        if supposed.is_none() {
            let reason = reason.unwrap().trim_start_matches("by ");
            self.follows(&self.last, reason.split(", with ").next().unwrap())?;
        }
        self.formulas.insert(number.into(), self.last.clone());
        Ok(())
    }

    /// Values are put in where that needs no more than to replace a word.
    fn cited(&self, citation: &str) -> Option<String> {
        let (source, values) = citation.split_once(" [").unwrap_or((citation, "]"));
        if ["logic", "as distinct objects"].contains(&source)
            || source.starts_with("the meaning of ")
        {
            return None;
        }
        let formula = self.formulas.get(source.rsplit(" to ").next().unwrap());
        let formula = without_leading_quantifiers(
            formula.unwrap_or_else(|| panic!("nothing is called {source}")),
        );
        let values = split(&values[..values.len() - 1], ", ").into_iter();
        let values = Vec::from_iter(values.filter_map(|pair| pair.split_once(" := ")));
        Some(put(formula, |word| {
            let (_, value) = values.iter().find(|pair| pair.0 == word)?;
            (!is_bound(word, formula)).then(|| frozen(value))
        }))
    }

    fn follows(&self, formula: &str, reason: &str) -> Verdict {
        let mut premises = Vec::from_iter(
            split(reason, ", ")
                .into_iter()
                .filter_map(|it| self.cited(it)),
        );
        premises.extend(self.meanings.iter().cloned());
        entails(&premises, &frozen(formula))
    }

    /// The last line, under the opening and for all values of the arbitrary constants, must give the claim.
    fn conclude(&self) -> Verdict {
        let opening = [&self.opening[..], &["$true".into()]].concat().join(" & ");
        let shown = put(&format!("({opening}) => ({})", self.last), |word| {
            self.arbitrary
                .iter()
                .any(|name| name == word)
                .then(|| format!("Any_{word}"))
        });
        entails(&[shown], self.claim.as_deref().unwrap_or("$false"))
    }
}

fn entails(premises: &[String], conclusion: &str) -> Verdict {
    let axiom = |(number, premise): (usize, &String)| {
        format!("fof(a{number}, axiom, {}).\n", closed(premise))
    };
    let axioms: String = premises.iter().enumerate().map(axiom).collect();
    let problem = format!("{axioms}fof(goal, conjecture, {}).", closed(conclusion));
    match prove_within(&read(&problem), &[], WORK).status {
        Status::Theorem => Ok(()),
        other => Err(format!("{other}:\n{problem}")),
    }
}
