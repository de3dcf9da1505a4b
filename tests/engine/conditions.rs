use quipwright::Query;

use crate::support::*;

const DECLARATIONS: &str = "
facts:
  health: {type: number, default: 100}
  seen: flag
  attitude: {type: number, default: 0}
characters:
  mara: {facts: {weapon: shotgun, friend: otis}}
  otis: {facts: {weapon: axe, attitude(mara): 7}}
conditions:
  hurt: health < 40
  desperate: [hurt, not seen]
";

/// The condition, the facts, and whether it holds.
const CASES: &[(&str, &str, bool)] = &[
    ("x == 1", "x=1", true),
    ("x = 1", "x=2", false),
    ("x != 1", "x=2", true),
    ("x < 5", "x=5", false),
    ("x <= 5", "x=5", true),
    ("x > 5", "x=5.001", true),
    ("x >= 5", "x=4.999", false),
    ("x in 1..5", "x=1", true),
    ("x in 1..5", "x=5", true),
    ("x in 1..5", "x=5.5", false),
    ("x in (a, b)", "x=B", true),
    ("x in (1, b)", "x=2", false),
    ("x not in (a, b)", "x=c", true),
    ("x == 0", "x=-0.0", true),
    // No value and no default.
    ("x == 0", "", false),
    ("x != 0", "", true),
    ("x < 5", "", false),
    ("x >= 5", "", false),
    ("not (x >= 5)", "", true),
    ("x in -1..1", "", false),
    ("x in (0, false)", "", false),
    ("x == $y", "", false),
    ("x != $y", "", true),
    ("x < $y + 1", "x=0", false),
    ("x == $y / 0", "x=0 y=0", false),
    // Defaults.
    ("health == 100", "", true),
    ("x < $health - 50", "x=49", true),
    ("seen == false", "", true),
    ("has health", "", false),
    ("has health", "health=100", true),
    ("has x", "x=false", true),
    // A bare fact.
    ("x", "", false),
    ("x", "x=0", false),
    ("x", "x=false", false),
    ("x", "x=-2", true),
    ("x", "x=no", true),
    ("not seen", "", true),
    ("health", "", true),
    // Text and numbers.
    ("x == 5", "x=\"5\"", false),
    ("x == '5'", "x=5", false),
    ("x != 5", "x=five", true),
    ("x < 5", "x=a", false),
    ("x > $y", "x=b y=a", false),
    ("x == true", "x=1", true),
    ("x == 0", "x=false", true),
    ("x > 0", "x=true", true),
    ("x == \"true\"", "x=true", false),
    ("x == 9mm", "x=9MM", true),
    ("x == inf", "x=inf", true),
    (r#"x == "a\"b""#, r#"x="a\"b""#, true),
    // Negative numbers and arithmetic.
    ("x == -1", "x=-1", true),
    ("x>-1", "x=0", true),
    ("x in -5..-1", "x=-3", true),
    ("x in (-1, -2)", "x=-2", true),
    ("x == 2 - -1", "x=3", true),
    ("x == 1 + 2 * 3", "x=7", true),
    ("x == ($y + 1) * -2", "x=-6 y=2", true),
    ("x == $y % 3", "x=1 y=7", true),
    ("x == 7 / 2", "x=3.5", true),
    ("x in $y..$z", "x=2 y=1 z=2", true),
    ("x in ($y + 1)..5", "x=2 y=1", true),
    ("x < .5", "x=0.25", true),
    // Logic.
    ("a or b and c", "a=1", true),
    ("(a or b) and c", "a=1", false),
    ("not a and b", "b=1", true),
    ("not (a or b)", "b=1", false),
    ("not x == 1", "x=2", true),
    ("hurt", "health=39", true),
    ("not desperate", "health=39 seen=true", true),
    // Other characters, arguments and built-in facts.
    ("weapon == shotgun", "", true),
    ("otis->weapon == axe", "", true),
    ("friend->weapon == axe", "", true),
    ("friend->weapon == axe", "friend=mara", false),
    ("from->weapon == pike", "from=otis otis->weapon=pike", true),
    ("from->weapon == pike", "from->weapon=pike from=otis", true),
    ("weapon == pike", "mara->weapon=pike", true),
    ("self->weapon == pike", "weapon=pike", true),
    ("from->friend->weapon == axe", "from=mara", true),
    ("weapon != $friend->weapon", "", true),
    ("from->health == 100", "from=stranger", true),
    ("from->health == 100", "", false),
    ("otis->attitude($who) == 7", "", true),
    ("attitude($from) == 0", "from=otis", true),
    ("attitude($from) > 2", "from=otis attitude(OTIS)=3", true),
    ("attitude($from) == 0", "", false),
    ("on == go and who == mara and from == otis", "from=otis", true),
    ("friend != self", "", true),
    ("world.a.b == 1", "world.a.b=1", true),
    ("a.b == 1", "world.a.b=1", false),
    // As writers type them.
    ("WEAPON == Shotgun AND NOT Hurt", "", true),
    ("x == “two”", "x=two", true),
    ("x == ‘two’", "x=two", true),
    ("x\u{a0}≥\u{a0}−1", "x=-1", true),
    ("здоровье < 5 and оружие == ТОПОР", "Здоровье=1 оружие=топор", true),
    ("生命 < 5 and 武器 == 斧", "生命=1 武器=斧", true),
    ("caf\u{e9} == cr\u{e8}me", "CAFE\u{301}=cre\u{300}me", true),
    ("x == STRASSE", "x=straße", true),
];

#[test]
fn each_condition_means_what_the_manual_says() {
    for (condition, typed, holds) in CASES {
        let mut world = world(&format!("{DECLARATIONS}rules:\n  - id: r\n    when: {condition}\n"));
        let facts = facts(typed);
        assert_eq!(
            !best(&mut world, with(Query::on("go").who("mara"), &facts)).is_empty(),
            *holds,
            "`{condition}` with {typed}"
        );
        if !typed.contains("from") {
            facts.iter().for_each(|(key, value)| world.set("mara", key, value).unwrap());
            assert_eq!(
                !best(&mut world, Query::on("go").who("mara")).is_empty(),
                *holds,
                "`{condition}` with {typed} stored"
            );
        }
    }
}

#[test]
fn a_quote_that_is_never_closed_is_pointed_at() {
    for opening in ['"', '\'', '“'] {
        let error = quipwright::Rulebook::from_yaml(&format!("rules:\n  - when: name == {opening}Ann and gold > 1"))
            .unwrap_err();
        let found = &error.diagnostics()[0];
        assert_eq!((found.hint(), found.column()), (Some("this quote is never closed"), 19));
    }
}
