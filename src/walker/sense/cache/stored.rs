//! The cache's stored form: a version and a list of words.
//!
//! Rollback needs the cache, since it changes trajectories. But a walker is sound without it, so a version that is not
//! ours is dropped, and tuning the cache takes no migration: just raise `VERSION`.

use rapier3d::prelude::{Real, Vector};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{CacheState, GroundPatch, OpenGroundCache, SLEEP_INTERVAL};
use crate::check::is_sane;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    words: Vec<u32>,
}

impl Serialize for OpenGroundCache {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { version: VERSION, words: self.to_words() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for OpenGroundCache {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { version, words } = Stored::deserialize(deserializer)?;
        Ok(Self::from_words(&words).filter(|_| version == VERSION).unwrap_or_default())
    }
}

impl OpenGroundCache {
    fn to_words(self) -> Vec<u32> {
        let mut words = vec![
            self.time_left.to_bits(),
            self.area_time_left.to_bits(),
            self.colliders.into(),
            self.saw_sensor.into(),
        ];
        match self.state {
            CacheState::Unknown => words.push(0),
            CacheState::Unindexed => words.push(1),
            CacheState::Busy => words.push(2),
            CacheState::Asleep { poses, neighbours } => words.extend([3, poses, neighbours]),
            CacheState::Open { centre, range, stamp, patch } => {
                words.extend([4, stamp]);
                words.extend(centre.extend(range).to_array().map(Real::to_bits));
                match patch {
                    GroundPatch::Flat => words.push(0),
                    GroundPatch::Smooth => words.push(1),
                    GroundPatch::Sheet { corners } => words.extend(corners.map(pack)),
                }
            }
        }
        words
    }

    fn from_words(words: &[u32]) -> Option<Self> {
        let (&[time_left, area_time_left, colliders, saw_sensor], rest) = words.split_first_chunk()?;
        let state = match *rest {
            [0] => CacheState::Unknown,
            [1] => CacheState::Unindexed,
            [2] => CacheState::Busy,
            [3, poses, neighbours] => CacheState::Asleep { poses, neighbours },
            [4, stamp, x, y, z, range, ref patch @ ..] => {
                let patch = match *patch {
                    [0] => GroundPatch::Flat,
                    [1] => GroundPatch::Smooth,
                    [a, b, c] => GroundPatch::Sheet { corners: [a, b, c].map(unpack) },
                    _ => return None,
                };
                let centre = Vector::from([x, y, z].map(Real::from_bits));
                let range = Real::from_bits(range);
                (is_sane(centre) && range.is_finite()).then_some(CacheState::Open { centre, range, stamp, patch })?
            }
            _ => return None,
        };
        let [time_left, area_time_left] = [time_left, area_time_left].map(Real::from_bits);
        let is_sound = [time_left, area_time_left].iter().all(|time| (0.0..=SLEEP_INTERVAL).contains(time));
        is_sound.then_some(Self {
            state,
            time_left,
            area_time_left,
            colliders: colliders.try_into().ok()?,
            saw_sensor: saw_sensor != 0,
        })
    }
}

fn pack([x, y]: [i16; 2]) -> u32 {
    u32::from(x.cast_unsigned()) << 16 | u32::from(y.cast_unsigned())
}

fn unpack(word: u32) -> [i16; 2] {
    [(word >> 16) as i16, word as i16]
}
