//! One way of a bad connection, within this process.

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::marker::PhantomData;

/// Each packet takes this many ticks, so that some overtake others.
const DELAY: std::ops::RangeInclusive<usize> = 4..=7;
const LOSS: f32 = 0.15;

pub struct Link<T> {
    /// With the tick at which each arrives.
    packets: Vec<(usize, Vec<u8>)>,
    rng: fastrand::Rng,
    pub largest_packet: usize,
    message: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Link<T> {
    pub fn new(seed: u64) -> Self {
        Self { packets: Vec::new(), rng: fastrand::Rng::with_seed(seed), largest_packet: 0, message: PhantomData }
    }

    pub fn send(&mut self, now: usize, message: &T) -> postcard::Result<()> {
        let bytes = postcard::to_stdvec(message)?;
        self.largest_packet = self.largest_packet.max(bytes.len());
        if self.rng.f32() >= LOSS {
            self.packets.push((now + self.rng.usize(DELAY), bytes));
        }
        Ok(())
    }

    pub fn receive(&mut self, now: usize) -> postcard::Result<Vec<T>> {
        self.packets.extract_if(.., |(due, _)| *due <= now).map(|(_, bytes)| postcard::from_bytes(&bytes)).collect()
    }
}
