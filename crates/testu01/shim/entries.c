/* The ways into TestU01, and the generator that feeds it. */
#include "shim.h"

#include "bbattery.h"
#include "swrite.h"

enum { MOST_TESTS = 200 };

static const uint32_t *next, *end;

static unsigned int next_word(void) {
    if (next == end) {
        size_t count = rngcrush_refill(&next);
        end = next + count;
    }
    return *next++;
}

size_t rngcrush_unread(void) {
    return (size_t)(end - next);
}

static unif01_Gen *start(int dry) {
    static unif01_Gen *gen;
    if (!gen)
        gen = unif01_CreateExternGenBits("rngcrush", next_word);
    next = end = NULL;
    swrite_Basic = FALSE;
    shim_dry = dry;
    shim_divergence = NULL;
    return gen;
}

static void report_battery(void) {
    for (int i = 0; i < bbattery_NTests; i++)
        rngcrush_battery_p(bbattery_pVal[i]);
}

/* Returns 0 if there is no such function with that many parameters. */
int rngcrush_family(const char *function, const double *parameters, size_t count) {
    return shim_call_alone(function, start(0), parameters, count);
}

/* Runs one test of a battery. A dry run only reports the call that it would make. */
void rngcrush_battery(int battery, int test, double bits, int dry) {
    unif01_Gen *gen = start(dry);
    int repeats[MOST_TESTS + 1] = {0};
    if (test >= 1 && test <= MOST_TESTS)
        repeats[test] = 1;
    switch (battery) {
    case RUN_SMALL_CRUSH: bbattery_RepeatSmallCrush(gen, repeats); break;
    case RUN_CRUSH: bbattery_RepeatCrush(gen, repeats); break;
    case RUN_BIG_CRUSH: bbattery_RepeatBigCrush(gen, repeats); break;
    case RUN_RABBIT: bbattery_RepeatRabbit(gen, bits, repeats); break;
    case RUN_ALPHABIT: bbattery_RepeatAlphabit(gen, bits, 0, 32, repeats); break;
    }
    report_battery();
}

/* Runs the whole of Rabbit or Alphabit on a file that TestU01 reads itself. */
void rngcrush_file_battery(int battery, const char *path, double bits) {
    start(0);
    (battery == RUN_RABBIT ? bbattery_RabbitFile : bbattery_AlphabitFile)((char *)path, bits);
    report_battery();
}
