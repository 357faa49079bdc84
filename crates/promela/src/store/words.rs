//! Memory that the threads share, in huge pages: with ordinary ones, nearly each probe of a large table misses the TLB.

use super::OutOfMemory;
use memmap2::{MmapMut, UncheckedAdvice};
use std::sync::atomic::AtomicU64;

/// They start as zero, and take room only when they are touched.
pub struct Words {
    map: memmap2::MmapRaw,
}

impl Words {
    pub fn new(count: usize) -> Result<Self, OutOfMemory> {
        let bytes = count.checked_mul(size_of::<u64>()).ok_or(OutOfMemory)?;
        let map = MmapMut::map_anon(bytes).map_err(|_| OutOfMemory)?;
        // This is only advice, which a system may refuse.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map: map.into() })
    }

    /// Passes the words to `visit` in pieces, and gives each piece's memory back at once.
    pub fn drain(self, mut visit: impl FnMut(&[AtomicU64])) {
        const PIECE: usize = 1 << 22;
        for (index, piece) in self.chunks(PIECE).enumerate() {
            visit(piece);
            let start = index * PIECE * size_of::<u64>();
            // SAFETY: this changes only words that nothing reads again.
            _ = unsafe {
                self.map.unchecked_advise_range(
                    UncheckedAdvice::DontNeed,
                    start,
                    size_of_val(piece),
                )
            };
        }
    }
}

impl std::ops::Deref for Words {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the map is aligned to a page, writable, initialised, and reached only through these atomics.
        unsafe {
            std::slice::from_raw_parts(
                self.map.as_mut_ptr().cast(),
                self.map.len() / size_of::<u64>(),
            )
        }
    }
}

/// Starts to load a word that will soon be needed.
#[inline(always)]
pub fn prefetch(word: &AtomicU64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect but on timing, and all x86-64 processors have it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(word.as_ptr().cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(word.load(std::sync::atomic::Ordering::Relaxed));
}
