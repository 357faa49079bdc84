//! Random automata and transducers, against a search of all words up to length 5.

use crate::support::{check_with, model, request, seeds};
use fastrand::Rng;
use mep_regular::{Certificate, Invariant};
use mep_verdicts::System;
use std::collections::BTreeSet;

const LETTERS: [&str; 3] = ["a", "b", "c"];
const MAX_SIZE: usize = 5;

type Word = Vec<usize>;
/// The letter that is read and the one that is written. None is an empty move.
type Label = Option<(usize, usize)>;

/// State 0 is the initial one. An automaton is a transducer that copies.
#[derive(Default)]
struct Machine {
    edges: Vec<(usize, Label, usize)>,
    loops: Vec<usize>,
    accepting: Vec<usize>,
}

impl Machine {
    /// A chain of states with further edges, so that it accepts something and seldom everything.
    fn random(rng: &mut Rng, length: usize, changes: bool) -> Self {
        let label = |rng: &mut Rng| {
            let read = rng.usize(..LETTERS.len());
            let is_changed = changes && rng.u8(..3) > 0;
            Some((
                read,
                if is_changed {
                    rng.usize(..LETTERS.len())
                } else {
                    read
                },
            ))
        };
        let mut machine = Self::default();
        for state in 0..length {
            machine.edges.push((state, label(rng), state + 1));
        }
        for _ in 0..rng.usize(1..if changes { 8 } else { 4 }) {
            let source = rng.usize(..=length);
            let target = if rng.bool() {
                source
            } else {
                rng.usize(..=length)
            };
            let label = if rng.u8(..8) == 0 { None } else { label(rng) };
            machine.edges.push((source, label, target));
        }
        let odds = if changes { 7 } else { 2 };
        machine.loops = [0, length]
            .into_iter()
            .filter(|_| rng.u8(..8) < odds)
            .collect();
        machine.accepting = vec![length];
        machine
    }

    fn text(&self, name: &str) -> String {
        let list =
            |states: &[usize]| Vec::from_iter(states.iter().map(usize::to_string)).join(", ");
        let mut text = format!("{name} {{ init: 0; loop: {};", list(&self.loops));
        for &(source, label, target) in &self.edges {
            let label = match label {
                None => String::new(),
                Some((read, _)) if name != "Transition" => LETTERS[read].into(),
                Some((read, written)) => format!("{}/{}", LETTERS[read], LETTERS[written]),
            };
            text += &format!(" {source} -> {target} {label};");
        }
        // An edge that nothing reaches puts each letter in the alphabet.
        if name == "Bad" {
            text += " x -> x a; x -> x b; x -> x c;";
        }
        format!("{text} accepting: {}; }}\n", list(&self.accepting))
    }

    fn outputs(&self, word: &[usize]) -> BTreeSet<Word> {
        let mut seen = BTreeSet::new();
        let mut pending = vec![(0, Word::new())];
        while let Some((state, written)) = pending.pop() {
            if !seen.insert((state, written.clone())) {
                continue;
            }
            let next = word.get(written.len()).copied();
            let longer = |letter| [&written[..], &[letter]].concat();
            for &(_, label, target) in self.edges.iter().filter(|edge| edge.0 == state) {
                match label {
                    None => pending.push((target, written.clone())),
                    Some((read, letter)) if next == Some(read) => {
                        pending.push((target, longer(letter)))
                    }
                    Some(_) => (),
                }
            }
            if let Some(letter) = next.filter(|_| self.loops.contains(&state)) {
                pending.push((state, longer(letter)));
            }
        }
        seen.retain(|(state, written)| {
            self.accepting.contains(state) && written.len() == word.len()
        });
        seen.into_iter().map(|(_, written)| written).collect()
    }

    fn accepts(&self, word: &[usize]) -> bool {
        !self.outputs(word).is_empty()
    }
}

fn words(size: usize) -> impl Iterator<Item = Word> {
    let count = LETTERS.len();
    let word = move |number: usize| {
        (0..size)
            .map(|at| number / count.pow(at as u32) % count)
            .collect()
    };
    (0..count.pow(size as u32)).map(word)
}

struct Sample {
    initial: Machine,
    step: Machine,
    bad: Machine,
}

impl Sample {
    /// Most random systems fail at once or never, so each third seed looks for one with a longer run.
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let is_wanted = |sample: &Self| {
            !seed.is_multiple_of(3) || sample.least_run(3).is_some_and(|run| run.1 > 2)
        };
        std::iter::repeat_with(|| Self::random(rng))
            .find(is_wanted)
            .unwrap()
    }

    fn random(rng: &mut Rng) -> Self {
        let [initial, step, bad] = [1..3, 1..4, 2..5].map(|lengths| rng.usize(lengths));
        Self {
            initial: Machine::random(rng, initial, false),
            step: Machine::random(rng, step, true),
            bad: Machine::random(rng, bad, false),
        }
    }

    fn text(&self) -> String {
        self.initial.text("Initial") + &self.step.text("Transition") + &self.bad.text("Bad")
    }

    /// The size and the number of states of the least counterexample.
    fn least_run(&self, max_size: usize) -> Option<(usize, usize)> {
        (0..=max_size).find_map(|size| {
            let mut level: Vec<Word> = words(size)
                .filter(|word| self.initial.accepts(word))
                .collect();
            let mut seen = BTreeSet::from_iter(level.clone());
            let mut length = 1;
            while !level.is_empty() {
                if level.iter().any(|word| self.bad.accepts(word)) {
                    return Some((size, length));
                }
                let next = level.iter().flat_map(|word| self.step.outputs(word));
                level = next.filter(|word| seen.insert(word.clone())).collect();
                length += 1;
            }
            None
        })
    }

    fn is_proved_by(&self, invariant: &Invariant) -> bool {
        let has = |word: &Word| {
            let step = |state, &letter: &usize| {
                let state: &mep_regular::InvariantState = state;
                invariant
                    .states
                    .get(*state.next.get(LETTERS[letter])? as usize)
            };
            let end = invariant
                .states
                .first()
                .and_then(|first| word.iter().try_fold(first, step));
            end.is_some_and(|state| state.accepting)
        };
        (0..=MAX_SIZE).flat_map(words).all(|word| match has(&word) {
            true => !self.bad.accepts(&word) && self.step.outputs(&word).iter().all(has),
            false => !self.initial.accepts(&word),
        })
    }
}

#[test]
fn each_engine_agrees_with_brute_force() {
    let engines = ["learning", "abstraction", "quotients"];
    let mut proofs = [0; 3];
    let mut long_runs = 0;
    for seed in seeds(150) {
        let sample = Sample::new(seed);
        let text = sample.text();
        let expected = sample.least_run(MAX_SIZE);
        long_runs += usize::from(expected.is_some_and(|(_, length)| length > 2));
        for (engine, proofs) in engines.iter().zip(&mut proofs) {
            let report = check_with(&text, "1", &request(&[engine], 1_500_000));
            let found = report.extent().filter(|extent| extent.0 <= MAX_SIZE);
            assert_eq!(found, expected, "{engine}\n{text}");
            if let Some(Certificate::Invariant(invariant)) = &report.certificate {
                assert!(sample.is_proved_by(invariant), "{engine}\n{text}");
                *proofs += 1;
            }
        }
    }
    assert!(
        long_runs >= 10 && proofs.iter().all(|&count| count >= 30),
        "{long_runs} {proofs:?}"
    );
}

#[test]
fn a_corrupted_invariant_is_rejected_unless_it_still_is_one() {
    let mut rejections = 0;
    for seed in seeds(100) {
        let sample = Sample::new(seed);
        let text = sample.text();
        let report = check_with(&text, "1", &request(&["learning"], 300_000));
        let Some(Certificate::Invariant(original)) = report.certificate else {
            continue;
        };
        let rng = &mut Rng::with_seed(seed);
        for _ in 0..8 {
            let mut invariant = original.clone();
            let count = invariant.states.len();
            let state = &mut invariant.states[rng.usize(..count)];
            let letter = LETTERS[rng.usize(..LETTERS.len())];
            match rng.u8(..3) {
                0 => state.accepting ^= true,
                1 => _ = state.next.remove(letter),
                _ => _ = state.next.insert(letter.into(), rng.u32(..count as u32)),
            }
            let is_sound = sample.is_proved_by(&invariant);
            let verdict = model(&text, "1").verify(0, &Certificate::Invariant(invariant));
            assert!(is_sound || verdict.is_err(), "{seed}\n{text}");
            rejections += usize::from(verdict.is_err());
        }
    }
    assert!(rejections >= 100, "{rejections}");
}
