//! The files that are built into the command.

use include_dir::Dir;

/// The files that the studio serves, which the program that calls [`run`](super::run) embeds.
pub struct Assets {
    /// A folder for each example world.
    pub examples: Dir<'static>,
    /// The page, with its scripts and styles.
    pub studio_page: Dir<'static>,
}

impl Assets {
    /// For a program that never starts the studio.
    pub const NONE: Self = Self { examples: Dir::new("", &[]), studio_page: Dir::new("", &[]) };
}
