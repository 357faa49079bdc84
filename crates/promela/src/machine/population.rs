//! The processes that are known to be able to exist.

/// A proctype as the process with one number.
#[derive(Clone, Debug)]
pub struct Instance {
    pub pid: usize,
    pub proctype: usize,
    /// How many exist when it starts. The numbers of its own follow.
    pub earlier_channels: usize,
    /// For each local variable that no statement assigns, its values, if they have always been the same.
    pub constants: Vec<Option<Vec<i32>>>,
}

#[derive(Default)]
pub struct Population {
    pub instances: Vec<Instance>,
}

impl Instance {
    pub fn key(&self) -> (usize, usize, usize) {
        (self.pid, self.proctype, self.earlier_channels)
    }
}

impl Population {
    pub fn admit(&mut self, newcomer: Instance) {
        match self
            .instances
            .binary_search_by_key(&newcomer.key(), Instance::key)
        {
            Ok(at) => {
                for (known, new) in self.instances[at]
                    .constants
                    .iter_mut()
                    .zip(newcomer.constants)
                {
                    known.take_if(|known| Some(&*known) != new.as_ref());
                }
            }
            Err(at) => self.instances.insert(at, newcomer),
        }
    }

    /// The most processes that exist at once.
    pub fn size(&self) -> usize {
        self.instances.last().map_or(0, |instance| instance.pid + 1)
    }
}
