//! The names by which the engine and the pack `mind` know the same things. `rules/std/mind.yaml`
//! says what each is for.

use quipwright_lang::facts::{Name, Names};

/// What can be switched off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Mind,
    Feelings,
    Norms,
    Emotions,
    Mood,
    Attitudes,
    Habituation,
    Expectations,
    Suggestions,
    Tendencies,
    Perception,
    Beliefs,
    Memory,
    Goals,
    Learning,
    Quality,
}

const PARTS: [&str; 16] = [
    "mind",
    "feelings",
    "norms",
    "emotions",
    "mood",
    "attitudes",
    "habituation",
    "expectations",
    "suggestions",
    "tendencies",
    "perception",
    "beliefs",
    "memory",
    "goals",
    "learning",
    "quality",
];

macro_rules! terms {
    ($($field:ident = $text:literal,)*) => {
        /// The facts and events that the engine itself reads or raises, numbered in one rulebook.
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct Terms {
            $(pub $field: Name,)*
            /// For each [`Part`]: the character's switch, and the world's.
            pub switches: [[Name; 2]; PARTS.len()],
        }

        impl Terms {
            pub fn includes(&self, name: &Name) -> bool {
                [$(&self.$field,)*].contains(&name) || self.switches.as_flattened().contains(name)
            }

            pub fn new(names: &mut Names) -> Self {
                Self {
                    $($field: names.intern($text),)*
                    switches: PARTS.map(|part| ["", "world."].map(|of| names.intern(&format!("{of}off.{part}")))),
                }
            }
        }
    };
}

impl Terms {
    /// Whether it is a fact that changes how a character takes in an event, whatever its rules are.
    #[inline]
    pub fn is_about_attention(&self, fact: &Name) -> bool {
        *fact == self.expecting || *fact == self.ignores
    }

    /// Whether it is a fact that the engine gives with an event, and so is nobody's to keep.
    pub fn comes_with_event(&self, fact: &Name) -> bool {
        [
            &self.to,
            &self.part,
            &self.targeted,
            &self.has_more_targets,
            &self.spoken,
            &self.spoken_line,
            &self.cause,
            &self.toward,
            &self.intensity,
        ]
        .contains(&fact)
    }
}

terms! {
    // Facts that come with an event.
    to = "to",
    part = "as",
    targeted = "targeted",
    has_more_targets = "targeted.several",
    spoken = "spoken",
    spoken_line = "speech.line",
    cause = "cause",
    toward = "toward",
    intensity = "intensity",
    // Values of those.
    doer = "doer",
    target = "target",
    witness = "witness",
    anyone = "anyone",
    nothing = "nothing",
    // Events.
    speak = "speak",
    appraised = "appraised",
    aftermath = "after_any_event",
    // Facts of a character.
    attitude = "attitude",
    emotional = "emotional",
    social = "social",
    good_uptake = "uptake.good",
    bad_uptake = "uptake.bad",
    repeats = "repeats",
    times_heard = "speech.heard",
    expecting = "expecting",
    chose = "chose",
    ignores = "ignores",
    patience = "mind.patience",
    // Formulas.
    perceives = "mind.perceives",
    trusts = "mind.trusts",
    novelty = "mind.novelty",
    felt_intensity = "mind.intensity",
    worth = "mind.worth",
    urge = "mind.urge",
    // Beliefs and memories.
    depth = "mind.depth",
    importance = "mind.importance",
    memory_size = "memory.size",
    patterns_size = "patterns.size",
    world_patterns_size = "world.patterns.size",
    most_episodes = "mind.episodes",
    journal_size = "world.journal.size",
    // In the pack `beliefs`: what is kept of a belief, the events about one and their facts, and ways of coming by it.
    belief_since = "belief.since",
    belief_source = "belief.source",
    belief_how = "belief.how",
    belief_strength = "belief.strength",
    belief_ruled_out = "belief.ruled_out",
    evidence_came = "belief.evidence",
    contradicted = "belief.contradicted",
    weight_of_evidence = "mind.evidence",
    evidence_belief = "evidence.belief",
    evidence_topic = "evidence.topic",
    evidence_about = "evidence.about",
    evidence_value = "evidence.value",
    evidence_how = "evidence.how",
    evidence_source = "evidence.source",
    evidence_weight = "evidence.weight",
    evidence_prevailed = "evidence.prevailed",
    held_value = "evidence.held",
    held_how = "evidence.held_how",
    held_source = "evidence.held_source",
    held_strength = "evidence.held_strength",
    did = "did",
    saw = "saw",
    heard = "heard",
    guessed = "guessed",
    // The rest are in the pack `plans`. Facts that come with an event, and values.
    reward = "reward",
    pursuit = "pursuit",
    odds = "odds",
    stakes = "stakes",
    role_target = "?toward",
    stranger = "stranger",
    unknown = "unknown",
    target_parameter = "?to",
    done = "done",
    failed = "failed",
    pursuing = "pursuing",
    suspended = "suspended",
    // Events about a goal.
    progress_begun = "progress.begun",
    progress_made = "progress.made",
    progress_done = "progress.done",
    progress_failed = "progress.failed",
    // An action, and its argument.
    cancel = "cancel",
    action = "action",
    // Facts of a character.
    failures = "failures",
    seen = "seen",
    predicted = "predicted",
    scored = "scored",
    budget = "planning.budget",
    pace = "planning.pace",
    most_steps = "planning.steps",
    branching = "planning.options",
    // Formulas.
    urgency = "mind.urgency",
    affinity = "mind.affinity",
    leaf = "mind.leaf",
    gamble = "mind.gamble",
    score = "mind.score",
    gap = "mind.gap",
    fit = "mind.fit",
    learn = "mind.learn",
    step_worth = "mind.step",
    reliability = "mind.reliability",
    likelihood = "mind.likelihood",
    volition = "mind.volition",
    odds_of_move = "mind.odds",
    first_impression = "mind.first_impression",
    // What the formulas about one of a character's goals are told of it, and those formulas.
    pursuit_kind = "pursuit.kind",
    pursuit_is_action = "pursuit.is_action",
    pursuit_is_suggested = "pursuit.is_suggested",
    pursuit_is_under_way = "pursuit.is_under_way",
    pursuit_lacks_role = "pursuit.lacks_role",
    pursuit_plans = "pursuit.plans",
    story = "story",
    command = "command",
    need = "need",
    precedence = "mind.precedence",
    bars_needs = "mind.bars_needs",
    drops = "mind.drops",
    gives_up = "mind.gives_up",
    retries = "mind.retries",
    rest = "planning.rest",
    history_size = "world.history.size",
    // What a way of choosing is told of one option, and of all.
    option_action = "option.action",
    option_target = "option.target",
    option_cost = "option.cost",
    option_misfit = "option.misfit",
    option_influence = "option.influence",
    option_score = "option.score",
    option_group = "option.group",
    options_count = "options.count",
    options_best = "options.best",
    options_mean = "options.mean",
    options_deviation = "options.deviation",
    options_in_group = "options.in_group",
    // In the pack `learning`.
    option_marker = "option.marker",
    marker = "marker",
    baseline = "learning.baseline",
    rewarded = "rewarded",
    contentment = "mind.contentment",
    mean_reward = "mind.reward",
    reinforce = "mind.reinforce",
    next_baseline = "mind.baseline",
    // In the pack `quality`.
    quality = "quality",
    might = "might",
    threat = "threat",
    preference = "preference",
    appeal = "appeal",
    lookahead = "quality.lookahead",
    reassessed = "reassessed",
    change = "quality.change",
    difficulty = "quality.difficulty",
    is_threat = "quality.is_threat",
    whole_quality = "mind.quality",
    prospect = "mind.prospect",
    takes_long_view = "mind.takes_long_view",
    hardship = "mind.difficulty",
    option_worth = "option.worth",
    option_appeal = "option.appeal",
}
