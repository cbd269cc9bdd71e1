"""The mock's compiler: `compile.py SOURCE LIBRARY` builds a Metal kernel as C++14 for the CPU."""

import os
import re
import subprocess
import sys
import zlib

FLAGS = [
    *("-std=c++14", "-nostdinc", "-I", os.path.dirname(os.path.abspath(__file__))),
    *("-O0", "-fPIC", "-fno-exceptions", "-fno-rtti", "-ffp-contract=off"),
    *(
        "-Wno-unknown-attributes",
        "-Werror=double-promotion",
        "-Werror=vla",
        "-Werror=c99-extensions",
    ),
    *("-Werror=undefined-internal", "-Werror=return-type", "-ferror-limit=0"),
    *(["-mf16c", "-mfma"] if os.uname().machine == "x86_64" else []),
]
END_OF_BODIES = "#undef NAME\n"

# Unlike Metal, C++ cannot copy a struct between address spaces. A kernel with no other error is
# built again without them.
STRUCT_COPY = re.compile("no matching constructor for initialization|no viable overloaded '='")
NO_ADDRESS_SPACES = "#undef device\n#define device\n#undef threadgroup\n#define threadgroup\n"

POSITIONS = {
    "threadgroup_position_in_grid": "group",
    "threads_per_threadgroup": "size",
    "thread_position_in_threadgroup": "local",
}

# What mock.h calls Compiled. The linker marks the ends of a section.
EXPORT = """
static void enter(void *const *slots, uint group, uint size, uint local) {{ run({arguments}); }}
__attribute__((section("shared"), used)) static char makes_the_section;
extern "C" char __start_shared[], __stop_shared[];
struct Compiled {{
    decltype(enter) *function;
    char *shared, *shared_end;
    unsigned long slots, largest_group, number_bytes;
    bool has_barrier;
}};
extern "C" const Compiled compiled = {{
    enter, __start_shared, __stop_shared, {slots}, {largest_group}, sizeof({numbers}), {barrier}
}};
"""


def export(text):
    """Calls the kernel with what its parameters' attributes ask for, as Metal would."""
    head = re.search(r"(?:IN_GROUPS_OF\((.*?)\)\s*)?KERNEL void run\((.*?)\) \{", text, re.S)
    arguments, slots = [], []
    for parameter in head[2].split(","):
        found = re.fullmatch(r"\s*(.*\W)\w+ \[\[(\w+)(?:\((\d+)\))?\]\]", parameter, re.S)
        kind, attribute, slot = found.groups()
        if attribute != "buffer":
            arguments.append(POSITIONS[attribute])
            continue
        if int(slot) in slots or int(slot) > 30 or not re.search("GLOBAL|constant", kind):
            sys.exit(f"bad buffer: {parameter}")
        slots.append(int(slot))
        if "&" in kind:
            numbers = kind.replace("&", "")
            arguments.append(f"*({numbers} *)slots[{slot}]")
        else:
            arguments.append(f"({kind})slots[{slot}]")
    return EXPORT.format(
        arguments=", ".join(arguments),
        slots=sum(1 << slot for slot in slots),
        largest_group=head[1] or 192,  # a kernel that needs many registers gets small groups
        numbers=numbers,
        barrier=str("BARRIER" in text).lower(),
    )


def check_pointers(text):
    """C++ would take a pointer that names no address space for a thread's own."""
    for pointer in re.finditer(r"(?:\w+ )*\w+ \*[\w)]", text):
        if not re.search(r"GLOBAL|LOCAL|PRIVATE|return \*|else \*", pointer[0]):
            sys.exit(f"a pointer has no address space: {pointer[0]}")


def clang(text, output, *options):
    """Gives the errors, if any. Other processes may want the same output, so it appears whole."""
    draft = f"{output}.{os.getpid()}"
    command = ["clang", *FLAGS, *options, "-", "-o", draft]
    result = subprocess.run(command, input=text, stderr=subprocess.PIPE, text=True)
    if result.returncode:
        return result.stderr
    os.rename(draft, output)
    return None


def build(source, library):
    with open(source) as file:
        prelude, text = file.read().split(END_OF_BODIES)
    prelude += END_OF_BODIES
    header = f"{os.path.dirname(library)}/{zlib.crc32(prelude.encode())}.pch"
    if not os.path.exists(header) and (errors := clang(prelude, header, "-xc++-header")):
        return errors
    check_pointers(text)
    text += export(text)
    text = re.sub(r"\bSHARED\b", '__attribute__((section("shared"))) static SHARED', text)
    options = "-xc++", "-include-pch", header, "-shared", "-nostdlib", "-Wl,--no-as-needed", "-lm"
    errors = clang(text, library, *options)
    if errors and all(map(STRUCT_COPY.match, re.findall(r"error: (.*)", errors))):
        return clang(NO_ADDRESS_SPACES + text, library, *options)
    return errors


if __name__ == "__main__":
    sys.exit(build(*sys.argv[1:]))
