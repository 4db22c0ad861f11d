// SPDX-License-Identifier: Apache-2.0
/* Does what Linux and macOS do in different ways. */
#include "base/platform.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

static size_t online_cores(void) {
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

#ifdef __linux__

size_t mp_platform_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : online_cores();
}

bool mp_platform_flush_file_system(const char *folder) {
    int fd = open(folder, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool flushed = syncfs(fd) == 0;
    return close(fd) == 0 && flushed;
}

/* A bundled libcurl knows only the place that the distribution it came from uses. */
const char *mp_platform_certificates(void) {
    static const char *const places[] = {
        "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu, Arch, Alpine, NixOS */
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora, RHEL, Amazon Linux */
        "/etc/pki/tls/certs/ca-bundle.crt",                  /* their older name */
        "/etc/ssl/ca-bundle.pem",                            /* SUSE */
        "/etc/ssl/cert.pem",
    };
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if (access(places[i], R_OK) == 0)
            return places[i];
    return NULL;
}

#else

size_t mp_platform_cores(void) {
    return online_cores();
}

bool mp_platform_flush_file_system(const char *folder) {
    (void)folder;
    return false;
}

const char *mp_platform_certificates(void) {
    return NULL;
}

#endif
