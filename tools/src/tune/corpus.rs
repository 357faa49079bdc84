//! The training problems.

use fastrand::Rng;
use mep::Problem;
use mep_prover::portfolio::ProblemClass;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Example {
    pub path: String,
    pub problem: Arc<Problem>,
    pub class: ProblemClass,
    /// None if nobody knows.
    pub has_model: Option<bool>,
    /// A fifth of the families of problems steer nothing, so that over-fitting shows.
    pub is_held_out: bool,
}

/// Near twins have names that agree up to the third digit, or up to Mizar's `__`.
fn is_held_out(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let digits = name.match_indices(|it: char| it.is_ascii_digit());
    let third_digit = digits.map(|it| it.0).nth(2);
    let end = name.find("__").or(third_digit).unwrap_or(name.len());
    let mix = |hash: u64, byte| Rng::with_seed(hash ^ u64::from(byte)).u64(..);
    name[..end].bytes().fold(0, mix) % 5 == 0
}

/// Each list is a table with a heading, whose lines start with a path under `root` and an SZS status.
pub fn read(root: &Path, lists: &[PathBuf]) -> Result<Vec<Example>, Box<dyn Error + Send + Sync>> {
    let mut examples = Vec::new();
    for list in lists {
        let text = std::fs::read_to_string(list)
            .map_err(|error| format!("{}: {error}", list.display()))?;
        let lines: Vec<&str> = text.lines().skip(1).collect();
        let read_line = |line: &&str| {
            let mut fields = line.split('\t');
            let path = fields.next().unwrap_or_default();
            let status = fields.next().unwrap_or_default();
            let problem = mep::input::read_file(root.join(path), None)?;
            let has_model = (status != "Unknown")
                .then_some(matches!(status, "Satisfiable" | "CounterSatisfiable"));
            Ok(Example {
                path: path.into(),
                class: ProblemClass::of(&problem),
                problem: problem.into(),
                has_model,
                is_held_out: is_held_out(path),
            })
        };
        examples.extend(
            lines
                .par_iter()
                .map(read_line)
                .collect::<Result<Vec<_>, mep::input::InputError>>()?,
        );
    }
    Ok(examples)
}

/// Large problems, made from the theorems under `folder`, which must be FOF files from one library.
/// Each gets the axioms of many of the others, except for its own conjecture.
pub fn diluted(
    root: &Path,
    folder: &str,
    examples: &[Example],
) -> Result<Vec<Example>, Box<dyn Error + Send + Sync>> {
    const EVERY: usize = 4;
    let members: Vec<&Example> = examples
        .iter()
        .filter(|example| example.path.starts_with(folder) && example.has_model != Some(true))
        .collect();
    let texts = members
        .iter()
        .map(|member| {
            Ok(format!(
                "\n{}",
                std::fs::read_to_string(root.join(&member.path))?
            ))
        })
        .collect::<std::io::Result<Vec<_>>>()?;
    let statements = |member: usize| {
        texts[member]
            .split("\nfof(")
            .skip(1)
            .filter_map(|statement| statement.split_once(','))
    };
    let dilute = |member: usize| {
        let rng = &mut Rng::with_seed(member as u64);
        let others = rng.choose_multiple(
            0..members.len(),
            members.len() * (1 + member / EVERY % 3) / 6,
        );
        let axioms = others
            .into_iter()
            .flat_map(statements)
            .filter(|(_, rest)| rest.trim_start().starts_with("axiom"));
        let by_name: BTreeMap<&str, &str> = axioms.chain(statements(member)).collect();
        let text: String = by_name
            .iter()
            .map(|(name, rest)| format!("fof({name},{rest}\n"))
            .collect();
        let problem = mep::input::read("diluted.p", text.as_bytes(), None)?;
        let path = format!("{}+library", members[member].path);
        let is_held_out = members[member].is_held_out;
        Ok(Example {
            path,
            class: ProblemClass::of(&problem),
            problem: problem.into(),
            has_model: Some(false),
            is_held_out,
        })
    };
    (0..members.len())
        .into_par_iter()
        .step_by(EVERY)
        .map(dilute)
        .collect()
}
