//! Every bound on content, in one place. `docs/limits.md` states them for users.

/// Bytes in one rule file or imported script.
pub const FILE_BYTES: usize = 256 << 20;
/// Rules in one rulebook.
pub const RULES: usize = 2_000_000;
/// Levels of YAML, of brackets in a condition, and of includes in an imported script.
pub const NESTING: usize = 64;
/// How many blocks of Yarn can be inside one another. Each `elseif` is inside the block before it.
pub const YARN_BLOCKS: usize = 128;
/// What aliases may add to a file, counted in bytes of text, beyond `ALIAS_GROWTH` times its size.
pub const ALIAS_BYTES: usize = 16 << 20;
pub const ALIAS_GROWTH: usize = 4;
/// Parts of a named condition or a group of lines, with those that it names written out.
pub const EXPANDED_SIZE: usize = 10_000;
/// Levels of the same.
pub const EXPANDED_DEPTH: usize = 256;
/// Pairs of an event and a speaker that rules with lists may add to a rulebook.
pub const LISTED_PAIRS: usize = 8_000_000;
/// Arguments of one fact.
pub const FACT_ARGUMENTS: usize = 8;
/// The size of a weight, of a bonus, and of their sum in one rule.
pub const SCORE: f64 = 1_000_000.0;
/// Seconds in one duration: ten years.
pub const DURATION_SECONDS: f64 = 10.0 * 365.0 * 86_400.0;
/// Diagnostics kept from one load. The rest are counted.
pub const DIAGNOSTICS: usize = 1_000;
/// Notes of each kind that a world keeps until the game takes them.
pub const NOTES: usize = 1_000;
/// Names from the game that no rule knows, which one world checks for typos.
pub const UNKNOWN_NAMES: usize = 10_000;
/// Work of one call or one step of a tick, in units of about one fact read, and what each character and rule adds.
pub const CALL_WORK: usize = 4_000_000;
pub const CALL_WORK_FOR_A_CHARACTER: usize = 2_000;
pub const CALL_WORK_FOR_A_RULE: usize = 50;
/// What each character adds to the work of all the steps in one second of a tick. It is enough to make a plan.
pub const TICK_WORK_FOR_A_CHARACTER: usize = 50_000;
/// Text and new facts of one call or one second of a tick, and what each character adds.
pub const CALL_BYTES: usize = 32 << 20;
pub const CALL_BYTES_FOR_A_CHARACTER: usize = 4 << 10;
/// How many seconds' worth of each a long tick gets.
pub const TICK_SECONDS_OF_WORK: usize = 64;
pub const TICK_SECONDS_OF_MEMORY: usize = 8;
/// Steps in one second of a tick, and for each character, beyond which a tick that is out of budget is in a cycle.
pub const STEPS: usize = 1_000;
pub const STEPS_EACH: usize = 64;
/// Bytes of a line or an argument, once facts are filled in.
pub const FILLED_TEXT_BYTES: usize = 64 << 10;
/// Stack that scripts inside one another may take. It leaves room for the engine on a stack of 1 MiB.
pub const SCRIPT_STACK_BYTES: usize = 512 << 10;
/// Operations in one run of a script.
pub const SCRIPT_OPERATIONS: u64 = 100_000;
/// Bytes of lists, maps and text that one run of a script may handle in all.
pub const SCRIPT_DATA_BYTES: usize = 64 << 20;
/// Bytes of text in one of a script's values.
pub const SCRIPT_TEXT_BYTES: usize = 8 << 10;
/// Items in one of a script's lists or maps.
pub const SCRIPT_ITEMS: usize = 2_000;
/// Calls of script functions inside one another.
pub const SCRIPT_CALLS: usize = 16;
/// Levels of brackets and blocks in a script.
pub const SCRIPT_NESTING: usize = 32;
/// Variables of one script.
pub const SCRIPT_VARIABLES: usize = 256;
/// Facts that one run of a script may write.
pub const SCRIPT_WRITES: usize = 1_000;
/// Follow-ups that one conversation may serve in a second of game time, and may have waiting.
pub const FOLLOW_UPS: usize = 256;
/// Lines in one tick. Only a huge time step reaches it.
pub const LINES_IN_A_TICK: usize = 100_000;

/// Steps of one conversation in a row that take no time.
pub const SILENT_STEPS: usize = 10_000;
/// Levels of `call` and `ask` in one conversation.
pub const CALLS: u8 = 64;
/// Ends of lines, menus and conversations that a world keeps for the next tick, and what each character adds.
pub const NOTICES: usize = 256;
pub const NOTICES_EACH: usize = 8;
/// States of one conversation that `test --paths` and `reach` try, from one start.
pub const WALKED_STATES: usize = 2_000;
/// Bytes in one tag of markup, and other tags between it and its partner.
pub const TAG_BYTES: usize = 256;
pub const TAGS_BETWEEN: usize = 64;

/// Conversations that wait to resume after one other.
pub const SUSPENDED_CONVERSATIONS: usize = 16;
/// Scripted formulas that one run of a script may read: inside one another, and in all.
pub const SCRIPTS_IN_SCRIPTS: usize = 3;
pub const INNER_SCRIPT_RUNS: usize = 128;
/// Variables in one rule.
pub const VARIABLES: usize = 4;
/// Characters that one rule may try for its variables, each time that it is matched.
pub const BINDINGS: usize = 100_000;
/// The size of a feeling's amount, or of a utility, as it is written.
pub const UTILITY: f64 = 1_000_000.0;
/// The size of one that is worked out in play. In millionths, it still fits a score.
pub const WORKED_OUT_UTILITY: f64 = 1e12;
/// Inner events, such as a felt emotion, that one character may have from one event: in a chain, and in all.
pub const INNER_DEPTH: usize = 16;
pub const INNER_EVENTS: usize = 1_024;
/// Follow-ups that a conversation may have for each character, where that is more than `FOLLOW_UPS`.
pub const FOLLOW_UPS_EACH: usize = 4;
/// Actions of feelings and norms that wait for the next tick.
pub const WAITING_ACTIONS: usize = 100_000;
/// Pairs of traits' rules that one load tries, and tests of a fact for one pair.
pub const TRAIT_PAIRS: usize = 1_000_000;
pub const TRAIT_TESTS: usize = 20_000;
/// Rounds of a scene's `repeat`.
pub const REPEATS: usize = 10_000;
/// Writes, feelings, expectations, suggestions and follow-ups that one event may plan in one character.
pub const EFFECTS: usize = 5_000;
/// Copies of characters that a scene keeps since its last event, to explain a failure by.
pub const TRACED_CHARACTERS: usize = 20_000;
/// Levels of beliefs about beliefs.
pub const BELIEF_DEPTH: usize = 3;
/// Events in one story pattern, and facts that one of them keeps.
pub const PATTERN_EVENTS: usize = 16;

/// Characters in one practice that is under way.
pub const PRACTICE_MEMBERS: usize = 64;

/// Actions, goals and roles in one rulebook, together.
pub const TASKS: usize = 2_000;
/// Actions with their arguments and outcomes that one search considers.
pub const MOVES: usize = 5_000;
/// The most work that a character can be allowed for one plan.
pub const PLANNING_WORK: usize = 1_000_000;
/// Steps of one plan, and levels of goals inside goals.
pub const PLAN_STEPS: usize = 64;
pub const GOAL_DEPTH: usize = 12;
/// The most that `planning.options` can be.
pub const SEARCHED_PLANS: usize = 16;
/// Goals and steps that are looked at for one plan.
pub const EXPANSIONS: usize = 100_000;
/// Parts of the conditions and effects of one search, and links from an effect to a condition.
pub const PROBLEM_PARTS: usize = 200_000;
/// Futures of one option that a decision tells apart, before it follows only the likeliest.
pub const FUTURES: usize = 1_024;
/// Nodes of one decision's tree, with those of the decisions that it imagines.
pub const TREE_NODES: usize = 50_000;
/// Nodes that a decision spends on looking past the first round of a horizon.
pub const HORIZON_NODES: usize = 5_000;
/// Goals that one character has at once.
pub const INTENTIONS: usize = 508;
/// Times that a character acts on its goals in a second of game time, or for each character or goal if that is more.
pub const REVIEWS: usize = 256;
pub const REVIEWS_EACH: usize = 8;
/// Places among a character's goals that only a command can take.
pub const KEPT_FOR_COMMANDS: usize = 8;
/// Options that one choice weighs.
pub const CANDIDATES: usize = 10_000;

/// Sets of arguments that count as one goal or step looked at.
pub const BINDINGS_IN_AN_EXPANSION: usize = 250;

/// Resources in one rulebook, and states of one that is uncertain.
pub const RESOURCES: usize = 256;
pub const STATES: usize = 32;
/// Entries of the tables that exact inference goes through for one question.
pub const NETWORK_CELLS: usize = 65_536;

/// Plans for getting resources that a character looks ahead by.
pub const LOOKAHEAD: usize = 4;

/// Translations in one rulebook.
pub const LANGUAGES: usize = 1_000;

/// Tests of a fact that `check` and `reach` make: what each rule is sure of, the most for one, and a reserve for all.
pub const REASONING_EACH: usize = 20_000;
pub const REASONING_MOST: usize = 2_000_000;
pub const REASONING_RESERVE: usize = 50_000_000;
/// Names that one program keeps until it ends, from all the rulebooks that it loads.
pub(crate) const LASTING_NAMES: usize = 65_536;

/// Moments of a simulated run, and values that one simulation keeps for its sheet and its plot.
pub const SIMULATED_MOMENTS: u64 = 1_000_000;
pub const SIMULATED_VALUES: usize = 20_000_000;

/// Bytes in one request to the studio.
pub const STUDIO_REQUEST_BYTES: usize = 16 << 20;
/// Entries in the transcript of one run in the studio, and its length in days of game time.
pub const STUDIO_ENTRIES: usize = 50_000;
pub const STUDIO_DAYS: u64 = 30;
/// Memory that one wildcard or regular expression takes once it is compiled.
pub(crate) const PATTERN_BYTES: usize = 32 << 10;
/// How long a kind of event can be, such as `greet` in `greet.wave`, and how many kinds one event is of.
pub(crate) const EVENT_KIND_BYTES: usize = 256;
pub(crate) const EVENT_KINDS: usize = 8;

/// The labels of plans that a world keeps, so as not to write them again.
pub const KEPT_LABELS: usize = 4_096;
/// The memory of emptied lists that a thread keeps to use again, for each type of list.
pub const POOLED_BYTES: usize = 1 << 20;
/// The responses whose memory a world keeps to use again.
pub const KEPT_RESPONSES: usize = 1_024;
