// Arrays whose element type is known only when the program runs.
#include "checker.h"
#include "problems/halves.h"

// clang-format off
const struct type types[CHECK_TYPES] = {
    [CHECK_FLOAT] = {"float", "float", 4, FLT_MAX, 0},
    [CHECK_DOUBLE] = {"double", "double", 8, FLT_MAX, 0},
    [CHECK_HALF] = {"half", "__half", 2, 61440, 0x1p-11},
    [CHECK_BF16] = {"bf16", "__nv_bfloat16", 2, 0x1.fep127, 0x1p-8},
    [CHECK_INT] = {"int", "int", 4, 0x1p30, 0},
    [CHECK_LONG] = {"int64_t", "long", 8, 0x1p30, 0},
    [CHECK_BYTE] = {"uint8_t", "unsigned char", 1, 255, 0},
    [CHECK_UNSIGNED] = {"unsigned", "unsigned", 4, 0x1p30, 0},
    [CHECK_SIZE] = {"size_t", "size_t", 8, 0x1p30, 0},
};

bool is_integer(enum check_type type)
{
    return type >= CHECK_INT;
}

double load(enum check_type type, const void *array, size_t i)
{
    switch (type) {
    case CHECK_FLOAT:    return ((const float *)array)[i];
    case CHECK_DOUBLE:   return ((const double *)array)[i];
    case CHECK_HALF:     return fp16_to_float(((const uint16_t *)array)[i]);
    case CHECK_BF16:     return bf16_to_float(((const uint16_t *)array)[i]);
    case CHECK_INT:      return ((const int *)array)[i];
    case CHECK_BYTE:     return ((const uint8_t *)array)[i];
    case CHECK_UNSIGNED: return ((const unsigned *)array)[i];
    default:             return (double)((const int64_t *)array)[i];
    }
}

void store(enum check_type type, void *array, size_t i, double value)
{
    switch (type) {
    case CHECK_FLOAT:  ((float *)array)[i] = (float)value; break;
    case CHECK_DOUBLE: ((double *)array)[i] = value; break;
    case CHECK_HALF:   ((uint16_t *)array)[i] = fp16_from_float((float)value); break;
    case CHECK_BF16:   ((uint16_t *)array)[i] = bf16_from_float((float)value); break;
    default: // the low bytes come first
        memcpy((char *)array + i * types[type].bytes, &(int64_t){(int64_t)value}, types[type].bytes);
    }
}
// clang-format on
