# Run clang-tidy on all C and C++ code, or on the files in $FILES.
read -ra includes < <(python -c 'import numpy, sysconfig
print("-isystem", sysconfig.get_path("include"), "-isystem", numpy.get_include())')
includes+=(-Icsrc -Ipaddle_lite_mini/include)

# Reads file names, and takes compiler flags.
tidy() { xargs -r -I {} clang-tidy --quiet {} -- "${includes[@]}" "$@"; }
tidy_c() { tidy -std=c11 -D_GNU_SOURCE= "$@"; }

files=$(printf '%s\n' ${FILES:-$(git ls-files '*.c' '*.cc')})
status=0
sed '/\.cc$/d' <<<"$files" | tidy_c || status=1
sed '/\.cc$/!d' <<<"$files" | tidy -std=c++17 -DPADDLE_EXTENSION_NAME=ops || status=1
if [[ $(uname -m) == x86_64 ]]; then
    # Kernels with intrinsics have other code at each instruction set.
    kernels=$(for file in $(grep '^csrc/kernels/' <<<"$files"); do
        [[ $(cc -M -Icsrc -march=x86-64-v4 "$file") != *immintrin* ]] || echo "$file"
    done)
    tidy_c -march=x86-64-v3 <<<"$kernels" || status=1
    tidy_c -march=x86-64-v4 <<<"$kernels" || status=1
fi
((status == 0)) && echo "clang-tidy found nothing."
