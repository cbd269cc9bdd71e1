# Run the kernel tests at each instruction set that this CPU has.
for isa in baseline avx2 avx512; do
    chosen=$(PADDLE_LITE_MINI_ISA=$isa python -c \
        'import paddle_lite_mini; print(paddle_lite_mini.get_instruction_set())' 2>/dev/null) || true
    if [[ $isa != baseline && $chosen != "$isa" ]]; then
        echo "This CPU has no $isa."
        continue
    fi
    echo "With $isa:"
    PADDLE_LITE_MINI_ISA=$isa python -m pytest --quiet -m 'kernels and not huge'
done
