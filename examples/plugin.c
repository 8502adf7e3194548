/* A generator as a plug-in.
 *
 *     cc -O3 -shared -fPIC -I include examples/plugin.c -o mine.so
 *     rngcrush bigcrush --plugin ./mine.so
 */
#include <rngcrush.h>
#include <stdlib.h>

#include "xoroshiro128plus.h"

uint32_t rngcrush_interface_version(void) { return RNGCRUSH_INTERFACE_VERSION; }

uint32_t rngcrush_width(void) { return 64; }

void *rngcrush_seed(uint64_t seed) {
    generator *g = (generator *)malloc(sizeof *g);
    if (g)
        *g = generator_from(seed);
    return g;
}

void rngcrush_fill(void *state, uint64_t *outputs, size_t count) {
    generator g = *(generator *)state; /* a local copy stays in registers */
    for (size_t i = 0; i < count; i++)
        outputs[i] = generator_next(&g);
    *(generator *)state = g;
}

void rngcrush_free(void *state) { free(state); }
