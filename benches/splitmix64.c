/* Steele, Lea and Flood's SplitMix64 as a plug-in: unlike the one in examples/, it passes, so no battery stops early. */
#include <rngcrush.h>
#include <stdlib.h>

uint32_t rngcrush_interface_version(void) { return RNGCRUSH_INTERFACE_VERSION; }

uint32_t rngcrush_width(void) { return 64; }

void *rngcrush_seed(uint64_t seed) {
    uint64_t *counter = malloc(sizeof *counter);
    if (counter)
        *counter = seed;
    return counter;
}

void rngcrush_fill(void *state, uint64_t *outputs, size_t count) {
    uint64_t counter = *(uint64_t *)state;
    for (size_t i = 0; i < count; i++) {
        uint64_t z = counter += 0x9E3779B97F4A7C15;
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
        z = (z ^ z >> 27) * 0x94D049BB133111EB;
        outputs[i] = z ^ z >> 31;
    }
    *(uint64_t *)state = counter;
}

void rngcrush_free(void *state) { free(state); }
