/* TestU01's own batteries, with each call of a test routed through `shim_call`. */
#include "hooks.h"

#include "scomp.h"
#include "sknuth.h"
#include "smarsa.h"
#include "snpair.h"
#include "sspectral.h"
#include "sstring.h"
#include "svaria.h"
#include "swalk.h"

#define ROUTE(function, gen, result, ...)                           \
    shim_call(#function, gen, result, (const double[]){__VA_ARGS__}, \
              sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

#define scomp_LempelZiv(...) ROUTE(scomp_LempelZiv, __VA_ARGS__)
#define scomp_LinearComp(...) ROUTE(scomp_LinearComp, __VA_ARGS__)
#define sknuth_Collision(...) ROUTE(sknuth_Collision, __VA_ARGS__)
#define sknuth_CollisionPermut(...) ROUTE(sknuth_CollisionPermut, __VA_ARGS__)
#define sknuth_CouponCollector(...) ROUTE(sknuth_CouponCollector, __VA_ARGS__)
#define sknuth_Gap(...) ROUTE(sknuth_Gap, __VA_ARGS__)
#define sknuth_MaxOft(...) ROUTE(sknuth_MaxOft, __VA_ARGS__)
#define sknuth_Permutation(...) ROUTE(sknuth_Permutation, __VA_ARGS__)
#define sknuth_Run(...) ROUTE(sknuth_Run, __VA_ARGS__)
#define sknuth_SimpPoker(...) ROUTE(sknuth_SimpPoker, __VA_ARGS__)
#define smarsa_BirthdaySpacings(...) ROUTE(smarsa_BirthdaySpacings, __VA_ARGS__)
#define smarsa_CollisionOver(...) ROUTE(smarsa_CollisionOver, __VA_ARGS__)
#define smarsa_GCD(...) ROUTE(smarsa_GCD, __VA_ARGS__)
#define smarsa_MatrixRank(...) ROUTE(smarsa_MatrixRank, __VA_ARGS__)
#define smarsa_Savir2(...) ROUTE(smarsa_Savir2, __VA_ARGS__)
#define smarsa_SerialOver(...) ROUTE(smarsa_SerialOver, __VA_ARGS__)
#define snpair_ClosePairs(...) ROUTE(snpair_ClosePairs, __VA_ARGS__)
#define snpair_ClosePairsBitMatch(...) ROUTE(snpair_ClosePairsBitMatch, __VA_ARGS__)
#define sspectral_Fourier1(...) ROUTE(sspectral_Fourier1, __VA_ARGS__)
#define sspectral_Fourier3(...) ROUTE(sspectral_Fourier3, __VA_ARGS__)
#define sstring_AutoCor(...) ROUTE(sstring_AutoCor, __VA_ARGS__)
#define sstring_HammingCorr(...) ROUTE(sstring_HammingCorr, __VA_ARGS__)
#define sstring_HammingIndep(...) ROUTE(sstring_HammingIndep, __VA_ARGS__)
#define sstring_HammingWeight(...) ROUTE(sstring_HammingWeight, __VA_ARGS__)
#define sstring_HammingWeight2(...) ROUTE(sstring_HammingWeight2, __VA_ARGS__)
#define sstring_LongestHeadRun(...) ROUTE(sstring_LongestHeadRun, __VA_ARGS__)
#define sstring_PeriodsInStrings(...) ROUTE(sstring_PeriodsInStrings, __VA_ARGS__)
#define sstring_Run(...) ROUTE(sstring_Run, __VA_ARGS__)
#define svaria_AppearanceSpacings(...) ROUTE(svaria_AppearanceSpacings, __VA_ARGS__)
#define svaria_SampleCorr(...) ROUTE(svaria_SampleCorr, __VA_ARGS__)
#define svaria_SampleMean(...) ROUTE(svaria_SampleMean, __VA_ARGS__)
#define svaria_SampleProd(...) ROUTE(svaria_SampleProd, __VA_ARGS__)
#define svaria_SumCollector(...) ROUTE(svaria_SumCollector, __VA_ARGS__)
#define svaria_WeightDistrib(...) ROUTE(svaria_WeightDistrib, __VA_ARGS__)
#define swalk_RandomWalk1(...) ROUTE(swalk_RandomWalk1, __VA_ARGS__)
#define smultin_MultinomialBitsOver(gen, divergence, ...) \
    (shim_divergence = divergence, ROUTE(smultin_MultinomialBitsOver, gen, __VA_ARGS__))

#include "bbattery.c"
