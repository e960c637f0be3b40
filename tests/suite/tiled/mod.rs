//! Tiled maps, from small files that each test writes to pictures drawn in letters.

mod corpus;
mod fixture;
mod formats;
mod layers;
mod objects;
mod orientations;
mod refusals;
mod scenery;
