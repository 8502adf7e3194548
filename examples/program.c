/* A generator as a program: raw outputs on stdout, until rngcrush has read enough.
 *
 *     cc -O3 examples/program.c -o mine
 *     rngcrush smallcrush --cmd './mine {seed}' --width 64
 */
#include <stdio.h>
#include <stdlib.h>

#include "xoroshiro128plus.h"

enum { BLOCK = 16384 };

int main(int argc, char **argv) {
    static uint64_t block[BLOCK];
    if (argc != 2) {
        fprintf(stderr, "usage: %s SEED\n", argv[0]);
        return 2;
    }
    generator g = generator_from(strtoull(argv[1], NULL, 10));
    setvbuf(stdout, NULL, _IONBF, 0);
    do {
        for (int i = 0; i < BLOCK; i++)
            block[i] = generator_next(&g);
    } while (fwrite(block, sizeof block, 1, stdout) == 1);
    return 0;
}
