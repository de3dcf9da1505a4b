// As bindings/replay/replay.rs.
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>

#include "quipwright.h"

static void require(bool holds) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", quip_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(int count, char **arguments) {
    QuipRulebook *rulebook;
    QuipWorld *world;
    const char *reply;
    char *line = NULL;
    size_t room = 0;
    require(count > 2 && quip_rulebook_load(arguments[1], &rulebook) == QUIP_OK);
    require(quip_world_new(rulebook, 2012, &world) == QUIP_OK);
    if (count > 3) {
        FILE *saved = fopen(arguments[3], "rb");
        require(saved && getline(&line, &room, saved) > 0 && fclose(saved) == 0);
        require(quip_world_load(world, line, &reply) == QUIP_OK);
    }
    while (getline(&line, &room, stdin) > 0) {
        quip_world_dispatch(world, line, &reply);
        require(reply && puts(reply) >= 0);
    }
    FILE *saving = fopen(arguments[2], "wb");
    require(saving && quip_world_save(world, &reply) == QUIP_OK && fputs(reply, saving) >= 0 && fclose(saving) == 0);
    free(line);
    quip_world_free(world);
    quip_rulebook_free(rulebook);
    return EXIT_SUCCESS;
}
