# Run each fuzzer from a fixed seed: briefly, or with THOROUGH=1 for three minutes.
export PYTHONHASHSEED=0 PYTHONPATH=$PWD
length=-runs=20000
[[ ! ${THOROUGH:-} ]] || length=-max_total_time=180
for fuzzer in tests/fuzz/fuzz_*.py; do
    python "$fuzzer" -seed=1 "$length" -reload=0 -verbosity=0 -artifact_prefix="$SCRATCH/"
done
