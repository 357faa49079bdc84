//! The instances that the tableau strategies on one preparation pass to each other.

use crate::logic::{Clause, Derivation, Graft, StepId, Term, TermMap};
use hashbrown::HashMap;
use std::sync::{Arc, Mutex};

struct Shared {
    derivation: Derivation,
    /// Each instance with the number of the member that gave it.
    instances: Vec<(usize, StepId, Box<[Term]>)>,
    members: usize,
}

/// One strategy's end of the pool.
pub struct Pool {
    shared: Arc<Mutex<Shared>>,
    common_steps: usize,
    member: usize,
    read: usize,
    outgoing: Vec<(StepId, Box<[Term]>)>,
    /// Steps and terms, on their way out and in.
    exports: (Graft, TermMap),
    imports: (Graft, TermMap),
    clauses: HashMap<StepId, Clause>,
}

impl Pool {
    /// For strategies whose derivations all continue `common`.
    pub fn new(common: &Derivation) -> Self {
        let shared = Shared { derivation: common.clone(), instances: Vec::new(), members: 0 };
        Self::end(Arc::new(Mutex::new(shared)), common.steps.len(), 0)
    }

    fn end(shared: Arc<Mutex<Shared>>, common_steps: usize, member: usize) -> Self {
        let [exports, imports] = [(); 2].map(|()| (Graft::sharing(common_steps), TermMap::new()));
        Self { shared, common_steps, member, read: 0, outgoing: Vec::new(), exports, imports, clauses: HashMap::new() }
    }

    /// An end for one more strategy.
    pub fn join(&self) -> Self {
        let member = self.shared.lock().map_or(0, |mut shared| {
            shared.members += 1;
            shared.members
        });
        Self::end(self.shared.clone(), self.common_steps, member)
    }

    pub fn offer(&mut self, step: StepId, values: &[Term]) {
        self.outgoing.push((step, values.into()));
    }

    /// Hands in what was offered, and passes on to `receive` some of what others have handed in.
    pub fn exchange(&mut self, own: &mut Derivation, mut receive: impl FnMut(&mut Derivation, &Clause, &[Term])) {
        const BATCH: usize = 200;
        let Ok(mut guard) = self.shared.lock() else { return };
        let shared = &mut *guard;
        for (step, mut values) in self.outgoing.drain(..) {
            let step = shared.derivation.graft(own, step, &mut self.exports.0);
            values
                .iter_mut()
                .for_each(|value| *value = shared.derivation.terms.import(&own.terms, *value, &mut self.exports.1));
            shared.instances.push((self.member, step, values));
        }
        let unread = shared.instances[self.read..].iter().inspect(|_| self.read += 1);
        for (_, step, values) in unread.filter(|instance| instance.0 != self.member).take(BATCH) {
            let step = own.graft(&shared.derivation, *step, &mut self.imports.0);
            let values: Vec<Term> = values
                .iter()
                .map(|&value| own.terms.import(&shared.derivation.terms, value, &mut self.imports.1))
                .collect();
            let clause = self.clauses.entry(step).or_insert_with(|| own.clause(step, false));
            receive(own, clause, &values);
        }
    }
}
