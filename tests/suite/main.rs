//! The product as its users meet it, through the library and the command. One binary, so that it links once.
#![cfg(feature = "cli")]

mod atlases;
mod audits;
mod building;
mod cameras;
mod checks;
mod corpus;
mod engine;
mod errors;
mod faults;
mod first_run;
mod fonts;
mod golden_sets;
mod goldens;
mod images;
mod layering;
mod limits;
mod nine_slices;
mod nothing_lost;
mod oracle;
mod outputs;
mod parents;
mod pipeline;
mod properties;
mod random_scene;
mod scenery;
mod shared_sheets;
mod shots;
mod strategies;
mod support;
mod texts;
mod tiled;
mod traces;
mod watching;
