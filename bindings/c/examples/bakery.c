// A visit to the bakery: a line by handle, a choice, a grudge, and a save that remembers it.
//
// Its argument is the folder bindings/replay/bakery.
#include <stdio.h>
#include <stdlib.h>

#include "quipwright.h"

static void check(QuipStatus status) {
    if (status != QUIP_OK) {
        fprintf(stderr, "%s\n", quip_last_error());
        exit(EXIT_FAILURE);
    }
}

// A game would give the reply to its JSON parser.
static const char *request(QuipWorld *world, const char *json) {
    const char *reply;
    check(quip_world_dispatch(world, json, &reply));
    return reply;
}

static void speak(QuipWorld *world, const QuipQuery *query, QuipAnswer *answer) {
    check(quip_world_respond(world, query, answer));
    if (quip_answer_reason(answer)) {
        printf("(silence: %s)\n", quip_answer_reason(answer));
    } else if (quip_answer_text(answer)) {
        printf("%s: %s\n", quip_answer_speaker(answer), quip_answer_text(answer));
    }
    for (size_t index = 0; quip_answer_action(answer, index); index++) {
        printf("  [%s]\n", quip_answer_action(answer, index));
    }
}

int main(int count, char **arguments) {
    QuipRulebook *rulebook;
    QuipWorld *today, *tomorrow;
    QuipName *talk, *zoe, *ivan;
    QuipFact *money, *grudge;
    QuipAnswer *answer;
    check(quip_rulebook_load(count > 1 ? arguments[1] : "bindings/replay/bakery", &rulebook));
    check(quip_world_new(rulebook, 2012, &today));
    check(quip_world_new(rulebook, 0, &tomorrow));
    check(quip_name_new(rulebook, "talk", &talk));
    check(quip_name_new(rulebook, "zoe", &zoe));
    check(quip_name_new(rulebook, "ivan", &ivan));
    check(quip_fact_new(rulebook, "money", &money));
    check(quip_fact_new(rulebook, "anger(ivan)", &grudge));
    check(quip_answer_new(&answer));
    quip_rulebook_free(rulebook);

    const QuipQuery greeting = {.on = talk, .who = zoe, .from = ivan};
    check(quip_world_set(today, zoe, money, quip_number(64)));
    speak(today, &greeting, answer);
    speak(today, &greeting, answer);
    puts(request(today, "{\"op\": \"tick\", \"seconds\": 4}"));
    request(today, "{\"op\": \"choose\", \"who\": \"zoe\", \"id\": \"leave\"}");

    QuipValue anger;
    request(today, "{\"op\": \"event\", \"on\": \"steal\", \"from\": \"ivan\", \"to\": \"zoe\", \"facts\": {\"worth\": 4}}");
    check(quip_world_get(today, zoe, grudge, &anger));
    printf("anger: %g\n", anger.number);

    const char *save, *dropped;
    check(quip_world_save(today, &save));
    check(quip_world_load(tomorrow, save, &dropped));
    speak(tomorrow, &greeting, answer);

    quip_answer_free(answer);
    quip_fact_free(grudge);
    quip_fact_free(money);
    quip_name_free(ivan);
    quip_name_free(zoe);
    quip_name_free(talk);
    quip_world_free(tomorrow);
    quip_world_free(today);
    return EXIT_SUCCESS;
}
