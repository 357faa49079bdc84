//! Picking the next step of a run.

use crate::complain;
use fastrand::Rng;
use mep::verdicts::Simulation;
use std::io::Result;

/// The longest menu. A model with wide inputs has far more steps than anyone can read.
const MOST_CHOICES: usize = 300;

pub enum Choice {
    Step(usize),
    /// The run is over.
    None,
    Quit,
}

pub struct Chooser {
    rng: Rng,
    asks: bool,
}

impl Chooser {
    pub fn new(seed: u64, asks: bool) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            asks,
        }
    }

    pub fn choose(&mut self, run: &mut dyn Simulation) -> Result<Choice> {
        let most = if self.asks { MOST_CHOICES } else { 1 };
        let choices = run.choices(most, self.rng.u64(..));
        if choices.is_empty() {
            Ok(Choice::None)
        } else if self.asks {
            self.ask(&choices)
        } else {
            Ok(Choice::Step(0))
        }
    }

    fn ask(&mut self, choices: &[String]) -> Result<Choice> {
        let count = choices.len();
        for (number, choice) in (1..).zip(choices) {
            complain(format_args!("  [{number}] {choice}"));
        }
        loop {
            complain(format_args!(
                "Type a number up to {count}, nothing for a random step, or q to quit:"
            ));
            let mut line = String::new();
            if std::io::stdin().read_line(&mut line)? == 0 {
                return Ok(Choice::Quit);
            }
            match line.trim() {
                "q" => return Ok(Choice::Quit),
                "" => return Ok(Choice::Step(self.rng.usize(..count))),
                answer => {
                    if let Ok(number) = answer.parse::<usize>()
                        && (1..=count).contains(&number)
                    {
                        return Ok(Choice::Step(number - 1));
                    }
                }
            }
        }
    }
}
