//! The cache's stored form: a version and a list of words.
//!
//! Rollback needs the cache, since it changes trajectories. But a walker is sound without it, so a version that is not
//! ours is dropped, and tuning the cache takes no migration: just raise `VERSION`.

use rapier3d::prelude::{Real, Vector};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::area::Area;
use super::boundary::Boundaries;
use super::{CacheState, GroundPatch, OpenGroundCache, SLEEP_INTERVAL};
use crate::check::is_sane;

const VERSION: u32 = 2;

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
            CacheState::Open { area, patch, stamp, neighbours } => {
                words.extend([4, stamp, neighbours]);
                words.extend(area.centre.extend(area.range).to_array().map(Real::to_bits));
                words.extend(area.boundaries.0.map(|plane| u32::from_le_bytes(plane.map(i8::cast_unsigned))));
                match patch {
                    GroundPatch::Flat => words.push(0),
                    GroundPatch::Smooth => words.push(1),
                    GroundPatch::Sheet { triangle } => words.extend([2, triangle]),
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
            [4, stamp, neighbours, x, y, z, range, ref rest @ ..] => {
                let (planes, patch) = rest.split_first_chunk()?;
                let patch = match *patch {
                    [0] => GroundPatch::Flat,
                    [1] => GroundPatch::Smooth,
                    [2, triangle] => GroundPatch::Sheet { triangle },
                    _ => return None,
                };
                let area = Area {
                    centre: Vector::from([x, y, z].map(Real::from_bits)),
                    range: Real::from_bits(range),
                    boundaries: Boundaries(planes.map(|word| word.to_le_bytes().map(u8::cast_signed))),
                };
                let is_sound = is_sane(area.centre) && area.range.is_finite() && area.range > 0.0;
                is_sound.then_some(CacheState::Open { area, patch, stamp, neighbours })?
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
