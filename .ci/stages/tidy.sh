# Run clang-tidy on all C code, or on the files in $FILES.
read -ra includes < <(python -c 'import numpy, sysconfig
print("-isystem", sysconfig.get_path("include"), "-isystem", numpy.get_include())')
echo "${FILES:-$(git ls-files '*.c')}" |
    xargs -I {} clang-tidy --quiet {} -- -std=c11 -Icsrc "${includes[@]}"
echo "clang-tidy found nothing."
