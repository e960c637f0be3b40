//! The product as its users meet it, through the library and the command. One binary, so that it links once.
#![cfg(feature = "cli")]

mod atlases;
mod audits;
mod checks;
mod corpus;
mod engine;
mod errors;
mod faults;
mod first_run;
mod golden_sets;
mod goldens;
mod images;
mod layering;
mod limits;
mod nothing_lost;
mod oracle;
mod outputs;
mod pipeline;
mod properties;
mod random_scene;
mod shots;
mod strategies;
mod support;
mod tiled;
mod traces;
mod watching;
