/* Included ahead of every file of TestU01, so that it reports to us instead of printing and
   exiting. Its source is never edited. */
#include <stdlib.h>

#include "shim.h"
#include "util.h"

#undef util_Error
#undef util_Warning
#define util_Error(text) rngcrush_stop(STOP_ABORT, text)
#define util_Warning(condition, text) \
    do {                              \
        if (condition)                \
            rngcrush_warning(text);   \
    } while (0)
/* The calls that remain are for memory and files that the system refused. */
#define exit(status) rngcrush_stop(STOP_EXIT, "")

#ifdef SHIM_IN_TESTS
/* Lets the shim look in at the end of a replication. */
#define statcoll_AddObs shim_observe
#define gofs_Chi2 shim_chi_square
#endif
