//! `replay RULES SAVE_OUT [SAVE_IN]` answers the requests on standard input, with the seed 2012. Each binding has such a program.
//!
//! `replay --compile RULES PACK` writes a compiled pack.

use std::error::Error;
use std::fs;

use quipwright::{Rulebook, World};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let (rules, save_out, save_in) = match &args[..] {
        [flag, rules, pack] if flag == "--compile" => return Ok(fs::write(pack, Rulebook::load(rules)?.compile()?)?),
        [rules, save_out, save_in @ ..] => (rules, save_out, save_in.first()),
        _ => return Err("usage: replay RULES SAVE_OUT [SAVE_IN]".into()),
    };
    let mut world = World::new(&Rulebook::load(rules)?, 2012);
    if let Some(save) = save_in {
        world.load(&fs::read_to_string(save)?)?;
    }
    for request in std::io::stdin().lines() {
        println!("{}", world.dispatch(&request?));
    }
    Ok(fs::write(save_out, world.save())?)
}
