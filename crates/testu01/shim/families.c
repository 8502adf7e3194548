/* Calls each test family, and reports the statistics that the batteries take from it. */
#include "shim.h"

#include <math.h>
#include <string.h>

#include "scomp.h"
#include "sknuth.h"
#include "smarsa.h"
#include "snpair.h"
#include "sspectral.h"
#include "sstring.h"
#include "svaria.h"
#include "swalk.h"

int shim_dry;
smultin_Param *shim_divergence;

/* The state of the call in progress. */
static long replications, chi_squares_to_come;

static void count_range(int statistic, const double *expected, const long *counts, long first,
                        long last) {
    /* A class that was merged into another expects nothing. */
    for (long j = first; j <= last; j++)
        if (expected[j] > 0)
            rngcrush_count(statistic, counts[j]);
}

/* A result keeps the classes of its last replication. */
static void count_classes(int statistic, const sres_Chi2 *result, const long *counts) {
    if (counts && result->sVal1->NObs == replications)
        count_range(statistic, result->NbExp, counts, result->jmin, result->jmax);
}

/* HammingIndep's classes show only here. */
double shim_chi_square(double expected[], long counts[], long first, long last) {
    if (chi_squares_to_come && --chi_squares_to_come == 0)
        count_range(0, expected, counts, first, last);
    return gofs_Chi2(expected, counts, first, last);
}

/* Reports a lone replication's statistic, or else the second-level statistic `of_many`. */
#define REPORT(statistic, result, of_many)                                          \
    rngcrush_statistic(statistic,                                                   \
                       (result)->sVal2[replications == 1 ? gofw_Mean : (of_many)], \
                       (result)->pVal2[replications == 1 ? gofw_Mean : (of_many)])

static void report_chi_square(int statistic, const sres_Chi2 *result) {
    count_classes(statistic, result, result->Count);
    REPORT(statistic, result, gofw_Sum);
}

static void report_count(double count, double p) {
    rngcrush_count(0, (long)count);
    rngcrush_statistic(0, count, p);
}

#define P3 p[0], p[1], p[2]
#define P4 P3, p[3]
#define P5 P4, p[4]
#define P6 P5, p[5]

/* Defines `run_function` with the given body, in which `r` is the result and `p` the parameters. */
#define FAMILY(function, Result, ...)                                            \
    static void run_##function(unif01_Gen *gen, void *result, const double *p) { \
        Result *r = result;                                                      \
        __VA_ARGS__;                                                             \
    }
#define CHI_SQUARE(function, ...) \
    FAMILY(function, sres_Chi2, function(gen, r, __VA_ARGS__); report_chi_square(0, r))
#define BASIC(function, of_many, ...) \
    FAMILY(function, sres_Basic, function(gen, r, __VA_ARGS__); REPORT(0, r, of_many))
#define COLLISIONS(function, Result, ...)                  \
    FAMILY(function, Result, function(gen, r, __VA_ARGS__); \
           report_count(r->Pois->sVal2, r->Pois->pVal2))

CHI_SQUARE(sknuth_CouponCollector, P4)
CHI_SQUARE(sknuth_Gap, P5)
CHI_SQUARE(sknuth_Permutation, P4)
CHI_SQUARE(sknuth_Run, P4)
CHI_SQUARE(sknuth_SimpPoker, P5)
CHI_SQUARE(smarsa_MatrixRank, P6)
CHI_SQUARE(smarsa_Savir2, P5)
CHI_SQUARE(sstring_HammingWeight, P5)
CHI_SQUARE(sstring_PeriodsInStrings, P4)
CHI_SQUARE(svaria_SumCollector, P4)
CHI_SQUARE(svaria_WeightDistrib, P6)

BASIC(scomp_LempelZiv, gofw_Sum, P4)
BASIC(smarsa_SerialOver, gofw_Mean, P5)
BASIC(sstring_AutoCor, gofw_Sum, P5)
BASIC(sstring_HammingWeight2, gofw_Sum, P5)
BASIC(svaria_AppearanceSpacings, gofw_Sum, P6)
BASIC(svaria_SampleCorr, gofw_Sum, P4)
BASIC(svaria_SampleMean, gofw_AD, P3)
BASIC(svaria_SampleProd, gofw_AD, P4)

COLLISIONS(sknuth_Collision, sknuth_Res2, P5)
COLLISIONS(sknuth_CollisionPermut, sknuth_Res2, P4)
COLLISIONS(smarsa_CollisionOver, smarsa_Res, P5)

FAMILY(smarsa_BirthdaySpacings, sres_Poisson, {
    smarsa_BirthdaySpacings(gen, r, P6);
    report_count(r->sVal2, r->pVal2);
})

FAMILY(scomp_LinearComp, scomp_Res, {
    scomp_LinearComp(gen, r, P4);
    REPORT(0, r->JumpNum, gofw_Sum);
    report_chi_square(1, r->JumpSize);
})

FAMILY(sknuth_MaxOft, sknuth_Res1, {
    sknuth_MaxOft(gen, r, P5);
    report_chi_square(0, r->Chi);
    REPORT(1, r->Bas, gofw_AD);
})

FAMILY(smarsa_GCD, smarsa_Res2, {
    smarsa_GCD(gen, r, P4);
    report_chi_square(0, r->GCD);
})

/* The batteries count collisions in the sparse case, and take Pearson's statistic otherwise. */
FAMILY(smultin_MultinomialBitsOver, smultin_Res, {
    double delta = p[5] ? -1 : 1;
    if (!shim_divergence)
        shim_divergence = smultin_CreateParam(1, &delta, smultin_GenerCellSerial, -3);
    smultin_MultinomialBitsOver(gen, shim_divergence, r, P6);
    if (p[5]) {
        report_count(r->NbCollisions, r->pColl);
    } else {
        int kind = replications == 1 ? gofw_Mean : gofw_AD;
        rngcrush_statistic(0, r->sVal2[0][kind], r->pVal2[0][kind]);
    }
})

FAMILY(snpair_ClosePairs, snpair_Res, {
    const int kinds[] = {snpair_NP,   snpair_mNP,    snpair_mNP1,
                         snpair_mNP2, snpair_NJumps, snpair_mNP2S};
    r->NumClose = 0;
    shim_close_pairs = &r->NumClose;
    snpair_ClosePairs(gen, r, P6);
    shim_close_pairs = NULL;
    /* With one replication TestU01 keeps only the p-value of the first arrival. */
    if (replications == 1)
        r->sVal[snpair_NP] = -log(r->pVal[snpair_NP]);
    for (int i = 0; i < (replications == 1 ? 2 : 6); i++)
        rngcrush_statistic(i, r->sVal[kinds[i]], r->pVal[kinds[i]]);
})

FAMILY(snpair_ClosePairsBitMatch, snpair_Res, {
    snpair_ClosePairsBitMatch(gen, r, P4);
    rngcrush_statistic(0, r->sVal[snpair_BM], r->pVal[snpair_BM]);
})

FAMILY(sspectral_Fourier1, sspectral_Res, {
    sspectral_Fourier1(gen, r, P4);
    REPORT(0, r->Bas, gofw_Sum);
})

FAMILY(sspectral_Fourier3, sspectral_Res, {
    sspectral_Fourier3(gen, r, P4);
    rngcrush_statistic(0, r->Bas->sVal2[gofw_AD], r->Bas->pVal2[gofw_AD]);
})

FAMILY(sstring_HammingCorr, sstring_Res, {
    sstring_HammingCorr(gen, r, P5);
    REPORT(0, r->Bas, gofw_Sum);
})

FAMILY(sstring_HammingIndep, sstring_Res, {
    chi_squares_to_come = replications;
    sstring_HammingIndep(gen, r, P6);
    REPORT(0, r->Bas, gofw_Sum);
})

FAMILY(sstring_LongestHeadRun, sstring_Res2, {
    sstring_LongestHeadRun(gen, r, P5);
    report_chi_square(0, r->Chi);
    rngcrush_statistic(1, r->Disc->sVal2, r->Disc->pVal2);
})

FAMILY(sstring_Run, sstring_Res3, {
    sstring_Run(gen, r, P4);
    count_classes(0, r->NRuns, r->Count0);
    count_classes(0, r->NRuns, r->Count1);
    REPORT(0, r->NRuns, gofw_Sum);
    REPORT(1, r->NBits, gofw_Sum);
})

FAMILY(swalk_RandomWalk1, swalk_Res, {
    const sres_Chi2 *walk[] = {r->H[0], r->M[0], r->J[0], r->R[0], r->C[0]};
    swalk_RandomWalk1(gen, r, P6);
    for (int i = 0; i < 5; i++)
        report_chi_square(i, walk[i]);
})

#define RESULT(kind, create, delete)                  \
    static void *new_##kind(void) { return create; } \
    static void free_##kind(void *result) { delete(result); }
RESULT(basic, sres_CreateBasic(), sres_DeleteBasic)
RESULT(chi_square, sres_CreateChi2(), sres_DeleteChi2)
RESULT(poisson, sres_CreatePoisson(), sres_DeletePoisson)
RESULT(complexity, scomp_CreateRes(), scomp_DeleteRes)
RESULT(maxima, sknuth_CreateRes1(), sknuth_DeleteRes1)
RESULT(collisions, sknuth_CreateRes2(), sknuth_DeleteRes2)
RESULT(overlapping, smarsa_CreateRes(), smarsa_DeleteRes)
RESULT(divisors, smarsa_CreateRes2(), smarsa_DeleteRes2)
RESULT(multinomial, smultin_CreateRes(NULL), smultin_DeleteRes)
RESULT(pairs, snpair_CreateRes(), snpair_DeleteRes)
RESULT(spectrum, sspectral_CreateRes(), sspectral_DeleteRes)
RESULT(weights, sstring_CreateRes(), sstring_DeleteRes)
RESULT(head_runs, sstring_CreateRes2(), sstring_DeleteRes2)
RESULT(runs, sstring_CreateRes3(), sstring_DeleteRes3)
RESULT(walks, swalk_CreateRes(), swalk_DeleteRes)

struct family {
    const char *function;
    void (*run)(unif01_Gen *gen, void *result, const double *parameters);
    size_t parameters;
    void *(*new_result)(void);
    void (*free_result)(void *result);
};

#define ROW(function, parameters, kind) \
    {#function, run_##function, parameters, new_##kind, free_##kind}
static const struct family families[] = {
    ROW(scomp_LempelZiv, 4, basic),
    ROW(scomp_LinearComp, 4, complexity),
    ROW(sknuth_Collision, 5, collisions),
    ROW(sknuth_CollisionPermut, 4, collisions),
    ROW(sknuth_CouponCollector, 4, chi_square),
    ROW(sknuth_Gap, 5, chi_square),
    ROW(sknuth_MaxOft, 5, maxima),
    ROW(sknuth_Permutation, 4, chi_square),
    ROW(sknuth_Run, 4, chi_square),
    ROW(sknuth_SimpPoker, 5, chi_square),
    ROW(smarsa_BirthdaySpacings, 6, poisson),
    ROW(smarsa_CollisionOver, 5, overlapping),
    ROW(smarsa_GCD, 4, divisors),
    ROW(smarsa_MatrixRank, 6, chi_square),
    ROW(smarsa_Savir2, 5, chi_square),
    ROW(smarsa_SerialOver, 5, basic),
    ROW(smultin_MultinomialBitsOver, 6, multinomial),
    ROW(snpair_ClosePairs, 6, pairs),
    ROW(snpair_ClosePairsBitMatch, 4, pairs),
    ROW(sspectral_Fourier1, 4, spectrum),
    ROW(sspectral_Fourier3, 4, spectrum),
    ROW(sstring_AutoCor, 5, basic),
    ROW(sstring_HammingCorr, 5, weights),
    ROW(sstring_HammingIndep, 6, weights),
    ROW(sstring_HammingWeight, 5, chi_square),
    ROW(sstring_HammingWeight2, 5, basic),
    ROW(sstring_LongestHeadRun, 5, head_runs),
    ROW(sstring_PeriodsInStrings, 4, chi_square),
    ROW(sstring_Run, 4, runs),
    ROW(svaria_AppearanceSpacings, 6, basic),
    ROW(svaria_SampleCorr, 4, basic),
    ROW(svaria_SampleMean, 3, basic),
    ROW(svaria_SampleProd, 4, basic),
    ROW(svaria_SumCollector, 4, chi_square),
    ROW(svaria_WeightDistrib, 6, chi_square),
    ROW(swalk_RandomWalk1, 6, walks),
};

static const struct family *find(const char *function, size_t parameters) {
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (strcmp(families[i].function, function) == 0 && families[i].parameters == parameters)
            return &families[i];
    return NULL;
}

void shim_call(const char *function, unif01_Gen *gen, void *result, const double *parameters,
               size_t count) {
    rngcrush_begin(function, parameters, count);
    if (shim_dry)
        return;
    chi_squares_to_come = 0;
    replications = (long)parameters[0];
    find(function, count)->run(gen, result, parameters);
}

int shim_call_alone(const char *function, unif01_Gen *gen, const double *parameters, size_t count) {
    const struct family *family = find(function, count);
    if (!family)
        return 0;
    void *result = family->new_result();
    shim_call(function, gen, result, parameters, count);
    family->free_result(result);
    return 1;
}
