/* All that C and Rust share. src/ffi.rs declares it for Rust. */
#ifndef RNGCRUSH_BRIDGE_H
#define RNGCRUSH_BRIDGE_H

#include <stddef.h>
#include <stdint.h>

/* Why a test cannot go on; `kind` in src/protocol.rs has the same numbers. */
enum stop { STOP_ABORT, STOP_EXIT, STOP_TIME, STOP_PAIRS };

/* `code` in src/ffi.rs has the same numbers. */
enum battery { RUN_SMALL_CRUSH, RUN_CRUSH, RUN_BIG_CRUSH, RUN_RABBIT, RUN_ALPHABIT };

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

#endif
