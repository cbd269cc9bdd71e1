# Run each fuzzer briefly from a fixed seed. For a long run, start one with -max_total_time.
export PYTHONHASHSEED=0 PYTHONPATH=$PWD
for fuzzer in tests/fuzz/fuzz_*.py; do
    python "$fuzzer" -seed=1 -runs=20000 -reload=0 -verbosity=0 -artifact_prefix="$SCRATCH/"
done
