//! The text of the packs that `use` brings in.

macro_rules! packs {
    ($($name:literal),*) => { [$(($name, include_str!(concat!($name, ".yaml")))),*] };
}

pub const PACKS: [(&str, &str); 18] = packs![
    "mind",
    "beliefs",
    "plans",
    "learning",
    "quality",
    "reiss",
    "occ",
    "ekman",
    "mood",
    "big-five",
    "manners",
    "perception",
    "transactions",
    "gossip",
    "consensus",
    "imitation",
    "relationships",
    "director"
];
