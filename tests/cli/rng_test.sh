#!/bin/sh
# Stands in for PractRand's RNG_test: it reads as that does and prints its formats, but its verdicts come from flags.
#   -fail-at KIB   fail from this length on
#   -word WORD     show a row with this evaluation at each checkpoint
#   -until KIB     ... up to this length
#   -die-at KIB    crash before this checkpoint
#   -stale         as 0.93 does, miss the end of the input and fail what follows
echo "$@" > arguments
: > fed
echo "RNG_test using PractRand version 0.96"
input=$1 fail_at=1000000 until=1000000 die_at=1000000 word= stale= stops=yes
shift
while [ $# -gt 0 ]; do
    case $1 in
    -tlmin) length=${2%KB} && shift ;;
    -tlmax) last=${2%KB} && shift ;;
    -fail-at) fail_at=$2 && shift ;;
    -word) word=$(echo "$2" | tr _ ' ') && shift ;;
    -until) until=$2 && shift ;;
    -die-at) die_at=$2 && shift ;;
    -stale) stale=yes ;;
    -tlmaxonly) stops= ;;
    *) echo "unrecognized testing option: $1" && exit 0 ;;
    esac
    shift
done
printf 'RNG = RNG_%s, seed = unknown\ntest set = core, folding = standard\n\n' "$input"
read=0
while [ $read -lt "$last" ]; do
    [ "$length" -gt "$last" ] && length=$last
    [ "$length" -ge "$die_at" ] && echo "out of memory" >&2 && exit 3
    dd bs=1024 count=$((length - read)) 2> /dev/null >> fed
    if [ "$(wc -c < fed)" -lt $((length * 1024)) ]; then
        [ -z "$stale" ] && echo "error reading from file" >&2 && exit 0
        fail_at=0
    fi
    decimals=.000
    [ $((length & (length - 1))) -eq 0 ] && decimals=
    printf 'rng=RNG_%s, seed=unknown\nlength= %s kilobytes (2^0 bytes), time= 0.1 seconds\n' "$input" "$length$decimals"
    if [ "$length" -ge "$fail_at" ]; then
        echo "  Test Name                         Raw       Processed     Evaluation"
        echo "  [Low1/64]BRank(12):score:256(10)  R= +5222  p~=  1          FAIL !!!!!!!!  "
        printf '  ...and 19 test result(s) without anomalies\n\n'
        [ -n "$stops" ] && exit 0
    elif [ -n "$word" ] && [ "$length" -le "$until" ]; then
        echo "  Test Name                         Raw       Processed     Evaluation"
        echo "  Gap-16:A                          R=  +9.0  p =  1.0e-11  $word"
        printf '  ...and 19 test result(s) without anomalies\n\n'
    else
        printf '  no anomalies in 20 test result(s)\n\n'
    fi
    read=$length length=$((2 * length))
done
