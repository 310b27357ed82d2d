#include "core/descriptor.h"

#include <errno.h>
#include <unistd.h>

#include "core/write_signals.h"

bool grn_read_at(int file, int64_t position, void *bytes, int64_t size)
{
    for (int64_t done = 0; done < size;) {
        const ssize_t got =
            pread(file, (char *)bytes + done, (size_t)(size - done), position + done);
        if (got == 0)
            errno = ENODATA;
        if (got <= 0 && errno != EINTR)
            return false;
        done += got > 0 ? got : 0;
    }
    return true;
}

static bool write_all(int file, int64_t position, const void *bytes, int64_t size)
{
    for (int64_t done = 0; done < size;) {
        const ssize_t written =
            pwrite(file, (const char *)bytes + done, (size_t)(size - done), position + done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? written : 0;
    }
    return true;
}

bool grn_write_at(int file, int64_t position, const void *bytes, int64_t size)
{
    grn_write_signals host;
    grn_write_signals_hold(&host);
    const bool written = write_all(file, position, bytes, size);
    grn_write_signals_discard(&host);
    return written;
}
