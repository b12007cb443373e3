mod course;
mod first_person;
mod flight;
mod ladders;
mod ledges;
mod mixed;
mod walls;
mod water;
