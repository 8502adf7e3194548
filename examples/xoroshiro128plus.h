/* The generator of the C examples: Blackman and Vigna's xoroshiro128+ with its constants of 2016, seeded by SplitMix64.
 * Put your own in its place. */
#include <stdint.h>

typedef struct {
    uint64_t a, b;
} generator;

static inline uint64_t seed_word(uint64_t seed, uint64_t index) {
    uint64_t z = seed + index * 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

static inline generator generator_from(uint64_t seed) {
    generator g = {seed_word(seed, 1), seed_word(seed, 2)};
    return g;
}

static inline uint64_t generator_next(generator *g) {
    uint64_t output = g->a + g->b, t = g->a ^ g->b;
    g->a = (g->a << 55 | g->a >> 9) ^ t ^ t << 14;
    g->b = t << 36 | t >> 28;
    return output;
}
