/* What the files of the shim share. */
#ifndef RNGCRUSH_SHIM_H
#define RNGCRUSH_SHIM_H

#include "bridge.h"

#include "gofs.h"
#include "smultin.h"
#include "statcoll.h"
#include "unif01.h"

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
