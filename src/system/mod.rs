//! Memory and threads, either of which the system may refuse. Containers and CI runners often do.

pub(crate) mod memory;
pub(crate) mod threads;
