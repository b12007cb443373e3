//! The cache's stored form: a version and a list of words.
//!
//! Rollback needs the cache, since it changes trajectories. But a walker is sound without it, so a version that is not
//! ours is dropped, and tuning the cache takes no migration: just raise `VERSION`.

use rapier3d::prelude::{Real, Vector};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::CacheState::{self, Asleep, Busy, Open, Unindexed, Unknown};
use super::area::Area;
use super::boundary::Boundaries;
use super::company::Sights;
use super::findings::Findings;
use super::patch::GroundPatch;
use super::{OpenGroundCache, SLEEP_INTERVAL};
use crate::check::is_sane;

const VERSION: u32 = 2;
const STATES: [CacheState; 5] = [Unknown, Unindexed, Busy, Open, Asleep];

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
    fn to_words(&self) -> Vec<u32> {
        let Findings { area, patch, stamp, neighbours } = self.findings;
        let mut words = vec![self.state as u32, self.colliders.into(), self.sights.0.into()];
        words.extend([self.time_left, self.area_time_left].map(Real::to_bits));
        words.extend([stamp, neighbours, patch.triangle]);
        words.extend(area.centre.extend(area.range).to_array().map(Real::to_bits));
        words.extend([area.boundaries, patch.plane].into_iter().flat_map(pack));
        words
    }

    fn from_words(words: &[u32]) -> Option<Self> {
        let (&[state, colliders, sights, time_left, area_time_left], words) = words.split_first_chunk()?;
        let (&[stamp, neighbours, triangle, x, y, z, range], words) = words.split_first_chunk()?;
        let (&boundaries, plane) = words.split_first_chunk()?;
        let centre = Vector::from([x, y, z].map(Real::from_bits));
        let area = Area { centre, range: Real::from_bits(range), boundaries: unpack(boundaries) };
        let patch = GroundPatch { plane: unpack(plane.try_into().ok()?), triangle };
        let times = [time_left, area_time_left].map(Real::from_bits);
        let is_sound = is_sane(centre)
            && (0.0..Real::MAX).contains(&area.range)
            && times.iter().all(|time| (0.0..=SLEEP_INTERVAL).contains(time));
        is_sound.then_some(Self {
            state: STATES.into_iter().find(|known| *known as u32 == state)?,
            findings: Findings { area, patch, stamp, neighbours },
            time_left: times[0],
            area_time_left: times[1],
            colliders: colliders.try_into().ok()?,
            sights: Sights(sights.try_into().ok()?),
            shortlist: Box::default(),
        })
    }
}

fn pack(boundaries: Boundaries) -> [u32; 3] {
    boundaries.0.map(|plane| u32::from_le_bytes(plane.map(i8::cast_unsigned)))
}

fn unpack(words: [u32; 3]) -> Boundaries {
    Boundaries(words.map(|word| word.to_le_bytes().map(u8::cast_signed)))
}
