/* The interface of an rngcrush plug-in: a generator in a shared library.
 *
 *     cc -O3 -shared -fPIC -I include mine.c -o mine.so
 *     rngcrush bigcrush --plugin ./mine.so
 *
 * Define every function below; rngcrush_jump may be left out. Keep all state behind the pointer that rngcrush_seed
 * returns: several states may be alive at once, in different threads. No state is in two calls at a time.
 */
#ifndef RNGCRUSH_H
#define RNGCRUSH_H

#include <stddef.h>
#include <stdint.h>

#define RNGCRUSH_INTERFACE_VERSION 1

#ifdef _WIN32
#define RNGCRUSH_EXPORT __declspec(dllexport)
#else
#define RNGCRUSH_EXPORT __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Returns RNGCRUSH_INTERFACE_VERSION. */
RNGCRUSH_EXPORT uint32_t rngcrush_interface_version(void);

/* The bits in an output, from 1 to 64. */
RNGCRUSH_EXPORT uint32_t rngcrush_width(void);

/* A new state, started from `seed`; NULL if there can be none. */
RNGCRUSH_EXPORT void *rngcrush_seed(uint64_t seed);

/* Writes the next `count` outputs, one to an element, in its low bits. The other bits must be 0. */
RNGCRUSH_EXPORT void rngcrush_fill(void *state, uint64_t *outputs, size_t count);

/* Optional: drops the next `count` outputs. Define it only if that is much faster than making them. Threads then make
 * their own stretches of the stream, and interleaving by jumps becomes possible. */
RNGCRUSH_EXPORT void rngcrush_jump(void *state, uint64_t count);

/* Releases a state. */
RNGCRUSH_EXPORT void rngcrush_free(void *state);

#ifdef __cplusplus
}
#endif

#endif
