pub mod course;
mod first_person;
mod flight;
mod ladders;
mod ledges;
mod mixed;
mod origin_shifts;
mod walls;
mod water;
