/* What the files of the shim share. src/ffi.rs declares the rngcrush_ functions for Rust. */
#ifndef RNGCRUSH_SHIM_H
#define RNGCRUSH_SHIM_H

#include <stddef.h>
#include <stdint.h>

#include "gofs.h"
#include "smultin.h"
#include "statcoll.h"
#include "unif01.h"

/* Why a test cannot go on; `kind` in src/protocol.rs has the same numbers. */
enum stop { STOP_ABORT, STOP_EXIT, STOP_TIME, STOP_PAIRS };

/* Written in Rust. */
size_t rngcrush_refill(const uint32_t **words);
void rngcrush_begin(const char *function, const double *parameters, size_t count);
void rngcrush_count(int statistic, long count);
void rngcrush_statistic(int statistic, double value, double p);
void rngcrush_battery_p(double p);
void rngcrush_warning(const char *text);
void rngcrush_stop(int why, const char *text) __attribute__((noreturn));

/* Called by Rust. */
int rngcrush_family(const char *function, const double *parameters, size_t count);
void rngcrush_battery(int battery, int test, double bits, int dry);
void rngcrush_file_battery(int battery, const char *path, double bits);
void rngcrush_guard(double seconds, uint64_t bytes);
void rngcrush_unguard(void);
size_t rngcrush_unread(void);

/* families.c */
extern int shim_dry;
extern smultin_Param *shim_divergence;
int shim_call_alone(const char *function, unif01_Gen *gen, const double *parameters, size_t count);
void shim_call(const char *function, unif01_Gen *gen, void *result, const double *parameters,
               size_t count);
double shim_chi_square(double expected[], long counts[], long first, long last);

/* guard.c */
extern const volatile int *volatile shim_close_pairs;
void shim_observe(statcoll_Collector *collector, double value);

#endif
