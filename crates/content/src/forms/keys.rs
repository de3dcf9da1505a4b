//! The rule format: every form, and every key in it. This is the only place that lists them.
//!
//! A key is defined once, in the first form that has it:
//!
//! ```text
//! /// One line, which editors show.
//! CONSTANT = "name": what it holds,
//! ```
//!
//! Any other form that has the key names the constant alone. Where the same word has another sense, it is another
//! constant. The order of a form's keys is the order in which hints and the schema list them.

use std::sync::LazyLock;

use self::Form::*;
use super::Key;
use super::ValueShape::{self, Either, List, Map, OneOf, Text};
use super::sorts::*;

const fn form(form: Form) -> ValueShape {
    ValueShape::Form(form)
}

const CONDITIONS_OR_TERMS: ValueShape = List(&Either(&[Text(CONDITION), form(Term)]));
const WORDS_OR_LINES: ValueShape = List(&Either(&[Text(WORDS), form(Line)]));
const STEP_LIST: ValueShape = List(&Either(&[
    Text(WORDS),
    form(Step),
    form(VariedStep),
    form(ChoicesStep),
    form(IfStep),
    form(LabelStep),
    form(JumpStep),
    form(WaitStep),
    form(AskStep),
    Map(SPEAKER, &WORDS_OR_LINES),
]));
const VARIABLES: ValueShape = List(&Either(&[Text(ANY_TEXT), Map(ANY_TEXT, &List(&Text(SPEAKER)))]));
const PRODUCT: ValueShape = List(&Either(&[Text(EXPRESSION), form(Multiplier)]));
const PRODUCT_BY_STATE: ValueShape = Either(&[PRODUCT, Map(ANY_TEXT, &PRODUCT)]);

forms! {
    /// A rule file, whose keys are its sections.
    File = "file" {
        /// With true, an undeclared fact is an error, as is an event that nothing raises.
        STRICT = "strict": Text(FLAG),
        /// The events that the game raises.
        EVENTS = "events": List(&Text(EVENT_NAME)),
        /// The kinds of the characters that the game spawns.
        KINDS = "kinds": List(&Text(ANY_TEXT)),
        /// Types and defaults of facts.
        FILE_FACTS = "facts": Map(ANY_TEXT, &Either(&[OneOf(&["number", "flag", "text", "character"]), form(Fact)])),
        /// The cast.
        CHARACTERS = "characters": Map(ANY_TEXT, &form(Character)),
        /// Named conditions.
        CONDITIONS = "conditions": Map(ANY_TEXT, &List(&Either(&[Text(CONDITION), form(NamedCondition)]))),
        /// Groups of lines that rules share.
        FILE_LINES = "lines": Map(ANY_TEXT, &Either(&[WORDS_OR_LINES, form(Group)])),
        /// Functions that every script can call.
        FILE_SCRIPT = "script": Text(RHAI),
        /// Rules that answer queries.
        RULES = "rules": List(&Either(&[form(Rule), form(RuleGroup)])),
        /// Packs to bring in.
        USE = "use": List(&Text(PACK_NAME)),
        /// The pack that this file is.
        PACK = "pack": Text(PACK_NAME),
        /// What characters can feel.
        EMOTIONS = "emotions": Map(ANY_TEXT, &form(Emotion)),
        /// Slow feelings, which emotions feed.
        MOODS = "moods": Map(ANY_TEXT, &form(Mood)),
        /// Flags that bring their own rules and shifts.
        FILE_TRAITS = "traits": Map(ANY_TEXT, &form(Trait)),
        /// Rules for what events make characters feel.
        FEELINGS = "feelings": List(&form(Reaction)),
        /// Rules for what is expected and what is done in return.
        NORMS = "norms": List(&form(Reaction)),
        /// What characters can do.
        ACTIONS = "actions": Map(ANY_TEXT, &form(Action)),
        /// What characters can want.
        FILE_GOALS = "goals": Map(ANY_TEXT, &form(Goal)),
        /// Parts that characters play, with their goals and rewards.
        FILE_ROLES = "roles": Map(ANY_TEXT, &form(Role)),
        /// Rules that add to the wish for a goal or an action.
        INFLUENCES = "influences": List(&form(Influence)),
        /// Rules that are tested after any event.
        TRIGGERS = "triggers": List(&form(Reaction)),
        /// Objects and places that actions can be about.
        THINGS = "things": Map(ANY_TEXT, &form(Thing)),
        /// What quality of life is made of.
        RESOURCES = "resources": Map(ANY_TEXT, &form(Resource)),
        /// Events in order, which conditions can ask about and lines can cite.
        PATTERNS = "patterns": Map(ANY_TEXT, &form(Pattern)),
        /// Occasions with roles and stages, such as a dinner.
        PRACTICES = "practices": Map(ANY_TEXT, &form(Practice)),
        /// The language that the rules are written in; en by default.
        LOCALE = "locale": Text(ANY_TEXT),
        /// For each locale, the translation under each line's id, or pseudo for a made-up language to test with.
        TRANSLATIONS = "translations": Map(ANY_TEXT, &Either(&[OneOf(&["pseudo"]), Map(ANY_TEXT, &Either(&[Text(WORDS), form(Translation)]))])),
        /// For each locale, what has been recorded. `quip lines audio --keep` writes it.
        RECORDINGS = "recordings": Map(ANY_TEXT, &List(&form(Recording))),
        /// How Yarn's node groups and line groups choose among those that fit.
        SALIENCY = "saliency": OneOf(&["random_best_least_recently_seen", "best_least_recently_seen", "best", "first", "random"]),
        /// Diagnostics that are not to be given here.
        ALLOW = "allow": List(&Text(DIAGNOSTIC_CODE)),
    }

    /// An item of `rules`. The keys that it has only to refuse them are in `REACTION_ONLY`.
    Rule = "rule" {
        /// A name that saves, scenes and translations know it by.
        ID = "id": Text(ANY_TEXT),
        /// The event, or any of several.
        ON = "on": List(&Text(EVENT_NAME)),
        /// A character or a kind, or any of several.
        WHO = "who": List(&Text(SPEAKER)),
        /// What has to hold. In a rule, each outermost `and` term scores 1.
        WHEN = "when": CONDITIONS_OR_TERMS,
        /// A line, or a list to deal from.
        SAY = "say": WORDS_OR_LINES,
        /// An action for the game, with any arguments.
        DO = "do": List(&Either(&[Text(ANY_TEXT), Map(ANY_TEXT, &Text(ANYTHING))])),
        /// Sets, adds to or forgets a fact, as in `bragged = true for 30s`.
        REMEMBER = "remember": List(&Text(EFFECT)),
        /// A follow-up: an event for someone to answer.
        THEN = "then": List(&form(FollowUp)),
        /// What scores 1 if it holds, but need not.
        PREFER = "prefer": CONDITIONS_OR_TERMS,
        /// Added to the score.
        BONUS = "bonus": Text(NUMBER),
        /// Outranks any score; 0 by default.
        PRIORITY = "priority": Text(NUMBER),
        /// With true, it plays only once.
        ONCE = "once": Text(FLAG),
        /// How long it rests after playing.
        COOLDOWN = "cooldown": Either(&[Text(TIME), form(Cooldown)]),
        /// How often it is tried, or comes up, such as 30%.
        CHANCE = "chance": Text(PROBABILITY),
        /// For whom plays are counted: speaker, earshot, world or a $fact.
        PER = "per": Text(EXPRESSION),
        /// With true, nobody says one of its lines to the same listener again while there is another to say. A time says for how long.
        FRESH = "fresh": Either(&[Text(FLAG), Text(TIME)]),
        /// A formula that is taken off its score.
        PENALTY = "penalty": Text(EXPRESSION),
        /// What is remembered when its steps are over, or it jumps elsewhere.
        ON_LEAVING = "on_leaving": List(&Text(EFFECT)),
        /// Labels that come with the answer, and that the game can switch off.
        TAGS = "tags": List(&Text(ANY_TEXT)),
        /// Lines in a row, with any choices, branches and jumps.
        STEPS = "steps": STEP_LIST,
        /// How the lines are dealt.
        ORDER = "order": OneOf(&["shuffle", "in_order", "cycle", "random"]),
        /// What happens once every line has been dealt.
        RUN_OUT = "run_out": OneOf(&["repeat", "pass", "silence"]),
        /// The chance of saying nothing.
        SILENCE = "silence": Text(PROBABILITY),
        /// A rhai script.
        SCRIPT = "script": Text(RHAI),
        /// Whether its effects wait until it has been heard out.
        COMMIT = "commit": OneOf(&["at_start", "at_end"]),
        /// Only a higher urgency cuts a line off; 0 by default.
        URGENCY = "urgency": Text(NUMBER),
        /// How long a line or an action lasts.
        DURATION = "duration": Text(TIME),
        /// True, or the words that lead back in after it was cut off.
        RESUME = "resume": WORDS_OR_LINES,
        /// What the player can answer.
        CHOICES = "choices": List(&Either(&[Text(WORDS), form(Choice)])),
        /// How long the other has to answer.
        TIMEOUT = "timeout": Text(TIME),
        /// Variables that some character has to stand for.
        ANY = "any": VARIABLES,
        /// Variables for which it applies once to everyone who fits.
        EACH = "each": VARIABLES,
        /// The event that saying it is.
        MEANS = "means": Either(&[Text(EVENT_NAME), Map(EVENT_NAME, &Map(FACT_NAME, &Text(EXPRESSION)))]),
        /// Emotions, and how much of each.
        FEEL = "feel": Map(EMOTION_NAME, &Text(EXPRESSION)),
        /// Whom it is about.
        TOWARD = "toward": Text(SPEAKER),
        /// The share of what is felt that never fades.
        TRAUMA = "trauma": Text(PROBABILITY),
        /// How far it moves the attitude to the other.
        ATTITUDE = "attitude": Text(EXPRESSION),
        /// What the event means, for a pack to turn into emotions.
        APPRAISE = "appraise": Map(FACT_NAME, &Text(EXPRESSION)),
        /// Events whose feelings come back.
        RECALL = "recall": Either(&[List(&Text(EVENT_NAME)), Map(EVENT_NAME, &Text(PROBABILITY))]),
        /// With false, it is felt as strongly each time.
        HABITUATES = "habituates": Text(FLAG),
        /// The part that the character has in the event.
        AS = "as": List(&OneOf(&["doer", "target", "witness"])),
        /// Of the rules in one group, only the best applies.
        GROUP = "group": Text(ANY_TEXT),
        /// What another is now expected to do.
        EXPECT = "expect": Map(EVENT_NAME, &form(Expectation)),
        /// What the character might do in return.
        SUGGEST = "suggest": Either(&[List(&Text(EVENT_NAME)), Map(EVENT_NAME, &form(Suggestion))]),
        /// Its former names, so that saves which have those still fit.
        WAS = "was": List(&Text(ANY_TEXT)),
        /// For translators and actors.
        NOTE = "note": Text(ANY_TEXT),
        /// The most letters that a line has room for, in any language.
        MAX_LENGTH = "max_length": Text(NUMBER),
        /// With true, this takes the place of the one of the same name in an earlier layer.
        REPLACE = "replace": Text(FLAG),
        ALLOW,
    }

    /// An item of `rules` that has rules of its own, which share its other keys.
    RuleGroup = "rule_group" {
        RULES,
        /// With true, its rules play once each, in the order written.
        ARC = "arc": Text(FLAG),
        ON, WHO, WHEN, DO, REMEMBER, THEN, PREFER, BONUS, PRIORITY, ONCE, COOLDOWN, CHANCE, PER, FRESH, TAGS, COMMIT,
        URGENCY, DURATION, RESUME, ANY, NOTE, MAX_LENGTH, ALLOW,
    }

    /// A `cooldown` that counts in a fact, and not in time.
    Cooldown = "cooldown" {
        /// How much the fact has to rise; 1 by default.
        COOLDOWN_FOR = "for": Text(NUMBER),
        /// A fact that rises, such as world.runs.
        COOLDOWN_IN = "in": Text(FACT_NAME),
    }

    /// An item of `feelings`, `norms` or `triggers`. It refuses `SPEECH_ONLY` and `SPEECH_OPTIONS`.
    Reaction = "reaction" extends Rule {}

    /// An item of `influences`.
    Influence = "influence" {
        ID,
        /// The goal or the action that it is about.
        INFLUENCE_ON = "on": List(&Text(TASK_NAME)),
        /// The part that it is for: doer, target, or one of the action's args.
        INFLUENCE_AS = "as": List(&Text(ANY_TEXT)),
        WHO, WHEN, ANY, EACH,
        /// How much it counts.
        WEIGHT = "weight": Text(EXPRESSION),
        TAGS, REPLACE, ALLOW,
    }

    /// The declaration of a fact.
    Fact = "fact" {
        /// What it holds.
        TYPE = "type": OneOf(&["number", "flag", "text", "character"]),
        /// The only values that it can hold.
        ONE_OF = "one_of": List(&Text(ANY_TEXT)),
        /// It holds one of the `things` of this kind.
        FACT_KIND = "kind": Text(ANY_TEXT),
        /// Its value while it is unset.
        DEFAULT = "default": Text(ANY_TEXT),
        /// Whole numbers such as 1..6, drawn for each query.
        ROLL = "roll": Text(ANY_TEXT),
        /// Who sets it: the game, the rules, or a function of the game's that is asked on demand.
        SET_BY = "set_by": OneOf(&["game", "rules", "function"]),
        /// Its least and its most, such as 0..100.
        RANGE = "range": Text(ANY_TEXT),
        /// It fades by half in this time.
        HALF_LIFE = "half_life": Text(TIME),
        /// Names for its arguments, each with any kind or list of words.
        ARGS = "args": VARIABLES,
        /// With true, setting it for one of a pair sets it for the other.
        MUTUAL = "mutual": Text(FLAG),
        /// With true, characters hear one another only while it is the same for both, as for the room that each is in.
        LIMITS_EARSHOT = "limits_earshot": Text(FLAG),
        /// Works it out while it is unset.
        FORMULA = "formula": List(&Either(&[Text(CONDITION), form(Case)])),
        ANY,
        /// How much it falls in an hour.
        DRAINS = "drains": Text(EXPRESSION),
        /// It drifts back to what it was set to, by half in this time, and is harder to move near the ends of its range.
        DRIFTS = "drifts": Text(TIME),
        /// The event that minds perceive when the time that it was set for runs out.
        ON_EXPIRY = "on_expiry": Text(EVENT_NAME),
        /// With true, others have only beliefs about it.
        HIDDEN = "hidden": Text(FLAG),
        NOTE, WAS, REPLACE, ALLOW,
    }

    /// A fact that counts toward quality of life.
    Resource = "resource" extends Fact {
        /// What it adds to quality of life.
        RESOURCE_WORTH = "worth": PRODUCT_BY_STATE,
        /// What it adds to might.
        MIGHT = "might": PRODUCT_BY_STATE,
        /// How likely it is, or each of its states, while it is unknown.
        RESOURCE_CHANCE = "chance": Either(&[Text(PROBABILITY), Map(ANY_TEXT, &Text(PROBABILITY))]),
        /// What its chance is multiplied by.
        ODDS = "odds": PRODUCT_BY_STATE,
    }

    /// One case of a `formula`.
    Case = "case" {
        /// A condition.
        IF = "if": CONDITIONS_OR_TERMS,
        /// The value.
        IS = "is": Text(EXPRESSION),
        SCRIPT,
    }

    /// A member of the cast.
    Character = "character" {
        /// What a line shows for it.
        NAME = "name": Text(ANY_TEXT),
        /// What rules can call it and its like.
        CHARACTER_KIND = "kind": Text(ANY_TEXT),
        /// Facts and their values.
        FACTS = "facts": Map(FACT_NAME, &Text(EXPRESSION)),
        /// The traits that it starts with.
        CHARACTER_TRAITS = "traits": List(&Text(TRAIT_NAME)),
        /// The roles that it starts with.
        CHARACTER_ROLES = "roles": List(&Text(ROLE_NAME)),
        NOTE, WAS, REPLACE, ALLOW,
    }

    /// A condition in map form, where nothing is scored.
    UnscoredTerm = "unscored_term" {
        IF, SCRIPT,
    }

    /// A condition in map form, which scores.
    Term = "term" extends UnscoredTerm {
        /// What it scores.
        TERM_WEIGHT = "weight": Text(NUMBER),
    }

    /// A named condition in map form.
    NamedCondition = "named_condition" extends Term {
        REPLACE, ALLOW,
    }

    /// A line in map form.
    Line = "line" {
        /// The words, with {fact} to fill in.
        TEXT = "text": Text(WORDS),
        DO, THEN, ID, WHEN, REMEMBER, SCRIPT, ONCE, DURATION,
        /// A silence after the line.
        PAUSE = "pause": Text(TIME),
        /// How likely it is to be dealt next; 1 by default.
        LINE_WEIGHT = "weight": Text(NUMBER),
        CHANCE,
        /// Where it comes in each round of a shuffled deck.
        POSITION = "position": OneOf(&["first", "last"]),
        /// Takes a line from this shared group.
        LINES = "lines": Text(GROUP_NAME),
        /// The name to show with it, in place of its speaker's own.
        SHOWN_SPEAKER = "speaker": Text(WORDS),
        MEANS, FEEL, TOWARD, ATTITUDE,
        /// The key of its recording; its id by default.
        AUDIO = "audio": Text(ANY_TEXT),
        TAGS, NOTE, MAX_LENGTH,
    }

    /// An item of `steps` that is one line.
    Step = "step" {
        TEXT, DO, THEN, ID, WHEN, REMEMBER, SCRIPT, ONCE, DURATION, PAUSE, WHO, LINES, MEANS, FEEL, TOWARD, ATTITUDE,
        AUDIO, TAGS, NOTE, MAX_LENGTH, SHOWN_SPEAKER,
    }

    /// An item of `steps` that deals from several lines.
    VariedStep = "varied_step" {
        WHO, SAY, ORDER, RUN_OUT, SILENCE,
    }

    /// An item of `steps` that offers choices.
    ChoicesStep = "choices_step" {
        CHOICES, TIMEOUT,
    }

    /// An item of `steps` that branches on a condition.
    IfStep = "if_step" {
        IF, STEPS,
        /// The steps for when it does not hold.
        ELSE = "else": STEP_LIST,
    }

    /// An item of `steps` that names a place.
    LabelStep = "label_step" {
        /// A name for this place, which goto and call lead to.
        LABEL = "label": Text(ANY_TEXT),
    }

    /// An item of `steps` that goes on elsewhere, or nowhere.
    JumpStep = "jump_step" {
        /// Goes on at this label, or with this rule.
        GOTO = "goto": Either(&[Text(JUMP_TARGET), form(BestRule)]),
        /// Plays from this label, or plays this rule, and then comes back.
        CALL = "call": Either(&[Text(JUMP_TARGET), form(BestRule)]),
        /// With true, a goto also ends all that has called this rule.
        UNWIND = "unwind": Text(FLAG),
        /// With true, a goto also frees the others who have spoken so far, so that they are no longer busy.
        RELEASE = "release": Text(FLAG),
        /// With true, goes back to whatever called this.
        RETURN = "return": Text(FLAG),
        /// With true, ends this rule and all that called it.
        END = "end": Text(FLAG),
        WHEN,
    }

    /// Where a `goto` or a `call` leads, if that is whichever rule fits best.
    BestRule = "best_rule" {
        FOLLOW_UP_ON,
    }

    /// An item of `steps` that lets time pass.
    WaitStep = "wait_step" {
        /// How long nobody speaks.
        WAIT = "wait": Text(TIME),
        WHEN,
    }

    /// An item of `steps` that raises an event, and goes on after whichever rule answers.
    AskStep = "ask_step" {
        ASK, FOLLOW_UP_ON, AFTER, FACTS, WHEN,
    }

    /// An item of `choices`.
    Choice = "choice" {
        TEXT, DO, THEN, ID, WHEN, REMEMBER, SCRIPT, ONCE,
        /// With true, it is taken when time runs out.
        CHOICE_DEFAULT = "default": Text(FLAG),
        STEPS,
        /// The reply of the one who offered it.
        CHOICE_SAY = "say": WORDS_OR_LINES,
        GOTO,
        /// With always, it is listed even while it cannot be taken.
        SHOW = "show": OneOf(&["always", "available"]),
        /// Short words for the menu, in place of those that the player says.
        CHOICE_LABEL = "label": Either(&[Text(WORDS), form(ChoiceLabel)]),
        /// With true, the player says it aloud, and the reply waits.
        VOICED = "voiced": Text(FLAG),
        DURATION,
        MEANS, FEEL, TOWARD, ATTITUDE, AUDIO, TAGS, NOTE, MAX_LENGTH,
    }

    /// The `label` of a choice in map form.
    ChoiceLabel = "choice_label" {
        TEXT, ID, NOTE, MAX_LENGTH,
    }

    /// A shared group of lines.
    Group = "group" {
        SAY, ORDER, RUN_OUT, SILENCE, MAX_LENGTH, REPLACE, ALLOW,
    }

    /// The translation of one line.
    Translation = "translation" {
        /// The words that it was translated from.
        SOURCE = "source": Text(WORDS),
        TEXT,
    }

    /// One sound file under `recordings`.
    Recording = "recording" {
        /// The key of its line, or of one take of it.
        RECORDING_AUDIO = "audio": Text(ANY_TEXT),
        /// Whose it is; every speaker's by default.
        RECORDING_WHO = "who": Text(ANY_TEXT),
        /// The words that were recorded.
        RECORDING_WORDS = "words": Text(ANY_TEXT),
        /// How long it lasts.
        RECORDING_LENGTH = "length": Text(TIME),
        /// Stands for the file's contents, to tell when it has been recorded again.
        RECORDING_CHECKSUM = "checksum": Text(ANY_TEXT),
    }

    /// An item of `do`, spelt as a response gives it.
    GameAction = "game_action" {
        /// The name of the action.
        ACTION = "action": Text(ANY_TEXT),
        /// Its arguments, by name.
        GAME_ACTION_ARGS = "args": Map(ANY_TEXT, &Text(ANYTHING)),
    }

    /// An item of `do` that is written as a row of words.
    GameCommand = "game_command" {
        /// The action's name, and then its arguments 1, 2 and so on. Facts are filled in before it is split at spaces.
        COMMAND = "command": Text(WORDS),
    }

    /// An item of `then`.
    FollowUp = "follow_up" {
        /// Who is asked: self, from, anyone, everyone, a name or a $fact.
        ASK = "ask": Text(SPEAKER),
        /// The event to raise.
        FOLLOW_UP_ON = "on": Text(EVENT_NAME),
        /// How long after the line's end.
        AFTER = "after": Text(TIME),
        /// How long after the line's start.
        AT = "at": Text(TIME),
        FACTS,
    }

    /// An event under `expect`.
    Expectation = "expectation" {
        TIMEOUT, FEEL, ATTITUDE, WHEN,
        /// Who is expected to do it.
        OF = "of": Text(SPEAKER),
    }

    /// An event under `suggest`.
    Suggestion = "suggestion" {
        FEEL, ATTITUDE, WHEN,
        /// To whom it is done.
        TO = "to": Text(SPEAKER),
        AFTER, FACTS,
    }

    /// The definition of an emotion.
    Emotion = "emotion" {
        /// Whether characters seek it or shun it.
        PLEASANT = "pleasant": Text(FLAG),
        /// What a negative amount of it is felt as.
        OPPOSITE = "opposite": Text(EMOTION_NAME),
        RANGE,
        /// For an emotion, the least that is felt. For a need, the level below which it is pursued.
        THRESHOLD = "threshold": Text(EXPRESSION),
        HALF_LIFE,
        /// A formula of its age, in place of a half life.
        FADE = "fade": Text(FACT_NAME),
        TOWARD, ATTITUDE,
        /// The share of it that goes to each mood.
        FEEDS = "feeds": Map(FACT_NAME, &Text(NUMBER)),
        REPLACE, ALLOW,
    }

    /// The definition of a mood.
    Mood = "mood" {
        RANGE, DEFAULT, HALF_LIFE,
        /// The share of each emotion that goes to it.
        FED_BY = "fed_by": Map(EMOTION_NAME, &Text(NUMBER)),
        /// How it sways each emotion.
        BIASES = "biases": Map(EMOTION_NAME, &Text(NUMBER)),
        REPLACE, ALLOW,
    }

    /// The definition of a trait.
    Trait = "trait" {
        RULES, FEELINGS, NORMS, INFLUENCES, TRIGGERS, FACTS,
        /// Changes to the holder's facts, for as long as it is held.
        SHIFTS = "shifts": List(&Text(EFFECT)),
        /// Emotions that are felt as others.
        TURNS = "turns": Map(EMOTION_NAME, &Text(EMOTION_NAME)),
        TOWARD, WHEN,
        /// Traits that cannot be held along with it.
        EXCLUDES = "excludes": List(&Text(TRAIT_NAME)),
        REPLACE, ALLOW,
    }

    /// The definition of a role.
    Role = "role" {
        /// Roles whose tables it takes over.
        EXTENDS = "extends": List(&Text(ROLE_NAME)),
        TOWARD, WHEN, WEIGHT,
        /// Where its holder stands on each scale.
        ROLE_SCALES = "scales": Map(FACT_NAME, &Either(&[Text(EXPRESSION), form(RoleRating)])),
        /// The goals that come with it.
        ROLE_GOALS = "goals": List(&Text(TASK_NAME)),
        /// What each fact is worth to its holder.
        REWARDS = "rewards": Map(FACT_NAME, &Text(EXPRESSION)),
        /// Actions that count as one sort.
        CATEGORIES = "categories": Map(ANY_TEXT, &List(&Text(TASK_NAME))),
        RULES, FEELINGS, NORMS, INFLUENCES, TRIGGERS, FACTS, SHIFTS, TURNS, REPLACE, ALLOW,
    }

    /// One of a role's `scales`, in map form.
    RoleRating = "role_rating" {
        IS, WEIGHT,
    }

    /// The definition of an action that characters plan with.
    Action = "action" {
        ARGS, WHO, WHEN,
        /// What a plan has to bring about first.
        NEEDS = "needs": CONDITIONS_OR_TERMS,
        REMEMBER,
        /// The ways in which it can turn out.
        OUTCOMES = "outcomes": Map(ANY_TEXT, &form(Outcome)),
        /// What a plan pays for it; 1 by default.
        COST = "cost": Text(EXPRESSION),
        /// Where it stands on the scales that characters' traits are on.
        SCALES = "scales": Map(FACT_NAME, &List(&Either(&[Text(NUMBER), form(RatingCase)]))),
        /// What it takes up, so that nothing else can use it meanwhile.
        USES = "uses": List(&Text(ANY_TEXT)),
        DURATION,
        /// It lasts until this holds.
        UNTIL = "until": CONDITIONS_OR_TERMS,
        /// With false, it runs to its end once it has begun.
        INTERRUPTIBLE = "interruptible": Text(FLAG),
        /// Who moves next, and how.
        ANSWER = "answer": form(Answer),
        /// With true, nobody witnesses it.
        SECRET = "secret": Text(FLAG),
        FEEL, TOWARD, ATTITUDE, APPRAISE, SCRIPT, THEN,
        /// With true, its target accepts or refuses it.
        OFFER = "offer": Text(FLAG),
        /// What it is worth.
        WORTH = "worth": PRODUCT,
        /// What its worth is multiplied by.
        MOTIVATION = "motivation": PRODUCT,
        /// How each emotion sways the wish for it.
        APPEAL = "appeal": Map(EMOTION_NAME, &Text(EXPRESSION)),
        REPLACE, ALLOW,
    }

    /// One of an action's `outcomes`.
    Outcome = "outcome" {
        CHANCE, ODDS, WHEN, REMEMBER, FEEL, TOWARD, ATTITUDE, APPRAISE, SCRIPT, THEN,
    }

    /// An action's `answer`.
    Answer = "answer" {
        /// Who moves next.
        BY = "by": Text(SPEAKER),
        /// The actions that they might take.
        WITH = "with": List(&Text(TASK_NAME)),
        /// With true, both move at once, and the outcomes follow when both have.
        SIMULTANEOUS = "simultaneous": Text(FLAG),
    }

    /// The definition of a goal.
    Goal = "goal" {
        /// What sort of goal it is.
        GOAL_KIND = "kind": OneOf(&["story", "command", "need", "interest", "soft"]),
        ARGS, WHO, WHEN,
        /// The state to reach.
        ACHIEVE = "achieve": CONDITIONS_OR_TERMS,
        /// The state to keep.
        MAINTAIN = "maintain": CONDITIONS_OR_TERMS,
        /// A hidden fact to come to a belief about.
        FIND_OUT = "find_out": Text(FACT_NAME),
        /// Actions or goals, of which one is done.
        PERFORM = "perform": List(&Text(TASK_NAME)),
        /// Authored ways of reaching it.
        PLANS = "plans": List(&Either(&[List(&Text(TASK_NAME)), form(Plan)])),
        /// The only actions that the planner may use.
        USING = "using": List(&Text(TASK_NAME)),
        /// The fact that it is measured by.
        LEVEL = "level": Text(FACT_NAME),
        THRESHOLD, WEIGHT, WORTH, USES,
        /// Goals that wait while it is pursued.
        INHIBITS = "inhibits": List(&Text(TASK_NAME)),
        /// With true, a character pursues it for one set of arguments at a time.
        UNIQUE = "unique": Text(FLAG),
        /// How long after it ends it can start itself again.
        AGAIN = "again": Text(TIME),
        /// With true, it takes the nearest state if its own cannot be reached.
        SETTLES = "settles": Text(FLAG),
        REMEMBER, FEEL, TOWARD, ATTITUDE, APPRAISE, SCRIPT, THEN,
        /// How its plans are chosen among: by a way that comes with the engine, or by one of the project's.
        CHOOSE = "choose": Either(&[OneOf(&["tree", "influence", "fit", "learning", "quality", "imitation"]), Text(ANY_TEXT)]),
        /// For how many rounds of its `perform` a character looks ahead; 1 by default.
        HORIZON = "horizon": Text(EXPRESSION),
        /// What else a learner tells situations apart by.
        CONTEXT = "context": List(&Text(EXPRESSION)),
        RANGE,
        /// The level that is best.
        IDEAL = "ideal": Text(EXPRESSION),
        /// Which way is better.
        BETTER = "better": OneOf(&["more", "less"]),
        /// The range that counts as neither low nor high.
        MIDDLE = "middle": Text(ANY_TEXT),
        REPLACE, ALLOW,
    }

    /// One of a goal's `plans`, in map form.
    Plan = "plan" {
        ID, WHEN,
        /// The actions and goals to go through.
        PLAN_STEPS = "steps": List(&Text(TASK_NAME)),
        SCALES,
    }

    /// The definition of an object or a place.
    Thing = "thing" {
        NAME,
        /// What rules can call it and its like.
        KIND = "kind": List(&Text(ANY_TEXT)),
        SCALES, REPLACE, ALLOW,
    }

    /// The definition of a story pattern.
    Pattern = "pattern" {
        /// Names for whoever and whatever its events have in common.
        PATTERN_ARGS = "args": List(&Text(ANY_TEXT)),
        /// Its events in order, with any exceptions between them.
        PATTERN_EVENTS = "events": List(&Either(&[form(PatternEvent), form(PatternException)])),
        /// How long it holds once it is complete; for ever by default.
        LASTS = "lasts": Text(TIME),
        /// How good a story it makes; 1 by default.
        INTEREST = "interest": Text(NUMBER),
        REPLACE, ALLOW,
    }

    /// One of a pattern's `events`.
    PatternEvent = "pattern_event" {
        /// What lines cite it by; the name of its event by default.
        EVENT_ID = "id": Text(ANY_TEXT),
        ON,
        /// Who does it: one of the pattern's args, or a name.
        EVENT_FROM = "from": Text(ANY_TEXT),
        /// To whom it is done: one of the pattern's args, or a name.
        EVENT_TO = "to": Text(ANY_TEXT),
        FACTS, WHEN,
        /// The least time since the event before.
        GAP_AFTER = "after": Text(TIME),
        /// The most time since the event before.
        WITHIN = "within": Text(TIME),
        /// Facts of the event or its doer that are kept for lines to cite.
        KEEP = "keep": List(&Text(FACT_NAME)),
    }

    /// An exception among a pattern's `events`.
    PatternException = "pattern_exception" {
        /// An event that undoes the match, if it comes at this point.
        UNLESS = "unless": List(&Text(EVENT_NAME)),
        EVENT_FROM, EVENT_TO, FACTS, WHEN,
    }

    /// The definition of a practice.
    Practice = "practice" {
        ON, WHEN,
        /// Who gets each role: the doer, each target, each witness, a name or a $fact.
        PRACTICE_ROLES = "roles": Map(ANY_TEXT, &Either(&[OneOf(&["doer", "target", "witness"]), Text(SPEAKER)])),
        /// Its stages, in order.
        STAGES = "stages": Map(ANY_TEXT, &form(Stage)),
        REPLACE, ALLOW,
    }

    /// One of a practice's `stages`.
    Stage = "stage" {
        /// For each role, what is suggested to those who have it.
        STAGE_EXPECT = "expect": Map(ANY_TEXT, SUGGEST.holds),
        /// Events that end the stage, from anyone or for each role. With none, it ends when all have done what is expected of them.
        STAGE_UNTIL = "until": Either(&[List(&Text(EVENT_NAME)), Map(ANY_TEXT, &List(&Text(EVENT_NAME)))]),
        /// The longest that it lasts; 30s by default.
        STAGE_TIMEOUT = "timeout": Text(TIME),
        /// The stage that follows, or end; the one below it by default.
        NEXT = "next": List(&Either(&[Text(ANY_TEXT), form(RatingCase)])),
    }

    /// One case of a rating under `scales`, or of a stage's `next`.
    RatingCase = "rating_case" {
        IF, IS,
    }

    /// One factor of a product such as `worth`, in map form.
    Multiplier = "multiplier" {
        IF,
        /// What it multiplies by.
        TIMES = "times": Text(EXPRESSION),
    }
}

/// The keys of [`Form::Rule`] that a rule under `rules` refuses.
pub const REACTION_ONLY: [Key; 5] = [AS, GROUP, EACH, EXPECT, SUGGEST];

/// The keys of [`Form::Rule`] that a feeling, a norm or a trigger refuses.
pub const SPEECH_ONLY: [Key; 12] =
    [MAX_LENGTH, PENALTY, ON_LEAVING, SAY, STEPS, FRESH, CHOICES, RESUME, COMMIT, URGENCY, DURATION, MEANS];

/// The keys of [`Form::Rule`] that need `say` or `choices` beside them.
pub const SPEECH_OPTIONS: [Key; 4] = [ORDER, RUN_OUT, SILENCE, TIMEOUT];

/// The keys of a group that add to those of its rules. Any other gives way to a rule's own.
pub const CUMULATIVE: [Key; 7] = [WHEN, PREFER, TAGS, DO, REMEMBER, THEN, NOTE];

/// The keys of a rule or a line that act on a mind.
pub const MIND_EFFECTS: [Key; 8] = [FEEL, TOWARD, TRAUMA, ATTITUDE, APPRAISE, RECALL, HABITUATES, MEANS];

/// The keys that a line cannot have if it takes its words from a shared group.
pub const NOT_WITH_GROUP: [Key; 11] = [TEXT, DO, THEN, REMEMBER, SCRIPT, DURATION, PAUSE, MEANS, FEEL, ATTITUDE, AUDIO];

/// The keys of a goal that only a soft goal has.
pub const SOFT_ONLY: [Key; 4] = [RANGE, IDEAL, BETTER, MIDDLE];

/// The keys of a goal that a soft goal cannot have.
pub const NOT_FOR_SOFT: [Key; 8] = [ACHIEVE, MAINTAIN, FIND_OUT, PERFORM, PLANS, ARGS, CHOOSE, HORIZON];

/// A file with any of these brings in the pack `mind`.
pub const MIND_SECTIONS: [Key; 9] = [PATTERNS, PRACTICES, TRIGGERS, USE, EMOTIONS, MOODS, FILE_TRAITS, FEELINGS, NORMS];

/// A file with any of these brings in the packs `mind` and `plans`.
pub const PLAN_SECTIONS: [Key; 6] = [ACTIONS, FILE_GOALS, FILE_ROLES, INFLUENCES, THINGS, RESOURCES];
