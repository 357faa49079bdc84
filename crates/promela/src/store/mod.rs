//! The states that have been seen. The store grows by itself, and gives each state a number that never changes.

mod table;
mod tree;
mod words;

pub use table::{Id, hash};
pub use words::Words;

use crate::machine::States;
use std::ops::Range;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use tree::{Tree, Workspace};

/// The system gives no more memory, or the numbers have run out.
#[derive(Debug)]
pub struct OutOfMemory;

/// Threads add states under the read lock. The write lock is only for growing.
pub struct Store {
    tree: RwLock<Tree>,
    width: usize,
    plain_bytes: u64,
}

/// One thread's access to a store.
pub struct Handle<'a> {
    store: &'a Store,
    guard: Option<RwLockReadGuard<'a, Tree>>,
    workspace: Workspace,
    state: Vec<u8>,
}

impl Store {
    /// States are compressed once they take `plain_bytes`.
    pub fn new(width: usize, plain_bytes: u64) -> Result<Self, OutOfMemory> {
        Ok(Self {
            tree: RwLock::new(Tree::new(width)?),
            width,
            plain_bytes,
        })
    }

    pub fn handle(&self) -> Handle<'_> {
        Handle {
            store: self,
            guard: None,
            workspace: Workspace::default(),
            state: vec![0; self.width + size_of::<u64>()],
        }
    }

    fn enter(&self) -> RwLockReadGuard<'_, Tree> {
        self.tree.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Handle<'_> {
    /// Lets the store grow. A thread must call this now and then, and before it waits for another.
    pub fn pause(&mut self) {
        self.guard = None;
    }

    /// Gives the number of each state.
    pub fn add_all(&mut self, states: &States) -> Result<&[Id], OutOfMemory> {
        loop {
            let tree = self.guard.get_or_insert_with(|| self.store.enter());
            let Err(node) = tree.add_all(states.bytes(), &mut self.workspace) else {
                return Ok(&self.workspace.nodes[0].1);
            };
            self.pause();
            let mut tree = self
                .store
                .tree
                .write()
                .unwrap_or_else(PoisonError::into_inner);
            tree.grow(node, self.store.plain_bytes)?;
        }
    }

    /// The states that this thread has been the first to add, since the last call.
    pub fn take_new(&mut self) -> impl Iterator<Item = Range<Id>> {
        let root = self.workspace.nodes.first_mut();
        root.into_iter()
            .flat_map(|(cursor, _)| cursor.given.drain(..))
    }

    #[inline]
    pub fn state(&mut self, id: Id) -> &[u8] {
        let tree = self.guard.get_or_insert_with(|| self.store.enter());
        tree.read(0, id, &mut self.state);
        &self.state[..self.store.width]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn threads_agree_on_the_numbers_while_the_store_grows_and_is_compressed() {
        for (width, plain_bytes) in [(8, 0), (16, 0), (40, 100_000), (40, u64::MAX), (200, 0)] {
            let store = Store::new(width, plain_bytes).unwrap();
            let fill = |seed| {
                let mut rng = fastrand::Rng::with_seed(seed);
                let mut handle = store.handle();
                let mut numbers = HashMap::new();
                let mut new = 0;
                for _ in 0..300 {
                    let mut states = States::new(width);
                    for _ in 0..rng.usize(..100) {
                        let mut source = fastrand::Rng::with_seed(rng.u64(..20_000));
                        states.push(&(0..width).map(|_| source.u8(..4)).collect::<Vec<_>>());
                    }
                    for (state, &id) in states.iter().zip(handle.add_all(&states).unwrap()) {
                        assert_eq!(*numbers.entry(state.to_vec()).or_insert(id), id);
                    }
                    new += handle.take_new().flatten().count();
                    handle.pause();
                }
                (numbers, new)
            };
            let [(mut numbers, own), (others, foreign)] = std::thread::scope(|scope| {
                [1, 2]
                    .map(|seed| scope.spawn(move || fill(seed)))
                    .map(|thread| thread.join().unwrap())
            });
            for (state, id) in others {
                assert_eq!(*numbers.entry(state).or_insert(id), id);
            }
            assert_eq!(numbers.len(), own + foreign);
            let mut handle = store.handle();
            assert!(numbers.iter().all(|(state, &id)| handle.state(id) == state));
        }
    }
}
