#include "base/os/linux_cgroups.h"

#if defined(__linux__)
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(clang-analyzer-unix.*): the analyzer does not see that SCOPED_LINES cleans up

// A file, line by line, each without its newline. One that cannot be opened has no lines.
typedef struct {
    FILE *file;
    char *line;
    size_t capacity;
} Lines;

static void close_lines(Lines *lines) {
    free(lines->line);
    if (lines->file) (void)fclose(lines->file);
}

static Lines open_lines(const char *folder, const char *name) {
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    return (Lines){fits ? fopen(path, "re") : NULL};
}

#define SCOPED_LINES(lines, folder, name)                                                          \
    Lines lines __attribute__((cleanup(close_lines))) = open_lines(folder, name)

static char *next_line(Lines *lines) {
    if (!lines->file || getline(&lines->line, &lines->capacity, lines->file) < 0) return NULL;
    lines->line[strcspn(lines->line, "\n")] = '\0';
    return lines->line;
}

// The number at `position` in a file's first line, or 0 if there is none, as in "max".
static int64_t read_number(const char *folder, const char *name, int position) {
    SCOPED_LINES(lines, folder, name);
    char *rest = next_line(&lines);
    int64_t number = 0;
    for (int i = 0; rest && i <= position; i++) number = strtoll(rest, &rest, 10);
    return number;
}

// One group's own limit. It is not positive if the group has none.
typedef int64_t ReadLimit(const char *folder, int version);

static int64_t read_core_limit(const char *folder, int version) {
    int64_t quota = read_number(folder, version == 1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
    if (quota <= 0) return 0;
    int64_t period = version == 1 ? read_number(folder, "cpu.cfs_period_us", 0)
                                  : read_number(folder, "cpu.max", 1);
    return period > 0 ? (quota - 1) / period + 1 : 0;
}

static int64_t read_memory_limit(const char *folder, int version) {
    return read_number(folder, version == 1 ? "memory.limit_in_bytes" : "memory.max", 0);
}

static bool lists(char *names, const char *wanted) {
    for (const char *name; (name = strsep(&names, ","));)
        if (strcmp(name, wanted) == 0) return true;
    return false;
}

// Each line of `cgroup` is "number:controllers:path". Version 2 lists no controllers, and has
// whichever ones version 1 does not. Gives the version, or 0 if the process is in no group.
static int find_group(const char *process, const char *controller, char group[PATH_MAX]) {
    SCOPED_LINES(lines, process, "cgroup");
    int version = 0;
    while (version != 1 && next_line(&lines)) {
        char *path = lines.line;
        (void)strsep(&path, ":");
        char *controllers = strsep(&path, ":");
        if (!path) continue;
        bool is_unified = !*controllers;
        if (!is_unified && !lists(controllers, controller)) continue;
        version = is_unified ? 2 : 1;
        (void)snprintf(group, PATH_MAX, "%s", path);
    }
    return version;
}

// In `mountinfo`, a path's spaces and backslashes are written in octal, as in \040.
static char *unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; from++) {
        bool is_escape = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to++ = is_escape ? (char)((from[1] & 7) << 6 | (from[2] & 7) << 3 | (from[3] & 7)) : *from;
        if (is_escape) from += 3;
    }
    *to = '\0';
    return path;
}

typedef struct {
    const char *top;    // the group that is mounted, which in a container is the container's own
    const char *folder; // where it is
} Mount;

// A line of `mountinfo` is "id parent device top folder options... - type source options".
static bool read_mount(char *line, const char *controller, int version, Mount *mount) {
    char *after = strstr(line, " - cgroup");
    if (!after) return false;
    after += strlen(" - ");
    if (strcmp(strsep(&after, " "), version == 1 ? "cgroup" : "cgroup2") != 0) return false;
    (void)strsep(&after, " ");
    if (version == 1 && !lists(after, controller)) return false;
    char *fields[5];
    for (int i = 0; i < COUNT_OF(fields); i++)
        if (!(fields[i] = strsep(&line, " "))) return false;
    *mount = (Mount){unescape(fields[3]), unescape(fields[4])};
    return true;
}

// The path from `top` down to `group`, or null if there is none.
static const char *path_below(const char *top, const char *group) {
    size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(group, top, length) != 0) return NULL;
    const char *rest = group + length;
    bool is_outside_namespace = strncmp(rest, "/..", 3) == 0;
    return (*rest == '/' || !*rest) && !is_outside_namespace ? rest : NULL;
}

static int64_t lowest_on_path(const Mount *mount, const char *path, int version, ReadLimit *read) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s", mount->folder, path) >= (int)sizeof folder)
        return INT64_MAX;
    int64_t lowest = INT64_MAX;
    for (char *below_mount = folder + strlen(mount->folder);;) {
        int64_t limit = read(folder, version);
        if (limit > 0) lowest = smaller(lowest, limit);
        char *last = strrchr(below_mount, '/');
        if (!last) return lowest;
        *last = '\0';
    }
}

static int64_t find_limit(const char *process, const char *controller, ReadLimit *read) {
    char group[PATH_MAX];
    int version = find_group(process, controller, group);
    int64_t limit = INT64_MAX;
    SCOPED_LINES(lines, process, "mountinfo");
    while (version && next_line(&lines)) {
        Mount mount;
        if (!read_mount(lines.line, controller, version, &mount)) continue;
        const char *path = path_below(mount.top, group);
        if (path) return lowest_on_path(&mount, path, version, read);
        // Failing a mount that holds the group, the one that a container was given is the best
        // guess.
        limit = lowest_on_path(&mount, "", version, read);
    }
    return limit;
}

// NOLINTEND(clang-analyzer-unix.*)

int64_t cgroup_core_limit(const char *process) {
    return find_limit(process, "cpu", read_core_limit);
}

int64_t cgroup_memory_limit(const char *process) {
    return find_limit(process, "memory", read_memory_limit);
}
#endif
