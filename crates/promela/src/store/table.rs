//! A set of records of one length, which numbers them. Threads add to it with no lock.

use super::OutOfMemory;
use super::words::{Words, prefetch};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub type Id = u32;

/// A thread takes so many numbers at once.
const CHUNK: u64 = 1 << 10;
const FIRST_SLOTS: usize = 1 << 12;
/// A smaller table grows fourfold, and is at most half full.
const LARGE: usize = 1 << 22;
/// A table of this size may be four fifths full.
const HUGE: usize = 1 << 23;
const SEGMENT_WORDS: usize = 1 << 22;
/// How far the loads run ahead of the probes.
const AHEAD: usize = 12;

pub struct Table {
    /// Of a record.
    words: usize,
    /// Open addressing. A slot has the upper half of a hash, which also gives its position, and one more than a number.
    slots: Words,
    /// The records, by number. Each segment has `1 << segment_bits`.
    segments: Vec<Words>,
    segment_bits: u32,
    /// All numbers below it have been handed to threads.
    taken: AtomicU64,
}

/// The numbers that one thread may give out.
#[derive(Default)]
pub struct Cursor {
    pub free: Range<Id>,
    /// Those that it has given out, for its owner to clear.
    pub given: Vec<Range<Id>>,
    tags: Vec<u32>,
}

/// The table must grow first.
pub struct Full;

#[inline(always)]
fn words_of(record: &[u8]) -> impl Iterator<Item = u64> {
    record
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u64::from_le_bytes(bytes))
}

/// Folded multiplications, as in wyhash.
#[inline(always)]
pub fn hash(record: &[u8], seed: u64) -> u64 {
    let fold = |left: u64, right: u64| {
        let product = u128::from(left) * u128::from(right);
        product as u64 ^ (product >> 64) as u64
    };
    let mixed = words_of(record).fold(seed ^ 0x243f_6a88_85a3_08d3, |mixed, word| {
        fold(mixed ^ word, 0x9e37_79b9_7f4a_7c15)
    });
    fold(mixed, 0xd6e8_feb8_6659_fd93)
}

impl Table {
    pub fn new(words: usize) -> Result<Self, OutOfMemory> {
        let mut table = Self {
            words,
            slots: Words::new(FIRST_SLOTS)?,
            segments: Vec::new(),
            segment_bits: (SEGMENT_WORDS / words).ilog2(),
            taken: AtomicU64::new(0),
        };
        table.grow()?;
        Ok(table)
    }

    /// An empty table with room for all the numbers of this one, which count as taken.
    pub fn successor(&self, words: usize) -> Result<Self, OutOfMemory> {
        let mut table = Self::new(words)?;
        table.slots = Words::new(self.slots.len())?;
        table.taken = self.taken().into();
        table.grow()?;
        Ok(table)
    }

    pub fn taken(&self) -> u64 {
        self.taken.load(Relaxed)
    }

    pub fn record_bytes(&self) -> usize {
        self.words * size_of::<u64>()
    }

    fn slot_limit(&self) -> u64 {
        let slots = self.slots.len();
        (if slots < HUGE {
            slots / 2
        } else {
            slots / 5 * 4
        }) as u64
    }

    fn record_limit(&self) -> u64 {
        (self.segments.len() as u64) << self.segment_bits
    }

    /// Makes room for another chunk, unless another thread has.
    pub fn grow(&mut self) -> Result<(), OutOfMemory> {
        let wanted = self.taken() + CHUNK;
        while wanted > self.record_limit() {
            self.segments
                .push(Words::new(self.words << self.segment_bits)?);
        }
        if wanted <= self.slot_limit() {
            return Ok(());
        }
        let length = self.slots.len() * if self.slots.len() < LARGE { 4 } else { 2 };
        if length as u64 > 1 << Id::BITS {
            return Err(OutOfMemory);
        }
        // The slots are nearly in the order of their hashes, so both tables are passed through once.
        let old = std::mem::replace(&mut self.slots, Words::new(length)?);
        let slots = &*self.slots;
        old.drain(|piece| {
            for entry in piece
                .iter()
                .map(|slot| slot.load(Relaxed))
                .filter(|&entry| entry != 0)
            {
                let mut at = self.home((entry >> 32) as u32);
                while slots[at].load(Relaxed) != 0 {
                    at = (at + 1) & (length - 1);
                }
                slots[at].store(entry, Relaxed);
            }
        });
        Ok(())
    }

    #[inline(always)]
    fn home(&self, tag: u32) -> usize {
        ((u64::from(tag) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn record(&self, id: Id) -> &[AtomicU64] {
        let within = id as usize & ((1 << self.segment_bits) - 1);
        &self.segments[(id >> self.segment_bits) as usize][within * self.words..][..self.words]
    }

    /// The numbers of all records, in no order.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.slots
            .iter()
            .filter_map(|slot| (slot.load(Relaxed) as Id).checked_sub(1))
    }

    /// Gives each record's number. Those before a `Full` stay in the table.
    ///
    /// A probe has two loads that miss the cache, of the slot and of its record. Both are started well before.
    pub fn add_all(
        &self,
        records: &[u8],
        cursor: &mut Cursor,
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        let slots = &*self.slots;
        let records = records.chunks_exact(self.record_bytes());
        let mut tags = std::mem::take(&mut cursor.tags);
        tags.clear();
        tags.extend(records.clone().map(|record| (hash(record, 0) >> 32) as u32));
        for &tag in tags.iter().take(2 * AHEAD) {
            prefetch(&slots[self.home(tag)]);
        }
        ids.clear();
        for (at, (record, &tag)) in records.zip(&tags).enumerate() {
            if let Some(&later) = tags.get(at + 2 * AHEAD) {
                prefetch(&slots[self.home(later)]);
            }
            if let Some(&soon) = tags.get(at + AHEAD) {
                let entry = slots[self.home(soon)].load(Relaxed);
                prefetch(&self.record((entry as Id).saturating_sub(1))[0]);
            }
            ids.push(self.add(record, tag, cursor)?);
        }
        cursor.tags = tags;
        Ok(())
    }

    #[inline(always)]
    fn add(&self, record: &[u8], tag: u32, cursor: &mut Cursor) -> Result<Id, Full> {
        let slots = &*self.slots;
        let mut at = self.home(tag);
        loop {
            let mut entry = slots[at].load(Acquire);
            if entry == 0 {
                let id = self.write(record, cursor)?;
                let own = u64::from(tag) << 32 | u64::from(id + 1);
                match slots[at].compare_exchange(0, own, Release, Acquire) {
                    Ok(_) => return Ok(cursor.give()),
                    Err(other) => entry = other,
                }
            }
            if (entry >> 32) as u32 == tag {
                let id = entry as Id - 1;
                let pairs = self.record(id).iter().zip(words_of(record));
                if pairs.fold(0, |difference, (old, new)| {
                    difference | old.load(Relaxed) ^ new
                }) == 0
                {
                    return Ok(id);
                }
            }
            at = (at + 1) & (slots.len() - 1);
        }
    }

    /// Under the cursor's next number, which no other thread looks at until a slot has it.
    #[inline(always)]
    fn write(&self, record: &[u8], cursor: &mut Cursor) -> Result<Id, Full> {
        if cursor.free.is_empty() {
            let limit = self.slot_limit().min(self.record_limit());
            let more = |taken| (taken + CHUNK <= limit).then_some(taken + CHUNK);
            let start = self
                .taken
                .try_update(Relaxed, Relaxed, more)
                .map_err(|_| Full)?;
            cursor.free = start as Id..(start + CHUNK) as Id;
        }
        for (room, word) in self.record(cursor.free.start).iter().zip(words_of(record)) {
            room.store(word, Relaxed);
        }
        Ok(cursor.free.start)
    }
}

impl Cursor {
    #[inline(always)]
    fn give(&mut self) -> Id {
        let id = self.free.start;
        self.free.start += 1;
        match self.given.last_mut() {
            Some(last) if last.end == id => last.end += 1,
            _ => self.given.push(id..id + 1),
        }
        id
    }
}
