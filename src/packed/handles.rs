//! Handles: as they are for a save, and by name for a snapshot that goes to another world.

use rapier3d::prelude::*;

use super::names::{Name, Names};
use super::stream::{Pack, Reader, Writer};

/// The same name again takes one bit. A place has its sign in the lowest bit, so that a near one is a small number.
impl Pack for Name {
    fn write(&self, writer: &mut Writer<'_>) {
        let is_new = writer.last_name.replace(*self) != Some(*self);
        let [x, y, z] = self.place.map(|part| (part << 1 ^ part >> 15).cast_unsigned());
        writer.put(&is_new.then_some([self.size, x, y, z]));
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        if let Some([size, place @ ..]) = reader.take::<Option<[u16; 4]>>()? {
            reader.last_name =
                Some(Self { size, place: place.map(|part| (part >> 1).cast_signed() ^ -(part & 1).cast_signed()) });
        }
        reader.last_name
    }
}

/// The invalid handle takes one bit.
impl Pack for ColliderHandle {
    fn write(&self, writer: &mut Writer<'_>) {
        match writer.names {
            Some(names) => writer.put(&names.sets().1.get(*self).map(|collider| names.name_of(collider))),
            None => writer.put(&(*self != Self::invalid()).then(|| <[u32; 2]>::from(self.into_raw_parts()))),
        };
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let handle = match reader.names {
            Some(names) => reader.take::<Option<Name>>()?.and_then(|name| names.find(name)),
            None => {
                reader.take::<Option<[u32; 2]>>()?.map(|[index, generation]| Self::from_raw_parts(index, generation))
            }
        };
        Some(handle.unwrap_or(Self::invalid()))
    }
}

/// A body is named by its first collider. Without names, the two kinds of handle are stored alike.
impl Pack for RigidBodyHandle {
    fn write(&self, writer: &mut Writer<'_>) {
        let first = |names: &dyn Names| names.sets().0.get(*self)?.colliders().first().copied();
        writer.put(
            &writer.names.map_or(ColliderHandle(self.0), |names| first(names).unwrap_or(ColliderHandle::invalid())),
        );
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let collider: ColliderHandle = reader.take()?;
        let parent = |names: &dyn Names| names.sets().1.get(collider)?.parent();
        Some(reader.names.map_or(Self(collider.0), |names| parent(names).unwrap_or(Self::invalid())))
    }
}
