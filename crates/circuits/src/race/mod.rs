//! The race of the engines for the goals of one circuit.

mod guest;
mod host;

pub use guest::Guest;
pub use host::{Host, Submission};

use crate::{Certificate, Circuit, Goal};
use guest::GuestSearch;
use host::Ledger;
use mep_base::race::{Portfolio, Race, Schedule, Search, lock};
use mep_verdicts::Request;
use std::sync::{Arc, Mutex};

/// The engines that [`Request::engines`] can name. The caller chooses the guests.
pub const ENGINES: [&str; 4] = ["simulation", "bmc", "induction", "ic3"];

/// What a race is to decide. Goals are given by their index here.
pub struct Problem {
    pub circuit: Arc<Circuit>,
    pub goals: Vec<Goal>,
    /// Whether to spend a bounded share of work on making each trace a shortest one.
    pub shortens_traces: bool,
}

pub enum Finding<Message> {
    /// The checker has accepted this certificate. It comes at most once for a goal.
    Decided(usize, Certificate),
    /// No run of up to this many transitions refutes the goal. No checker has seen this.
    Depth(usize, usize),
    /// From [`Host::send`].
    Guest(Message),
}

/// Call [`Race::next`] until all that is wanted has come, and then [`Race::finish`].
/// Once all goals are closed and all guests are done, `next` gives `GaveUp`.
pub fn start<Message: Send + 'static>(
    problem: Problem,
    guests: Vec<Box<dyn Guest<Message>>>,
    request: &Request,
) -> Race<'_, Engines<Message>> {
    let schedule = Schedule::equal((0..guests.len()).collect());
    let engines = Engines {
        ledger: Arc::new(Ledger::new(problem)),
        guests: Mutex::new(guests.into_iter().map(Some).collect()),
    };
    Race::start(engines, schedule, request.race_settings())
}

pub struct Engines<Message> {
    ledger: Arc<Ledger>,
    guests: Mutex<Vec<Option<Box<dyn Guest<Message>>>>>,
}

impl<Message: Send + 'static> Portfolio for Engines<Message> {
    type Strategy = usize;
    type Evidence = Finding<Message>;

    fn start(&self, &number: &usize, _: u64) -> Box<dyn Search<Finding<Message>>> {
        let guest = lock(&self.guests)[number].take();
        let guest = guest.expect("a strategy starts once");
        Box::new(GuestSearch::new(guest, self.ledger.clone()))
    }
}
