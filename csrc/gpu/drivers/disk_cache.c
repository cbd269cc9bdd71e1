#include "gpu/drivers/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A file holds a binary and then its digest, which continues from the key's. Drivers trust what
// they load, so none is given bytes that are not as it made them.
#define PREFIX "plm-kernel-"

enum { MOST_FOLDER_BYTES = 256 << 20 };

typedef struct {
    char text[sizeof(DiskEntry) + 64];
} Path;

// FNV-1a, of 128 bits.
static Digest extend_digest(Digest digest, const char *data, size_t bytes) {
    const Digest prime = (Digest)1 << 88 | 0x13B;
    for (size_t i = 0; i < bytes; i++) digest = (digest ^ (uint8_t)data[i]) * prime;
    return digest;
}

static void choose_folder(char *folder, size_t room) {
    const char *chosen = getenv("PADDLE_LITE_MINI_KERNEL_CACHE");
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    int length = 0;
    if (chosen && *chosen)
        length = strcmp(chosen, "none") == 0 ? 0 : snprintf(folder, room, "%s", chosen);
    else if (caches && *caches == '/')
        length = snprintf(folder, room, "%s/paddle_lite_mini/kernels", caches);
    else if (home && *home == '/')
        length = snprintf(folder, room, "%s/.cache/paddle_lite_mini/kernels", home);
    if (length <= 0 || (size_t)length >= room) *folder = '\0';
}

void disk_entry_for(DiskEntry *entry, const char *compiler, const char *source) {
    const Digest basis = (Digest)0x6C62272E07BB0142 << 64 | 0x62B821756295C58D;
    choose_folder(entry->folder, sizeof entry->folder);
    entry->key = extend_digest(basis, compiler, strlen(compiler) + 1);
    entry->key = extend_digest(entry->key, source, strlen(source));
}

static Path path_of(const DiskEntry *entry, const char *suffix) {
    Path path;
    (void)snprintf(path.text, sizeof path.text, "%s/" PREFIX "%016" PRIx64 "%016" PRIx64 "%s",
                   entry->folder, (uint64_t)(entry->key >> 64), (uint64_t)entry->key, suffix);
    return path;
}

// A binary is code that will run, so another user's is not taken.
static char *read_own_file(int file, size_t *bytes) {
    struct stat status;
    if (fstat(file, &status) || status.st_uid != geteuid() ||
        status.st_size <= (off_t)sizeof(Digest) || status.st_size > MOST_FOLDER_BYTES)
        return NULL;
    *bytes = (size_t)status.st_size;
    char *contents = malloc(*bytes);
    if (contents && read(file, contents, *bytes) == status.st_size) return contents;
    free(contents);
    return NULL;
}

char *disk_cache_read(const DiskEntry *entry, size_t *bytes) {
    if (!disk_cache_is_on(entry)) return NULL;
    int file = open(path_of(entry, "").text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return NULL;
    char *binary = read_own_file(file, bytes);
    close(file);
    if (!binary) return NULL;
    *bytes -= sizeof(Digest);
    Digest digest = extend_digest(entry->key, binary, *bytes);
    if (memcmp(binary + *bytes, &digest, sizeof digest) == 0) return binary;
    free(binary);
    return NULL;
}

static void make_folders(const DiskEntry *entry) {
    Path path = path_of(entry, "");
    for (char *slash = path.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path.text, S_IRWXU);
    }
}

// The name of the folder's next entry, or null.
static const char *next_entry(DIR *folder) {
    for (const struct dirent *file; (file = readdir(folder));)
        if (strncmp(file->d_name, PREFIX, strlen(PREFIX)) == 0) return file->d_name;
    return NULL;
}

static int64_t count_bytes(DIR *folder, int descriptor) {
    int64_t total = 0;
    struct stat status;
    for (const char *name; (name = next_entry(folder));)
        if (fstatat(descriptor, name, &status, 0) == 0) total += status.st_size;
    return total;
}

// Old drivers and releases leave entries behind, so a folder that is full starts afresh.
static void empty_if_full(const DiskEntry *entry) {
    DIR *folder = opendir(entry->folder);
    if (!folder) return;
    int descriptor = dirfd(folder);
    if (descriptor >= 0 && count_bytes(folder, descriptor) > MOST_FOLDER_BYTES) {
        rewinddir(folder);
        for (const char *name; (name = next_entry(folder));) (void)unlinkat(descriptor, name, 0);
    }
    closedir(folder);
}

// The file gets its name only when it is whole, so processes may share the folder.
void disk_cache_write(const DiskEntry *entry, const char *binary, size_t bytes) {
    if (!disk_cache_is_on(entry)) return;
    make_folders(entry);
    empty_if_full(entry);
    Path draft = path_of(entry, ".XXXXXX");
    int file = mkstemp(draft.text);
    if (file < 0) return;
    Digest digest = extend_digest(entry->key, binary, bytes);
    bool is_whole = write(file, binary, bytes) == (ssize_t)bytes &&
                    write(file, &digest, sizeof digest) == sizeof digest;
    if (close(file) || !is_whole || rename(draft.text, path_of(entry, "").text))
        (void)unlink(draft.text);
}
