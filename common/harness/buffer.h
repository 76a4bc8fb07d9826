// Device memory between two guard zones, which show a write past either end.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct buffer {
    char *data;
    size_t bytes;
    size_t guard; // bytes on each side; 0 where the device watches memory by itself
};

// The arguments are those of device_alloc.
struct buffer buffer_alloc(size_t bytes, size_t offset, size_t element, const char *name);
void buffer_free(const struct buffer *buffer);

// To poison memory is to fill it with a value that spoils any answer that reads it. These do
// nothing where the device checks memory accesses itself.
void poison_guards(const struct buffer *buffer, int poison);
void poison_whole(const struct buffer *buffer, int poison);

bool guards_hold(const struct buffer *buffer, int poison);
bool is_full_of(const char *memory, int byte, size_t bytes);

// A copy on the host, for the caller to free.
void *fetch(const void *memory, size_t bytes);

// Zeroed host memory. Ends the program if there is none.
void *host_alloc(size_t bytes);
