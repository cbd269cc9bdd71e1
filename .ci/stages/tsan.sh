# Stress the thread pool and the allocator under ThreadSanitizer. THOROUGH=1 runs 50 times as long.
cc -std=c11 -D_GNU_SOURCE -O1 -g -fsanitize=thread -pthread -Icsrc -o "$SCRATCH/pool_stress" \
    tests/sanitizers/pool_stress.c csrc/base/{allocator,machine,status,thread_pool}.c csrc/base/os/*.c

# Older runtimes cannot start under the address randomisation of newer kernels.
fixed_addresses=(setarch --addr-no-randomize)
"${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()
TSAN_OPTIONS=halt_on_error=1 "${fixed_addresses[@]}" "$SCRATCH/pool_stress" \
    "$([[ ${THOROUGH:-} ]] && echo 100000 || echo 2000)"
