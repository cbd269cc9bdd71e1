# Run the device tests on PoCL and a mock CUDA driver, some again with Apple's limits (with
# THOROUGH=1, all that can), and a sample under oclgrind.
export POCL_CACHE_DIR=$SCRATCH

cc -std=c11 -Wall -Werror -fsyntax-only -Icsrc tests/gpu/check_opencl_api.c
echo "Our OpenCL declarations match the official headers."

python -m pytest --quiet --forbid-skips tests/gpu
limited=(tests/gpu/test_gpu_{gather,limits,ops,products,reductions}.py)
[[ ! ${THOROUGH:-} ]] || limited=(tests/gpu -k "not everyday and not cuda_runtime and not kernel_cache and not test_a_step")
python -m pytest --quiet --forbid-skips "${limited[@]}" --apple-limits

# oclgrind reports to a log and carries on. It cannot run the 128-bit integers that its optimiser makes.
PADDLE_LITE_MINI_OPENCL=/usr/lib/oclgrind/liboclgrind-rt.so \
    oclgrind --check-api --data-races --build-options -cl-opt-disable --log "$SCRATCH/oclgrind.log" \
    python -m pytest --quiet --forbid-skips tests/gpu -m memory_access --exact-buffers
if [[ -s $SCRATCH/oclgrind.log ]]; then
    head -n 100 "$SCRATCH/oclgrind.log"
    exit 1
fi

python -m benchmarks.device opencl:0 --rows 16 >/dev/null
python -m benchmarks.device_products opencl:0 --size 9 20 7 >/dev/null
echo "The device benchmarks run."
