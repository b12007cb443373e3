//! One tick of a navigator: find the way, see if it is there, go round things and others, and keep off drops.

use rapier3d::prelude::{Real, RigidBodyHandle, Vector};

use super::Navigator;
use super::arrival::{is_there, is_up_against};
use super::bearing::Bearing;
use super::bodies::is_loose;
use super::bypass::Way;
use super::crowd::KeptOff;
use super::drop_guard::Guard;
use super::goal::{Goal, Purpose};
use super::pace::{drive, is_settled, speed_for, stopping_distance};
use super::preference::Preference;
use super::terrain::Terrain;
use crate::Movement;
use crate::math::{capped, flatten};

/// It faces the way that it goes, unless it is slowed to less than this share. Its facing then tells others what it wants.
const HELD_UP: Real = 0.5;
/// This share of its speed takes it nowhere, but keeps it awake.
const STIRRING: Real = 1.0e-6;
/// Momentum within this cosine of its path keeps to that.
const ON_COURSE: Real = 0.998;
/// Ground whose normal is within this cosine of up is level.
const LEVEL: Real = 0.98;
/// It pushes something light for this many seconds with no gain before it looks for a way round.
const PUSHING_TIME: Real = 1.0;
/// It looks this many waypoints ahead for a way round something.
const MOST_BYPASSED: usize = 6;
/// It closes on what covers its goal at this rate, in 1/s. It measures that gap only now and then.
const COVER_RATE: Real = 4.0;
/// Along its path it goes down this many steps at once, as its feet may still be on the stair above the one that it plans from.
const STEPS_ON_PATH: Real = 2.0;

impl Navigator {
    pub(super) fn pursue(&mut self, terrain: &Terrain<'_>, movement: &mut Movement<'_>, goal: &Goal) {
        let senses = terrain.senses;
        if self.stays_at_rest(terrain, movement, goal) {
            return;
        }
        // A path that reaches it measures the way round what is between them.
        let has_way = self.route.request.as_ref().is_some_and(|request| request.reaches_goal);
        let goal = &if has_way { *goal } else { goal.in_sight(senses) };
        let bearing = self.bearing(terrain, movement, goal);
        let has_set_off = self.leave_rest(terrain, movement, goal);
        let Some(bearing) = bearing.filter(|_| has_set_off) else { return };
        let bearing = self.round_obstacles(terrain, goal, bearing);
        if goal.purpose != Purpose::Retreat && self.comes_to_rest(terrain, movement, goal, &bearing) {
            return;
        }

        let preferred =
            capped(bearing.velocity, self.grip.fastest(terrain, &self.route, &bearing, self.config.max_drop));
        // Against a belt, only what it gains on a goal that stands beside that counts.
        let drift = if goal.is_standing(senses) { goal.velocity } else { Vector::ZERO };
        self.progress.watch(
            terrain,
            bearing.awaited.unwrap_or(if bearing.gap.is_some() {
                capped(bearing.velocity - drift, terrain.top_speed)
            } else {
                preferred
            }),
            drift,
        );
        if bearing.reaches_goal
            && bearing.gap.is_some_and(|gap| gap.abs() <= senses.walker().config().body.radius)
            && !goal.is_standing(senses)
        {
            // To keep its place by a target that circles or creeps is to get somewhere.
            self.progress = Default::default();
        }
        let detour = self.config.clearance.and_then(|clearance| {
            let preference = Preference {
                velocity: preferred,
                awaited: bearing.awaited,
                distance: bearing.gap.filter(|_| goal.is_standing(senses)).unwrap_or(Real::MAX),
                to_link: bearing.leads_to_link.then_some(bearing.straight_for),
                clearance,
                priority: self.config.priority,
                held_up_for: self.progress.held_up_for(senses, preferred.length()),
                may_nudge: self.crowded_checks == 0 && !self.retreat.is_holding(),
                gives_way: !self.retreat.is_in_single_file(),
                target_body: goal.body,
                kept_off: goal.kept_off(senses).filter(|_| bearing.gap.is_some()),
            };
            self.avoidance.detour(terrain, &preference)
        });
        if self.retreat.consider(terrain, &self.route, self.avoidance.way_to_opponent(), self.config.priority) {
            self.turn_round();
        }
        let (going, speed) = terrain.level_velocity().normalize_and_length();
        let keeps_to_path = self.trusts_mesh(terrain)
            && (speed == 0.0 || going.dot(preferred) > ON_COURSE * preferred.length())
            && stopping_distance(senses, speed.max(preferred.length())) < bearing.safe_for;
        let velocity = match detour {
            Some(detour) => self.guarded(terrain, detour),
            None if keeps_to_path => preferred,
            None => self.guarded_above(terrain, preferred, STEPS_ON_PATH * senses.walker().config().ground.step_height),
        };
        // Asleep, it would seem to the one that it faces to have stopped for good.
        let must_stay_awake = velocity == Vector::ZERO && self.avoidance.way_to_opponent().is_some();
        let velocity = if must_stay_awake { preferred * STIRRING } else { velocity };
        let is_held_up = velocity.dot(preferred) < HELD_UP * preferred.length_squared();
        let travel = if is_held_up { preferred } else { velocity };
        drive(senses, movement, velocity, bearing.awaited.or(self.aim_from(senses)).unwrap_or(travel));
    }

    /// Starts afresh, towards a refuge or back towards its goal.
    pub(super) fn turn_round(&mut self) {
        self.route.forget_path();
        (self.progress, self.bypass, self.crowded_checks, self.is_goal_covered) = Default::default();
    }

    /// As much of `velocity` as leads over no drop. On a mesh it goes down none but by a link, as it might not get back.
    pub(super) fn guarded(&self, terrain: &Terrain<'_>, velocity: Vector) -> Vector {
        self.guarded_above(terrain, velocity, 0.0)
    }

    /// The same, but on a mesh it may go down a drop of `depth`.
    fn guarded_above(&self, terrain: &Terrain<'_>, velocity: Vector, depth: Real) -> Vector {
        let (senses, config) = (terrain.senses, terrain.senses.walker().config());
        let Some(max_drop) = self.config.max_drop.filter(|_| senses.walker().is_grounded()) else { return velocity };
        let off_mesh = terrain.offset_from_mesh();
        // The mesh may reach a little way onto a slope of ice.
        let may_slip = senses.view().has_surfaces()
            && senses.walker().ground().is_some_and(|ground| ground.normal.dot(senses.up()) < LEVEL);
        let is_on_mesh = |way: Vector, length: Real| {
            !may_slip
                && self.trusts_mesh(terrain)
                && off_mesh.is_some_and(|off| off.dot(way) <= 0.0 || off.length() < 0.2 * config.body.radius)
                && terrain.edge_along(way, length).is_none()
        };
        let max_drop = if off_mesh.is_some() && !self.progress.is_blocked() { depth.min(max_drop) } else { max_drop };
        let is_shut = |place: Vector| {
            terrain.is_well_within_shut_area(place)
                && !terrain.is_well_within_shut_area(senses.feet())
                && !self.progress.is_blocked()
        };
        Guard {
            senses,
            velocity: terrain.level_velocity(),
            in_air: None,
            max_drop,
            is_known_safe: &is_on_mesh,
            is_shut: &is_shut,
        }
        .safe_part(velocity)
    }

    /// Whether there is ground wherever the mesh says so. One that has stopped does not look out for floors that have gone.
    fn trusts_mesh(&self, terrain: &Terrain<'_>) -> bool {
        self.rest.is_none() && self.task.target().is_some() && !self.grip.doubts_ground() && !terrain.is_changing_mesh()
    }

    /// Steps out of someone's way if there is need, and returns whether it does.
    pub(super) fn makes_way(
        &mut self,
        terrain: &Terrain<'_>,
        movement: &mut Movement<'_>,
        expected: Option<RigidBodyHandle>,
        kept_off: Option<KeptOff>,
    ) -> bool {
        let velocity = self.making_way.velocity(terrain, self.config.clearance.unwrap_or(0.0), expected, kept_off);
        velocity
            .inspect(|_| movement.keep_off_ladders())
            .inspect(|velocity| drive(terrain.senses, movement, self.guarded(terrain, *velocity), Vector::ZERO))
            .is_some()
    }

    /// Whether it has got as far as it is going to, and has stopped.
    fn comes_to_rest(
        &mut self,
        terrain: &Terrain<'_>,
        movement: &mut Movement<'_>,
        goal: &Goal,
        bearing: &Bearing,
    ) -> bool {
        let (senses, stalled_for) = (terrain.senses, self.progress.stalled_for());
        let is_alone = !self.avoidance.is_detouring();
        let wanted = capped(bearing.velocity, terrain.top_speed);
        let is_stopped = || {
            !bearing.reaches_goal
                || senses.walker().hits().iter().any(|hit| !is_loose(senses, hit.collider))
                || self.guarded(terrain, wanted) != wanted
        };
        // The end of a path that falls short stays where it is, however the goal moves.
        let end = if bearing.reaches_goal { *goal } else { Goal { velocity: Vector::ZERO, ..*goal } };
        let has_arrived = bearing.gap.is_some_and(|gap| {
            is_there(senses, &end, gap, stalled_for)
                || (is_up_against(senses, gap, stalled_for, wanted) && is_stopped())
        });
        let is_under_something = self.is_goal_covered && goal.purpose != Purpose::Pass;
        let is_at_goal = || {
            bearing.reaches_goal
                && !is_under_something
                && goal.is_level(senses)
                && goal.purpose != Purpose::MakeDo
                && !goal.is_on_other_ground(senses)
        };
        // The mesh takes a goal that is just beyond a wall or an edge to be within reach.
        let is_kept_from_goal = is_alone
            && self.progress.is_blocked()
            && terrain.offset_from_mesh().is_some()
            && terrain.edge_along(goal.way(senses), goal.gap(senses)).is_some()
            && bearing.gap.is_some_and(|gap| gap < 4.0 * senses.walker().config().body.radius);
        let crowded_place = self.place_that_crowd_has(senses, goal);
        if !is_settled(senses) {
            return false;
        } else if has_arrived {
            self.arrive(terrain, movement, goal, is_at_goal(), None);
        } else if let Some((place, is_at_goal)) = crowded_place {
            self.arrive(terrain, movement, goal, is_at_goal, Some(place));
        } else if is_kept_from_goal {
            self.arrive(terrain, movement, goal, false, None);
        }
        has_arrived || crowded_place.is_some() || is_kept_from_goal
    }

    /// Turns `bearing` aside, if something that is not fixed stands in its way.
    fn round_obstacles(&mut self, terrain: &Terrain<'_>, goal: &Goal, mut bearing: Bearing) -> Bearing {
        let senses = terrain.senses;
        if self.progress.is_blocked() {
            self.fast_ground.note(terrain, goal);
        }
        let is_wanted =
            self.avoidance.has_seen_props() || self.fast_ground.is_known() || self.bypass.way_to_corner().is_some();
        if !is_wanted || bearing.awaited.is_some() {
            self.bypass.rest();
        } else if self.bypass.is_due(terrain) && is_settled(senses) {
            let (mut points, is_whole) = self.route.next_walk(MOST_BYPASSED);
            let ends_at_goal = is_whole && (bearing.reaches_goal || points.is_empty());
            if ends_at_goal {
                points.pop();
                points.push(goal.point);
            }
            let short_by = if ends_at_goal { goal.distance } else { 0.0 };
            let way = Way {
                points: &points,
                target: goal.body,
                short_by,
                is_blocked: self.progress.stalled_for() > PUSHING_TIME,
                must_be_on_end: goal.purpose != Purpose::Pass,
            };
            if let Some(finding) = self.bypass.plan(terrain, &way, self.fast_ground.obstacle(terrain)) {
                self.route.take_in(senses, finding);
            }
            if !is_whole && self.bypass.gap_to_cover().is_some_and(|gap| gap < senses.walker().config().body.radius) {
                self.route.shun_next_link();
            }
            self.is_goal_covered = is_whole && self.bypass.gap_to_cover().is_some();
        }
        if let Some(to_corner) = self.bypass.way_to_corner() {
            let (way, distance) = flatten(to_corner, senses.up()).normalize_and_length();
            let speed = speed_for(senses, distance, 0.6 * terrain.top_speed);
            bearing = Bearing { velocity: way * speed, straight_for: distance, gap: None, safe_for: 0.0, ..bearing };
        }
        self.is_goal_covered &= self.bypass.gap_to_cover().is_some();
        if let Some(gap) = self.bypass.gap_to_cover().filter(|_| self.is_goal_covered) {
            bearing.velocity = capped(bearing.velocity, (gap.max(0.0) * COVER_RATE).max(0.1 * terrain.top_speed));
            bearing.gap = Some(bearing.gap.map_or(gap, |to_goal| to_goal.min(gap)));
        }
        bearing
    }

    /// Where to head. There is none while it is on a link, a ladder or a ledge, which steer for themselves.
    #[cfg_attr(not(feature = "navigation"), allow(unused_variables))]
    fn bearing(&mut self, terrain: &Terrain<'_>, movement: &mut Movement<'_>, goal: &Goal) -> Option<Bearing> {
        #[cfg(feature = "navigation")]
        if let Some(chosen) = &terrain.mesh {
            let trip = super::trip::Trip {
                terrain,
                chosen,
                placed: chosen.placed,
                goal,
                config: &self.config,
                stalled_for: self.progress.stalled_for(),
                is_blocked: self.progress.is_blocked(),
                is_among_others: self.avoidance.is_detouring()
                    || (self.avoidance.has_seen_props() && !self.grip.doubts_ground())
                    || self.fast_ground.is_known(),
                is_in_traffic: self.avoidance.is_in_traffic()
                    && !self.avoidance.has_seen_props()
                    && goal.purpose != Purpose::MakeDo,
            };
            return self.route.bearing(movement, &trip, &mut self.progress);
        }
        // On a lift it may be over no mesh at all.
        self.route.awaited_link().is_none().then(|| {
            self.route.waypoints.clear();
            Bearing::straight_to(terrain.senses, goal)
        })
    }
}
