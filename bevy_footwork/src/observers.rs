//! What the plugin adds to an app that does not depend on rapier's schedule: messages, resources, types and observers.

use bevy::prelude::*;
use footwork::Walker;

use crate::camera::WalkerCamera;
use crate::controlled::Controlled;
use crate::fault::FootworkFault;
use crate::gait::{FootstepMessage, WalkerGait};
use crate::prediction::client::CorrectionMessage;
use crate::prediction::remote::RemoteWalker;
use crate::prediction::server::LatestSnapshot;
use crate::prediction::tick;
use crate::reports::{HitMessage, WalkerGround, WalkerMessage};
use crate::smoothing::Unsmoothed;
use crate::surfaces::ColliderSurface;
use crate::targeting::Targeting;
use crate::walkers::WalkerSettings;
use crate::{
    characters, controlled, dispatcher, hierarchy, loads, origin, pauses, shins, smoothing, targeting, teleports,
    triggers, walkers,
};

pub(crate) fn add(app: &mut App) {
    app.add_message::<FootworkFault>().add_message::<WalkerMessage>().add_message::<HitMessage>();
    app.add_message::<FootstepMessage>().add_message::<CorrectionMessage>();
    app.init_resource::<tick::FootworkTick>().init_resource::<pauses::PausedContexts>();
    app.init_resource::<triggers::Triggers>().init_resource::<loads::Carriers>();
    app.register_type::<WalkerSettings>().register_type::<WalkerGround>().register_type::<ColliderSurface>();
    app.register_type::<Targeting>().register_type::<Unsmoothed>();
    app.register_type::<WalkerGait>().register_type::<WalkerCamera>().register_type::<LatestSnapshot>();
    app.register_type::<tick::FootworkTick>();

    controlled::watch::<Walker>(app);
    app.add_observer(hierarchy::remake_colliders::<WalkerSettings>).add_observer(loads::drop_with_carry);
    app.add_observer(walkers::give_collider).add_observer(walkers::take_controller).add_observer(shins::remove);
    app.add_observer(characters::cancel_abilities).add_observer(targeting::stop_abilities);
    app.add_observer(teleports::shift).add_observer(dispatcher::install);
    app.add_observer(origin::shift_contexts).add_observer(origin::shift_abilities).add_observer(smoothing::shift);
    app.add_observer(origin::shift::<Controlled<Walker>>).add_observer(origin::shift::<Targeting>);
    app.add_observer(origin::shift::<WalkerGait>).add_observer(origin::shift::<WalkerCamera>);
    app.add_observer(origin::shift::<RemoteWalker>);
}
