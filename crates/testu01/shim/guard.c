/* Ends a test that would not end by itself, and a worker whose parent has gone. */
#define _XOPEN_SOURCE 700
#include "shim.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* From here on ClosePairs drops pairs, and its search takes quadratic time. */
enum { MOST_CLOSE_PAIRS = 50000 };
enum { TICK_MICROSECONDS = 20000 };

const volatile int *volatile shim_close_pairs;
static double most_seconds;
static pid_t parent;

static void check_close_pairs(void) {
    if (shim_close_pairs && *shim_close_pairs >= MOST_CLOSE_PAIRS)
        rngcrush_stop(STOP_PAIRS, "");
}

/* Checks after each replication too, so that the outcome does not depend on when ticks fall. */
void shim_observe(statcoll_Collector *collector, double value) {
    check_close_pairs();
    statcoll_AddObs(collector, value);
}

static void tick(int signal) {
    struct timespec used;
    (void)signal;
    if (getppid() != parent)
        _exit(1);
    check_close_pairs();
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    if ((double)used.tv_sec + 1e-9 * (double)used.tv_nsec > most_seconds)
        rngcrush_stop(STOP_TIME, "");
}

static void tick_every(int microseconds) {
    struct itimerval timer = {{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

void rngcrush_guard(double seconds, uint64_t bytes) {
    struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART};
    struct rlimit memory;
    most_seconds = seconds;
    parent = getppid();
    if (getrlimit(RLIMIT_AS, &memory) == 0 && memory.rlim_cur > bytes) {
        memory.rlim_cur = bytes;
        setrlimit(RLIMIT_AS, &memory);
    }
    sigemptyset(&action.sa_mask);
    sigaction(SIGPROF, &action, NULL);
    tick_every(TICK_MICROSECONDS);
}

void rngcrush_unguard(void) {
    signal(SIGPROF, SIG_IGN);
    tick_every(0);
}
