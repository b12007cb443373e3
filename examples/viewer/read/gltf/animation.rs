//! A file's animations, as clips.

use super::accessor::Accessors;
use super::document::{Document, Json};
use super::nodes::skeleton_of;
use crate::read::Clip;
use crate::read::clip::{Channel, Curve, Property};
use crate::read::error::{Cause, Warnings, damaged};
use crate::read::folder::Folder;
use rapier3d::glamx::Vec4;
use serde_json::Value;
use std::collections::HashSet;

/// A file's clips, and the names of the nodes that their channels are numbered by.
pub fn parse(bytes: &[u8], folder: Folder, warnings: &mut Warnings) -> Result<(Vec<Clip>, Vec<String>), Cause> {
    let document = Document::open(bytes)?;
    Ok((clips_of(&mut Accessors::new(&document, folder), warnings)?, skeleton_of(&document).names))
}

/// The names of a file's clips, and whether it has a skin. No buffer is read.
pub fn names_of_clips(bytes: &[u8]) -> Result<(Vec<String>, bool), Cause> {
    let Document { root, .. } = Document::open(bytes)?;
    let names = root["animations"].list().iter().map(|clip| clip["name"].as_str().unwrap_or_default().to_owned());
    Ok((names.collect(), !root["skins"].list().is_empty()))
}

/// A damaged clip is only a warning while there are others.
pub fn clips_of(accessors: &mut Accessors, warnings: &mut Warnings) -> Result<Vec<Clip>, Cause> {
    let mut clips = Vec::new();
    let mut fault = None;
    let mut taken = HashSet::new();
    for (index, animation) in accessors.document.root["animations"].list().iter().enumerate() {
        let name =
            animation["name"].as_str().filter(|name| !name.is_empty()).map_or_else(|| index.to_string(), str::to_owned);
        let name = if taken.insert(name.clone()) { name } else { format!("{name}#{}", index + 1) };
        let channels =
            animation["channels"].list().iter().map(|channel| channel_of(channel, animation, accessors, warnings));
        match channels.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>() {
            Ok(channels) if channels.is_empty() => {
                warnings.add(format!("the clip {name} moves no joint, and is left out"))
            }
            Ok(channels) => clips.push(Clip::new(name, channels)),
            Err(cause) => {
                warnings.add(format!("the clip {name} is left out: {cause}"));
                fault = Some(cause);
            }
        }
    }
    fault.filter(|_| clips.is_empty()).map_or(Ok(clips), Err)
}

fn channel_of(
    channel: &Value,
    animation: &Value,
    accessors: &mut Accessors,
    warnings: &mut Warnings,
) -> Result<Option<Channel>, Cause> {
    let target = &channel["target"];
    let (property, width) = match target["path"].as_str().filter(|_| !target["node"].is_null()) {
        Some("translation") => (Property::Translation, 3),
        Some("rotation") => (Property::Rotation, 4),
        Some("scale") => (Property::Scale, 3),
        _ => {
            warnings.add("animation of anything but joints, such as of morphs, is left out");
            return Ok(None);
        }
    };
    let (node, _) = accessors.document.entry("nodes", &target["node"])?;
    let sampler = channel["sampler"].whole().map_or(&Value::Null, |index| &animation["samplers"][index]);
    let (curve, values_per_key) = match sampler["interpolation"].as_str() {
        Some("STEP") => (Curve::Step, 1),
        Some("CUBICSPLINE") => (Curve::Spline, 3),
        _ => (Curve::Linear, 1),
    };
    let times: Vec<_> = accessors.read(&sampler["input"], &[1])?.rows().map(|[time]| time).collect();
    let values: Vec<_> = accessors.read(&sampler["output"], &[width])?.rows().map(Vec4::from).collect();
    accessors.buffers.spend(times.len() + values.len(), size_of::<Vec4>())?;
    let is_sound = !times.is_empty()
        && times.is_sorted()
        && times.iter().all(|time| time.is_finite())
        && values.len() == times.len() * values_per_key
        && values.iter().all(|value| value.is_finite());
    if is_sound {
        Ok(Some(Channel { node, property, curve, times, values }))
    } else {
        Err(damaged("a channel's keys are out of order, missing or not finite"))
    }
}
