//! One way of a bad connection, within this process.

/// A packet may take this share of the delay more or less, so that some overtake others.
const JITTER: f32 = 0.2;

#[derive(Clone, Copy)]
pub struct Quality {
    /// In ticks.
    pub delay: u64,
    /// The share of packets that are lost.
    pub loss: f32,
}

impl Quality {
    /// How many ticks after the client the server plays an input. That gives it time to come, even in a later packet.
    pub fn server_lag(self) -> u64 {
        (self.delay as f32 * (1.0 + JITTER)).ceil() as u64 + 3
    }
}

#[derive(Clone)]
pub struct Link<Packet> {
    /// With the tick at which each arrives.
    packets: Vec<(u64, Packet)>,
    rng: fastrand::Rng,
}

impl<Packet> Link<Packet> {
    pub fn new(seed: u64) -> Self {
        Self { packets: Vec::new(), rng: fastrand::Rng::with_seed(seed) }
    }

    pub fn send(&mut self, now: u64, packet: Packet, quality: Quality) {
        let delay = quality.delay as f32 * (1.0 + JITTER * (2.0 * self.rng.f32() - 1.0));
        if self.rng.f32() >= quality.loss {
            self.packets.push((now + delay.round() as u64, packet));
        }
    }

    pub fn receive(&mut self, now: u64) -> Vec<Packet> {
        self.packets.extract_if(.., |(due, _)| *due <= now).map(|(_, packet)| packet).collect()
    }
}
