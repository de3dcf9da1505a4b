// The interface as a careless game would use it. This is run under valgrind.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "quipwright.h"

static int failures;

#define EXPECT(holds) expect(holds, #holds, __LINE__)
#define OK(call) EXPECT((call) == QUIP_OK)
#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(quip_last_error(), words))
#define IS_NULL(call, argument) FAILS(call, QUIP_BAD_ARGUMENT, "`" argument "` is null")
#define NOT_UTF8(call, argument) FAILS(call, QUIP_BAD_TEXT, "`" argument "` is not UTF-8, from byte 3")

static const char LATIN1[] = "caf\xe9";
static const char RULES[] =
    "facts: {health: {type: number, default: 100}}\n"
    "characters: {ann: {name: Ann}}\n"
    "rules:\n"
    "  - {id: hurt, on: look, when: health <= 0.3, say: Ouch., tags: [pain, short], duration: 2s}\n"
    "  - {id: armed, on: look, when: weapon == axe, say: Chop., urgency: 1, do: [{swing: {at: $from, hard: true}}, grin]}\n"
    "  - {id: nul, on: gasp, say: \"a\\0b\"}\n";

static void expect(bool holds, const char *what, int line) {
    if (!holds) {
        failures++;
        fprintf(stderr, "line %d: %s\n  last error: %s\n", line, what, quip_last_error());
    }
}

static bool same(const char *left, const char *right) { return left && strcmp(left, right) == 0; }

typedef struct {
    QuipRulebook *book;
    QuipWorld *world;
    QuipAnswer *answer;
    QuipName *look, *gasp, *ann, *axe;
    QuipFact *health, *weapon;
} Game;

static QuipRulebook *load(const char *yaml) {
    QuipLoader *loader;
    QuipRulebook *book;
    OK(quip_loader_new(&loader));
    OK(quip_loader_add_file(loader, "rules.yaml", yaml, strlen(yaml)));
    OK(quip_loader_load(loader, &book));
    quip_loader_free(loader);
    return book;
}

static void run(void (*test)(const Game *)) {
    Game game = {.book = load(RULES)};
    OK(quip_world_new(game.book, 1, &game.world));
    OK(quip_answer_new(&game.answer));
    OK(quip_name_new(game.book, "look", &game.look));
    OK(quip_name_new(game.book, "gasp", &game.gasp));
    OK(quip_name_new(game.book, "ANN", &game.ann));
    OK(quip_name_new(game.book, "axe", &game.axe));
    OK(quip_fact_new(game.book, "health", &game.health));
    OK(quip_fact_new(game.book, "weapon", &game.weapon));
    test(&game);
    // Each is freed before what came of it.
    quip_rulebook_free(game.book);
    quip_world_free(game.world);
    quip_answer_free(game.answer);
    quip_name_free(game.look);
    quip_name_free(game.gasp);
    quip_name_free(game.ann);
    quip_name_free(game.axe);
    quip_fact_free(game.health);
    quip_fact_free(game.weapon);
}

static void null_is_an_error_in_every_place(const Game *game) {
    QuipLoader *loader;
    QuipRulebook *book = game->book;
    QuipWorld *world = game->world;
    QuipName *name;
    QuipFact *fact;
    QuipValue value;
    const char *text = "stale";
    IS_NULL(quip_rulebook_load(NULL, &book), "path");
    IS_NULL(quip_rulebook_load("rules", NULL), "rulebook");
    IS_NULL(quip_loader_new(NULL), "loader");
    OK(quip_loader_new(&loader));
    IS_NULL(quip_loader_add_path(NULL, "rules"), "loader");
    IS_NULL(quip_loader_add_path(loader, NULL), "path");
    IS_NULL(quip_loader_add_file(NULL, "a.yaml", "", 0), "loader");
    IS_NULL(quip_loader_add_file(loader, NULL, "", 0), "name");
    IS_NULL(quip_loader_add_file(loader, "a.yaml", NULL, 1), "bytes");
    FAILS(quip_loader_add_file(loader, "a.yaml", "", (size_t)-1), QUIP_BAD_ARGUMENT, "negative");
    OK(quip_loader_add_file(loader, "a.yaml", NULL, 0));
    IS_NULL(quip_loader_end_layer(NULL), "loader");
    IS_NULL(quip_loader_load(NULL, &book), "loader");
    IS_NULL(quip_loader_load(loader, NULL), "rulebook");
    IS_NULL(quip_loader_diagnostics(NULL, &text), "loader");
    IS_NULL(quip_loader_diagnostics(loader, NULL), "json");
    quip_loader_free(loader);
    IS_NULL(quip_name_new(NULL, "a", &name), "rulebook");
    IS_NULL(quip_name_new(game->book, NULL, &name), "text");
    IS_NULL(quip_name_new(game->book, "a", NULL), "name");
    IS_NULL(quip_fact_new(NULL, "a", &fact), "rulebook");
    IS_NULL(quip_fact_new(game->book, NULL, &fact), "key");
    IS_NULL(quip_fact_new(game->book, "a", NULL), "fact");
    IS_NULL(quip_world_new(NULL, 1, &world), "rulebook");
    IS_NULL(quip_world_new(game->book, 1, NULL), "world");
    IS_NULL(quip_world_dispatch(NULL, "{}", &text), "world");
    IS_NULL(quip_world_dispatch(game->world, NULL, &text), "request");
    IS_NULL(quip_world_dispatch(game->world, "{}", NULL), "reply");
    IS_NULL(quip_world_save(NULL, &text), "world");
    IS_NULL(quip_world_save(game->world, NULL), "save");
    IS_NULL(quip_world_load(NULL, "{}", &text), "world");
    IS_NULL(quip_world_load(game->world, NULL, &text), "save");
    IS_NULL(quip_world_load(game->world, "{}", NULL), "dropped");
    IS_NULL(quip_world_reload(NULL, game->book, &text), "world");
    IS_NULL(quip_world_reload(game->world, NULL, &text), "rulebook");
    IS_NULL(quip_world_reload(game->world, game->book, NULL), "dropped");
    IS_NULL(quip_world_set(NULL, game->ann, game->health, quip_number(1)), "world");
    IS_NULL(quip_world_set(game->world, game->ann, NULL, quip_number(1)), "fact");
    IS_NULL(quip_world_set(game->world, game->ann, game->weapon, quip_name(NULL)), "value.name");
    IS_NULL(quip_world_set(game->world, game->ann, game->weapon, quip_text(NULL)), "value.text");
    IS_NULL(quip_world_get(NULL, game->ann, game->health, &value), "world");
    IS_NULL(quip_world_get(game->world, game->ann, NULL, &value), "fact");
    IS_NULL(quip_world_get(game->world, game->ann, game->health, NULL), "value");
    IS_NULL(quip_world_finished(NULL, game->ann), "world");
    IS_NULL(quip_answer_new(NULL), "answer");
    IS_NULL(quip_world_respond(NULL, &(QuipQuery){0}, game->answer), "world");
    IS_NULL(quip_world_respond(game->world, NULL, game->answer), "query");
    IS_NULL(quip_world_respond(game->world, &(QuipQuery){0}, NULL), "answer");
    IS_NULL(quip_world_respond(game->world, &(QuipQuery){.fact_count = 1}, game->answer), "query.facts");
    const QuipQuery faceless = {.facts = &(QuipEntry){0}, .fact_count = 1};
    IS_NULL(quip_world_respond(game->world, &faceless, game->answer), "entry.fact");
    EXPECT(!book && !world && !name && !fact && !text && value.kind == QUIP_UNSET);
    EXPECT(!quip_answer_text(NULL) && !quip_answer_reason(NULL) && quip_answer_duration(NULL) == 0);
    EXPECT(quip_answer_argument(NULL, 0, "at").kind == QUIP_UNSET && same(quip_last_error(), "`answer` is null"));
    quip_loader_free(NULL);
    quip_rulebook_free(NULL);
    quip_world_free(NULL);
    quip_answer_free(NULL);
    quip_name_free(NULL);
    quip_fact_free(NULL);
}

static void text_that_is_not_utf8_is_an_error(const Game *game) {
    QuipLoader *loader;
    QuipRulebook *book;
    QuipName *name;
    QuipFact *fact;
    const char *text;
    OK(quip_loader_new(&loader));
    NOT_UTF8(quip_loader_add_path(loader, LATIN1), "path");
    NOT_UTF8(quip_loader_add_file(loader, LATIN1, "", 0), "name");
    NOT_UTF8(quip_rulebook_load(LATIN1, &book), "path");
    NOT_UTF8(quip_name_new(game->book, LATIN1, &name), "text");
    NOT_UTF8(quip_fact_new(game->book, LATIN1, &fact), "key");
    NOT_UTF8(quip_world_dispatch(game->world, LATIN1, &text), "request");
    NOT_UTF8(quip_world_load(game->world, LATIN1, &text), "save");
    NOT_UTF8(quip_world_set(game->world, game->ann, game->weapon, quip_text(LATIN1)), "value.text");
    quip_loader_free(loader);
}

static void what_is_refused_changes_nothing(const Game *game) {
    const char *text;
    QuipFact *fact;
    OK(quip_world_save(game->world, &text));
    char *before = malloc(strlen(text) + 1);
    if (!before) abort();
    strcpy(before, text);
    FAILS(quip_world_set(game->world, game->ann, game->health, quip_text("low")), QUIP_REFUSED, "health");
    FAILS(quip_world_set(game->world, game->ann, game->health, quip_number(NAN)), QUIP_REFUSED, "health");
    FAILS(quip_world_set(game->world, game->ann, game->weapon, quip_float(INFINITY)), QUIP_REFUSED, "weapon");
    FAILS(quip_world_set(game->world, game->ann, game->health, (QuipValue){.kind = 99}), QUIP_BAD_ARGUMENT, "99");
    FAILS(quip_fact_new(game->book, "anger(", &fact), QUIP_REFUSED, "anger(");
    FAILS(quip_world_load(game->world, "{\"format\": 1}", &text), QUIP_REFUSED, "damaged");
    FAILS(quip_world_dispatch(game->world, "{\"op\": \"dance\"}", &text), QUIP_REFUSED, "dance");
    EXPECT(strstr(text, "{\"error\":{\"message\":") == text);
    const QuipEntry low = {game->health, quip_text("low")};
    const QuipQuery query = {.on = game->look, .facts = &low, .fact_count = 1};
    FAILS(quip_world_respond(game->world, &query, game->answer), QUIP_REFUSED, "health");
    OK(quip_world_save(game->world, &text));
    EXPECT(same(text, before));
    free(before);
}

static void values_come_back_as_they_were_set(const Game *game) {
    QuipValue value;
    OK(quip_world_get(game->world, game->ann, game->health, &value));
    EXPECT(value.kind == QUIP_NUMBER && value.number == 100);
    OK(quip_world_set(game->world, game->ann, game->health, quip_float(0.3f)));
    OK(quip_world_get(game->world, game->ann, game->health, &value));
    EXPECT(value.kind == QUIP_NUMBER && value.number == 0.3);
    OK(quip_world_set(game->world, game->ann, game->weapon, quip_flag(true)));
    OK(quip_world_get(game->world, game->ann, game->weapon, &value));
    EXPECT(value.kind == QUIP_FLAG && value.number == 1);
    OK(quip_world_set(game->world, game->ann, game->weapon, quip_text("斧")));
    OK(quip_world_get(game->world, game->ann, game->weapon, &value));
    EXPECT(value.kind == QUIP_TEXT && same(value.text, "斧"));
    OK(quip_world_set(game->world, game->ann, game->weapon, quip_unset()));
    OK(quip_world_get(game->world, game->ann, game->weapon, &value));
    EXPECT(value.kind == QUIP_UNSET);
}

static void an_answer_has_every_part(const Game *game) {
    QuipAnswer *answer = game->answer;
    QuipEntry entry = {game->health, quip_float(0.3f)};
    QuipQuery query = {.on = game->look, .who = game->ann, .from = game->axe, .facts = &entry};
    EXPECT(!quip_answer_rule(answer) && !quip_answer_reason(answer));
    OK(quip_world_respond(game->world, &query, answer));
    EXPECT(same(quip_answer_reason(answer), "no_match") && !quip_answer_rule(answer) && !quip_answer_json(answer));

    query.fact_count = 1;
    OK(quip_world_respond(game->world, &query, answer));
    const char *words = quip_answer_text(answer);
    EXPECT(same(quip_answer_rule(answer), "hurt") && !quip_answer_reason(answer) && quip_answer_duration(answer) == 2);
    EXPECT(same(quip_answer_who(answer), "ann") && same(quip_answer_speaker(answer), "Ann"));
    EXPECT(same(quip_answer_tag(answer, 1), "short") && !quip_answer_tag(answer, 2) && !quip_answer_action(answer, 0));
    EXPECT(strstr(quip_answer_audio(answer), "hurt_") && strstr(quip_answer_json(answer), "\"say\":\"Ouch.\""));
    EXPECT(!quip_answer_take(answer));
    EXPECT(same(words, "Ouch.") && quip_answer_text(answer) == words);
    OK(quip_world_respond(game->world, &query, answer));
    EXPECT(same(quip_answer_reason(answer), "busy"));

    QuipEntry armed = {game->weapon, quip_name(game->axe)};
    query.facts = &armed;
    OK(quip_world_respond(game->world, &query, answer));
    EXPECT(same(quip_answer_cut_off(answer, 0), "ann") && !quip_answer_cut_off(answer, 1));
    EXPECT(same(quip_answer_action(answer, 0), "swing") && same(quip_answer_action(answer, 1), "grin"));
    EXPECT(same(quip_answer_argument(answer, 0, "at").text, "axe") && quip_answer_argument(answer, 0, "hard").number == 1);
    EXPECT(quip_answer_argument(answer, 1, "at").kind == QUIP_UNSET && quip_answer_argument(answer, 2, "at").kind == QUIP_UNSET);

    const char *under_way;
    OK(quip_world_finished_line(game->world, game->ann, "another"));
    OK(quip_world_under_way(game->world, &under_way));
    EXPECT(strstr(under_way, quip_answer_line(answer)) && strstr(under_way, quip_answer_plain_text(answer)));
    OK(quip_world_finished(game->world, game->ann));
    OK(quip_world_respond(game->world, &(QuipQuery){.on = game->gasp, .who = game->ann}, answer));
    EXPECT(same(quip_answer_text(answer), "a\xef\xbf\xbd" "b"));
}

static void handles_and_facts_outlive_a_reload(const Game *game) {
    const char *text;
    QuipRulebook *edited = load("characters: {ann: {}}\nrules: [{on: look, when: weapon == axe, say: Hew.}]");
    OK(quip_world_set(game->world, game->ann, game->weapon, quip_name(game->axe)));
    // What the world has lent can be passed straight back to it.
    OK(quip_world_save(game->world, &text));
    OK(quip_world_load(game->world, text, &text));
    OK(quip_world_reload(game->world, edited, &text));
    EXPECT(same(text, "[]"));
    quip_rulebook_free(edited);
    OK(quip_world_respond(game->world, &(QuipQuery){.on = game->look, .who = game->ann}, game->answer));
    EXPECT(same(quip_answer_text(game->answer), "Hew."));
}

static void a_loader_takes_layers_and_names_each_fault(const Game *game) {
    static const char MOD[] = "rules: [{id: nul, replace: true, on: gasp, say: [Oh, dear]}]";
    QuipLoader *loader;
    QuipRulebook *book;
    const char *text;
    OK(quip_loader_new(&loader));
    OK(quip_loader_add_file(loader, "rules.yaml", RULES, strlen(RULES)));
    OK(quip_loader_end_layer(loader));
    OK(quip_loader_add_file(loader, "mod.yaml", MOD, strlen(MOD)));
    OK(quip_loader_load(loader, &book));
    OK(quip_world_reload(game->world, book, &text));
    OK(quip_world_respond(game->world, &(QuipQuery){.on = game->gasp}, game->answer));
    EXPECT(same(quip_answer_text(game->answer), "Oh") || same(quip_answer_text(game->answer), "dear"));
    OK(quip_loader_diagnostics(loader, &text));
    EXPECT(strstr(text, "\"severity\":\"warning\"") && strstr(text, "\"file\":\"mod.yaml\""));
    quip_rulebook_free(book);

    OK(quip_loader_add_path(loader, "no/such/rules.yaml"));
    FAILS(quip_loader_load(loader, &book), QUIP_BAD_RULES, "no/such/rules.yaml");
    OK(quip_loader_diagnostics(loader, &text));
    EXPECT(!book && strstr(text, "\"severity\":\"error\""));
    quip_loader_free(loader);
}

static void *play_alone(void *shared) {
    const Game *game = shared;
    QuipWorld *world;
    const bool is_clean = same(quip_last_error(), "") && quip_world_new(game->book, 2, &world) == QUIP_OK;
    if (!is_clean) return NULL;
    const QuipStatus status = quip_world_set(world, game->ann, game->health, quip_text("low"));
    quip_world_free(world);
    return status == QUIP_REFUSED ? shared : NULL;
}

static void each_thread_has_its_own_last_error(const Game *game) {
    Game shared = *game;
    pthread_t thread;
    void *result = NULL;
    IS_NULL(quip_answer_new(NULL), "answer");
    EXPECT(pthread_create(&thread, NULL, play_alone, &shared) == 0 && pthread_join(thread, &result) == 0);
    EXPECT(result && same(quip_last_error(), "`answer` is null"));
}

static void a_tick_gives_what_fell_due_with_no_json(const Game *game) {
    QuipRulebook *book = load(
        "rules:\n"
        "  - {on: talk, when: gold > 1, steps: [{id: one, text: One., duration: 2s}, Two.],\n"
        "     choices: [{id: pay, text: Pay.}, {text: Run., when: fast, show: always}]}\n"
        "  - {on: slip, say: '{= 1 / 0}'}\n");
    QuipWorld *world;
    QuipTick *tick;
    QuipHappening next;
    const char *json;
    size_t count;
    const QuipTextEntry gold = {"gold", quip_number(2)};
    OK(quip_world_new(book, 1, &world));
    OK(quip_tick_new(&tick));
    OK(quip_world_respond_by_text(world, "talk", "ann", NULL, &gold, 1, game->answer));
    OK(quip_world_tick(world, 1, SIZE_MAX, tick, &count));
    EXPECT(count == 0);
    OK(quip_world_tick(world, 9, SIZE_MAX, tick, &count));
    EXPECT(count == 4 && quip_tick_behind(tick) == 0);
    OK(quip_tick_happening(tick, 0, &next));
    EXPECT(next.kind == QUIP_LINE_ENDED && same(next.line, "one") && same(next.reason, "finished") && next.time == 2);
    OK(quip_tick_happening(tick, 1, &next));
    EXPECT(next.kind == QUIP_LINE && same(next.who, "ann") && same(quip_answer_text(next.answer), "Two."));
    EXPECT(quip_answer_time(next.answer) == 2 && quip_answer_conversation(next.answer) == next.conversation);
    OK(quip_tick_happening(tick, 3, &next));
    EXPECT(next.kind == QUIP_CHOICES && next.choice_count == 2 && isinf(next.timeout) && !next.answer);
    EXPECT(same(next.choices[0].id, "pay") && same(next.choices[1].text, "Run.") && !next.choices[1].is_available);
    OK(quip_world_set_by_text(world, "ann", "fast", quip_flag(true)));
    OK(quip_world_tick(world, 0, SIZE_MAX, tick, &count));
    OK(quip_tick_json(tick, 0, &json));
    EXPECT(strstr(json, "choices_changed"));

    OK(quip_world_take_notes(world, &json));
    EXPECT(!json);
    OK(quip_world_respond_by_text(world, "slip", "bob", NULL, NULL, 0, game->answer));
    OK(quip_world_take_notes(world, &json));
    EXPECT(json && strstr(json, "{\"faults\":[\""));
    FAILS(quip_tick_happening(tick, 1, &next), QUIP_BAD_ARGUMENT, "has 1 happenings");
    FAILS(quip_world_tick(world, NAN, SIZE_MAX, tick, &count), QUIP_REFUSED, "is not a number");
    IS_NULL(quip_world_tick(world, 1, SIZE_MAX, NULL, &count), "tick");
    NOT_UTF8(quip_world_set_by_text(world, LATIN1, "fast", quip_unset()), "who");
    quip_tick_free(tick);
    quip_world_free(world);
    quip_rulebook_free(book);
}

static const char *nearest(void *user_data, const QuipValue *args, size_t count, QuipValue *result) {
    QuipWorld *const *world = user_data;
    const char *save;
    EXPECT(count == 2 && args[1].kind == QUIP_NUMBER);
    FAILS(quip_world_save(*world, &save), QUIP_REFUSED, "cannot call the world that is asking it");
    if (args[1].number < 0) return "that is no range";
    *result = same(args[0].text, "ann") ? quip_text("a rat") : quip_unset();
    return NULL;
}

static void a_function_works_out_a_fact(const Game *game) {
    QuipRulebook *book = load(
        "facts: {nearest: {type: text, args: range, set_by: function}}\n"
        "rules: [{on: look, when: has nearest($reach), say: 'I see {nearest($reach)}.'}, {on: look, say: Nothing.}]");
    QuipWorld *world;
    const char *reply;
    (void)game;
    OK(quip_world_new(book, 1, &world));
    IS_NULL(quip_world_set_function(world, "nearest", NULL, NULL), "function");
    FAILS(quip_world_set_function(world, "neerest", nearest, NULL), QUIP_REFUSED, "did you mean `nearest`");
    OK(quip_world_set_function(world, "nearest", nearest, &world));
    OK(quip_world_dispatch(world, "{\"op\":\"peek\",\"on\":\"look\",\"who\":\"ann\",\"facts\":{\"reach\":3}}", &reply));
    EXPECT(strstr(reply, "I see a rat."));
    OK(quip_world_dispatch(world, "{\"op\":\"peek\",\"on\":\"look\",\"who\":\"bob\",\"facts\":{\"reach\":3}}", &reply));
    EXPECT(strstr(reply, "Nothing.") && !strstr(reply, "faults"));
    OK(quip_world_dispatch(world, "{\"op\":\"peek\",\"on\":\"look\",\"who\":\"ann\",\"facts\":{\"reach\":-1}}", &reply));
    EXPECT(strstr(reply, "Nothing.") && strstr(reply, "the function `nearest` failed: that is no range"));
    quip_world_free(world);
    quip_rulebook_free(book);
}

int main(void) {
    run(a_function_works_out_a_fact);
    run(a_tick_gives_what_fell_due_with_no_json);
    run(null_is_an_error_in_every_place);
    run(text_that_is_not_utf8_is_an_error);
    run(what_is_refused_changes_nothing);
    run(values_come_back_as_they_were_set);
    run(an_answer_has_every_part);
    run(handles_and_facts_outlive_a_reload);
    run(a_loader_takes_layers_and_names_each_fault);
    run(each_thread_has_its_own_last_error);
    printf("Quipwright %s: %d failed\n", quip_version(), failures);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
