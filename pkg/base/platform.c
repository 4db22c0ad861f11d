// SPDX-License-Identifier: Apache-2.0
/* Does what Linux and macOS do in different ways. */
#include "base/platform.h"

#include "base/attributes.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

static size_t online_cores(void) {
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

#ifdef __linux__

static cpu_set_t usable;

static void find_usable(void) {
    if (sched_getaffinity(0, sizeof usable, &usable) < 0)
        CPU_ZERO(&usable);
}

/* Asked once, since a pinned thread would see only its own core. 0 if it is not known. */
static size_t count_usable(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_usable);
    return (size_t)CPU_COUNT(&usable);
}

size_t mp_platform_cores(void) {
    return count_usable() ? count_usable() : online_cores();
}

void mp_platform_pin_thread(pthread_t thread, size_t steps) {
    int core = sched_getcpu();
    if (core < 0 || !count_usable())
        return;
    while (steps) {
        core = (core + 1) % CPU_SETSIZE;
        steps -= CPU_ISSET(core, &usable) != 0;
    }
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    pthread_setaffinity_np(thread, sizeof one, &one);
}

void mp_platform_unpin_thread(pthread_t thread) {
    if (count_usable())
        pthread_setaffinity_np(thread, sizeof usable, &usable);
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
    for (size_t i = 0; i < MP_COUNT(places); i++)
        if (access(places[i], R_OK) == 0)
            return places[i];
    return NULL;
}

#else

size_t mp_platform_cores(void) {
    return online_cores();
}

void mp_platform_pin_thread(pthread_t thread, size_t steps) {
    (void)thread, (void)steps;
}

void mp_platform_unpin_thread(pthread_t thread) {
    (void)thread;
}

bool mp_platform_flush_file_system(const char *folder) {
    (void)folder;
    return false;
}

const char *mp_platform_certificates(void) {
    return NULL;
}

#endif
