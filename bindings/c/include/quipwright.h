// Quipwright's C interface. It is generated from the Rust beside it, so change that and not this.
//
// Ownership: what a call makes is yours, and you free it once, with the `_free` of its type, in any order.
//   Freeing NULL does nothing. All that you pass in is copied or read before the call returns.
// Text is UTF-8 and ends in a NUL. Text that a call gives you is lent: never free it.
// Errors: a call that does not return QUIP_OK leaves its message in `quip_last_error`, and has changed nothing.
//   NULL is an error, unless the call says that it may be NULL.
// Threads: a rulebook, a name and a fact can be shared. All else takes one thread at a time.

#ifndef QUIPWRIGHT_H
#define QUIPWRIGHT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// No value. Setting a fact to this unsets it.
#define QUIP_UNSET 0

// `number` is 0 for false, and 1 for true.
#define QUIP_FLAG 1

// `number` has it.
#define QUIP_NUMBER 2

// `number` came from a `float`, and counts as the short decimal that it stands for, so that 0.3f passes `x <= 0.3`.
#define QUIP_FLOAT 3

// `name` has it. This is text, with nothing to look up.
#define QUIP_NAME 4

// `text` has it.
#define QUIP_TEXT 5

// How a call ended. A later version may add more kinds of error.
typedef enum QuipStatus {
  // It worked.
  QUIP_OK = 0,
  // An argument is NULL, or is a value of no known kind.
  QUIP_BAD_ARGUMENT = 1,
  // Text is not UTF-8.
  QUIP_BAD_TEXT = 2,
  // The rules did not load.
  QUIP_BAD_RULES = 3,
  // The engine refused, as it does a value of the wrong type or a damaged save.
  QUIP_REFUSED = 4,
  // A fault in the engine itself. A world that this happens to can only be freed.
  QUIP_PANICKED = 5,
} QuipStatus;

// What a happening is. A later version may add more kinds, so pass over those that you do not know.
typedef enum QuipHappeningKind {
  // One that only `quip_tick_json` tells of.
  QUIP_OTHER = 0,
  // Something is said or done. It has an `answer`.
  QUIP_LINE = 1,
  // A line that took time is over. It has a `line`, a `reason` and a `time`.
  QUIP_LINE_ENDED = 2,
  // A character waits for the player to choose. It has `choices` and a `timeout`.
  QUIP_CHOICES = 3,
  // The `choices` that are open are no longer as they were last given.
  QUIP_CHOICES_CHANGED = 4,
  // The choices that were open have closed. It has a `reason`.
  QUIP_CHOICES_CLOSED = 5,
  // The player did not choose in time. It has an `answer` if a default choice was taken.
  QUIP_TIMED_OUT = 6,
  // Nothing more will come of an answer.
  QUIP_CONVERSATION_ENDED = 7,
} QuipHappeningKind;

// Room for an answer, to fill again and again. Its text lasts until it is next filled, or is freed.
//
// A part that it does not have is NULL, 0 or unset. So is each part of a NULL answer, which also sets the last error.
typedef struct QuipAnswer QuipAnswer;

// A handle for a fact. After a reload it still works, but more slowly.
typedef struct QuipFact QuipFact;

// Gathers layers of rules. A later layer, such as a mod, adds to the earlier ones.
typedef struct QuipLoader QuipLoader;

// A handle for an event, a character or a text value. After a reload it still works, but more slowly.
typedef struct QuipName QuipName;

// Rules, checked and indexed. It never changes. A world keeps its own hold on it.
typedef struct QuipRulebook QuipRulebook;

// Room for what falls due in a tick, to fill again and again. What it lends lasts until it is next filled or read, or is freed.
typedef struct QuipTick QuipTick;

// One running game. Text that it gives you lasts until it next gives you any, or is freed.
typedef struct QuipWorld QuipWorld;

// Make one with `quip_flag`, `quip_number`, `quip_float`, `quip_name`, `quip_text` or `quip_unset`.
// One that you are given is never a QUIP_FLOAT or a QUIP_NAME.
typedef struct QuipValue {
  // Which of the fields counts.
  uint32_t kind;
  // For a flag or a number.
  double number;
  // For QUIP_NAME.
  const struct QuipName *name;
  // For QUIP_TEXT.
  const char *text;
} QuipValue;

// A fact that holds for one query.
typedef struct QuipEntry {
  // Which fact.
  const struct QuipFact *fact;
  // Its value.
  struct QuipValue value;
} QuipEntry;

// The question that a game asks. Any part may be NULL or 0.
typedef struct QuipQuery {
  // The event.
  const struct QuipName *on;
  // Who would speak.
  const struct QuipName *who;
  // Who prompted it.
  const struct QuipName *from;
  // Facts that lie over the stored ones.
  const struct QuipEntry *facts;
  // How many.
  size_t fact_count;
} QuipQuery;

// The same, for `quip_world_respond_by_text`.
typedef struct QuipTextEntry {
  // Which fact, such as `health`.
  const char *fact;
  // Its value.
  struct QuipValue value;
} QuipTextEntry;

// Works out a fact from its `count` arguments, which last until it returns. It puts the value in `result`, and returns
// NULL; or else it returns a message, which becomes a fault. Text that it gives is copied as soon as it has returned.
// It has to return in the ordinary way, with no exception or `longjmp`.
typedef const char *(*QuipFunction)(void *user_data,
                                    const struct QuipValue *args,
                                    size_t count,
                                    struct QuipValue *result);

// An option that the player can pick. Its tags and its spans of markup are in `quip_tick_json`.
typedef struct QuipChoice {
  // What to give to the protocol's `choose`.
  const char *id;
  // The words, with any markup as it was typed.
  const char *text;
  // False for one that is shown but cannot be taken.
  bool is_available;
} QuipChoice;

// One thing that fell due. A part that its kind does not have is NULL or 0.
typedef struct QuipHappening {
  // Which of the other fields count.
  enum QuipHappeningKind kind;
  // The character that it is about.
  const char *who;
  // The number of its conversation.
  uint64_t conversation;
  // What is said and done. It is lent, so do not free it.
  struct QuipAnswer *answer;
  // The id of the line that has ended.
  const char *line;
  // `finished`, `cut_off`, `chosen`, `timed_out` or `none_left`.
  const char *reason;
  // When the line ended, in seconds of game time.
  double time;
  // The choices that are listed.
  const struct QuipChoice *choices;
  // How many.
  size_t choice_count;
  // The seconds that the player has, or INFINITY.
  double timeout;
} QuipHappening;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes an empty answer.
enum QuipStatus quip_answer_new(struct QuipAnswer **answer);

// Frees an answer.
void quip_answer_free(struct QuipAnswer *answer);

// Why there was a silence: `no_match`, `busy`, `muted`, `absent` or `out_of_earshot`.
const char *quip_answer_reason(struct QuipAnswer *answer);

// The id of the rule that won. It is NULL only for a silence.
const char *quip_answer_rule(struct QuipAnswer *answer);

// The character who speaks.
const char *quip_answer_who(struct QuipAnswer *answer);

// That character's name, for a subtitle.
const char *quip_answer_speaker(struct QuipAnswer *answer);

// The words, with any markup as it was typed.
const char *quip_answer_text(struct QuipAnswer *answer);

// The words with no markup. The spans are in `quip_answer_json`.
const char *quip_answer_plain_text(struct QuipAnswer *answer);

// The id of the line.
const char *quip_answer_line(struct QuipAnswer *answer);

// The key of the line's recording.
const char *quip_answer_audio(struct QuipAnswer *answer);

// For a line with a plural or other wordings, the key of the recording of just these words. Play that if there is one.
const char *quip_answer_take(struct QuipAnswer *answer);

// One of its tags, counted from 0.
const char *quip_answer_tag(struct QuipAnswer *answer, size_t index);

// One of the characters whose lines it cuts off, counted from 0.
const char *quip_answer_cut_off(struct QuipAnswer *answer, size_t index);

// The name of one of its actions, counted from 0.
const char *quip_answer_action(struct QuipAnswer *answer, size_t index);

// All of it, as the protocol gives it. It is NULL for a silence.
const char *quip_answer_json(struct QuipAnswer *answer);

// One argument of the action at `index`.
struct QuipValue quip_answer_argument(struct QuipAnswer *answer, size_t index, const char *name);

// The name of one argument of the action at `index`, counted from 0.
const char *quip_answer_argument_name(struct QuipAnswer *answer, size_t index, size_t argument);

// Whether its first action is a step of a plan, which waits for the protocol's `report`.
bool quip_answer_awaits_report(struct QuipAnswer *answer);

// The number of its conversation.
uint64_t quip_answer_conversation(struct QuipAnswer *answer);

// When it starts, in seconds of game time.
double quip_answer_time(struct QuipAnswer *answer);

// How long it lasts, in seconds.
double quip_answer_duration(struct QuipAnswer *answer);

// Sets a fact until it is set again. `who` may be NULL for one such as `world.alarm`.
enum QuipStatus quip_world_set(struct QuipWorld *world,
                               const struct QuipName *who,
                               const struct QuipFact *fact,
                               struct QuipValue value);

// As `quip_world_set`, with text in place of handles. It is slower.
enum QuipStatus quip_world_set_by_text(struct QuipWorld *world,
                                       const char *who,
                                       const char *fact,
                                       struct QuipValue value);

// Reads a fact, or its default. `who` is as for `quip_world_set`.
enum QuipStatus quip_world_get(struct QuipWorld *world,
                               const struct QuipName *who,
                               const struct QuipFact *fact,
                               struct QuipValue *value);

// Fills `answer` with what the rule that fits best says and does. A silence is no error: the answer then has a reason.
// What follows from the line comes from `quip_world_tick`, and any faults that were met from `quip_world_take_notes`.
enum QuipStatus quip_world_respond(struct QuipWorld *world, const struct QuipQuery *query, struct QuipAnswer *answer);

// As `quip_world_respond`, with text in place of handles. It is slower. `on`, `who` and `from` may be NULL.
enum QuipStatus quip_world_respond_by_text(struct QuipWorld *world,
                                           const char *on,
                                           const char *who,
                                           const char *from,
                                           const struct QuipTextEntry *facts,
                                           size_t fact_count,
                                           struct QuipAnswer *answer);

// Says that a character's line has ended, as when its audio has. `who` may be NULL, as in its query.
enum QuipStatus quip_world_finished(struct QuipWorld *world, const struct QuipName *who);

// As `quip_world_finished`, for the line with this id alone. Any other is left playing.
enum QuipStatus quip_world_finished_line(struct QuipWorld *world, const struct QuipName *who, const char *line);

// Gives the function for a fact that the rules declare with `set_by: function`. `name` has no `world.` in front. For a
// character's fact, the first argument is that character. `user_data` is passed to it, and may be NULL.
enum QuipStatus quip_world_set_function(struct QuipWorld *world,
                                        const char *name,
                                        QuipFunction function,
                                        void *user_data);

// Makes a handle for an event, a character or a text value. The rules need not know it.
enum QuipStatus quip_name_new(const struct QuipRulebook *rulebook, const char *text, struct QuipName **name);

// Frees a name.
void quip_name_free(struct QuipName *name);

// Makes a handle for a fact, such as `health`, `world.alarm`, `from->weapon` or `anger(otis)`.
enum QuipStatus quip_fact_new(const struct QuipRulebook *rulebook, const char *key, struct QuipFact **fact);

// Frees a fact.
void quip_fact_free(struct QuipFact *fact);

// Loads a rule file, a folder of them, or a compiled pack. For rules in memory, for layers and for warnings, use a loader.
enum QuipStatus quip_rulebook_load(const char *path,
                                   struct QuipRulebook **rulebook);

// Frees a rulebook.
void quip_rulebook_free(struct QuipRulebook *rulebook);

// Makes a loader with no layers.
enum QuipStatus quip_loader_new(struct QuipLoader **loader);

// Adds a file or a folder as a layer of its own. It is read at each load.
enum QuipStatus quip_loader_add_path(struct QuipLoader *loader, const char *path);

// Adds a file in memory to the current layer: rules, a script whose name ends in `.rhai` or `.yarn`, or a pack by itself.
enum QuipStatus quip_loader_add_file(struct QuipLoader *loader,
                                     const char *name,
                                     const void *bytes,
                                     size_t length);

// Ends the current layer of files in memory, so that the next file starts another.
enum QuipStatus quip_loader_end_layer(struct QuipLoader *loader);

// Ends the current layer, and makes a rulebook of them all. The loader can be used again.
enum QuipStatus quip_loader_load(struct QuipLoader *loader, struct QuipRulebook **rulebook);

// The errors and warnings of the latest load, as a JSON array. Each is as `quip check --json` prints it, and has a
// `text` to show a writer. It lasts until the next load, and is "" before the first.
enum QuipStatus quip_loader_diagnostics(const struct QuipLoader *loader, const char **json);

// Frees a loader.
void quip_loader_free(struct QuipLoader *loader);

// The message of this thread's latest error, or "" if it has had none. It lasts until the next.
const char *quip_last_error(void);

// The library's version, such as "0.1.0". It lasts for good.
const char *quip_version(void);

// Makes an empty tick.
enum QuipStatus quip_tick_new(struct QuipTick **tick);

// Frees a tick.
void quip_tick_free(struct QuipTick *tick);

// Moves time on, fills `tick` with what fell due, and gives their `count`. `most_steps` caps the work, so that the rest
// happens late. SIZE_MAX is no cap.
enum QuipStatus quip_world_tick(struct QuipWorld *world,
                                double seconds,
                                size_t most_steps,
                                struct QuipTick *tick,
                                size_t *count);

// Reads one of the things that fell due, counted from 0.
enum QuipStatus quip_tick_happening(struct QuipTick *tick, size_t index, struct QuipHappening *happening);

// Reads the whole of one, as the protocol gives it.
enum QuipStatus quip_tick_json(struct QuipTick *tick, size_t index, const char **json);

// How many seconds the oldest thing that `most_steps` has put off has waited. If it keeps growing, the cap is too low.
double quip_tick_behind(const struct QuipTick *tick);

// Makes a world with the declared characters. The same calls with the same seed give the same results everywhere.
enum QuipStatus quip_world_new(const struct QuipRulebook *rulebook, uint64_t seed, struct QuipWorld **world);

// Frees a world.
void quip_world_free(struct QuipWorld *world);

// Answers one request of the JSON protocol, which reaches all of the engine. For a bad request this returns
// QUIP_REFUSED, and `reply` is the protocol's error.
enum QuipStatus quip_world_dispatch(struct QuipWorld *world, const char *request, const char **reply);

// Gives the `faults` and the `notes` that no call has given yet, as an object of two JSON arrays. With none, `json` is NULL.
enum QuipStatus quip_world_take_notes(struct QuipWorld *world,
                                      const char **json);

// Gives all that has changed since the world began, as text for `quip_world_load` in any language.
enum QuipStatus quip_world_save(struct QuipWorld *world, const char **save);

// Gives the `lines`, `offers` and `steps` that are in progress, as the protocol's `under_way` does.
enum QuipStatus quip_world_under_way(struct QuipWorld *world, const char **json);

// Replaces the world's state with a save. `dropped` is a JSON array of what no longer fits the rules.
enum QuipStatus quip_world_load(struct QuipWorld *world, const char *save, const char **dropped);

// Goes on with other rules, as if saved and loaded. `dropped` is as for `quip_world_load`.
enum QuipStatus quip_world_reload(struct QuipWorld *world, const struct QuipRulebook *rulebook, const char **dropped);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* QUIPWRIGHT_H */

#ifndef QUIPWRIGHT_VALUES_H
#define QUIPWRIGHT_VALUES_H
static inline QuipValue quip_unset(void) { QuipValue value = {QUIP_UNSET, 0, NULL, NULL}; return value; }
static inline QuipValue quip_flag(bool flag) { QuipValue value = {QUIP_FLAG, flag ? 1.0 : 0.0, NULL, NULL}; return value; }
static inline QuipValue quip_number(double number) { QuipValue value = {QUIP_NUMBER, number, NULL, NULL}; return value; }
static inline QuipValue quip_float(float number) { QuipValue value = {QUIP_FLOAT, number, NULL, NULL}; return value; }
static inline QuipValue quip_name(const QuipName *name) { QuipValue value = {QUIP_NAME, 0, name, NULL}; return value; }
static inline QuipValue quip_text(const char *text) { QuipValue value = {QUIP_TEXT, 0, NULL, text}; return value; }
#endif  // QUIPWRIGHT_VALUES_H
