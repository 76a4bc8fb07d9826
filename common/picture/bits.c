// The views `bits` and `slot`: what a float addition loses, and a float with a flag in 64 bits.
// Both work their bits out from the numbers in the options a= and b=.
#include "panel.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 32 };

// The powers of two that the picture has columns for.
struct columns {
    int highest, lowest;
};

static float positive_option(const struct options *options, const char *name)
{
    const char *const given = option(options, name);
    char *end = NULL;
    const float value = given == NULL ? 0 : strtof(given, &end);
    if (given == NULL || *end != '\0' || !isnormal(value) || value < 0)
        die("this view needs %s=, a positive number", name);
    return value;
}

static int lowest_bit(double value)
{
    int power = ilogb(value);
    while (fmod(value, ldexp(1, power)) != 0)
        power--;
    return power;
}

// Bits below the power `kept` are drawn as lost. The number goes on to the power `last`.
static void draw_number(struct canvas *canvas, struct columns columns, const char *label,
                        double value, int last, int kept)
{
    const double cell = (RIGHT - MARGIN) / (columns.highest - columns.lowest + 1);
    const struct words heading = words("%s %.15g", label, value);
    begin_step(canvas, words("%s.", heading.s).s);
    paragraph(canvas, "", MARGIN, heading.s);
    for (int power = ilogb(value); power >= last && power >= columns.lowest; power--) {
        const bool is_set = fmod(floor(ldexp(value, -power)), 2) == 1, is_lost = power < kept;
        const double x = MARGIN + (columns.highest - power) * cell;
        box(canvas, is_lost ? "bad" : is_set ? "c0" : "c0 dim", x, canvas->y + 1, cell, 18);
        text(canvas,
             is_lost  ? "mark mid"
             : is_set ? "on mid"
                      : "small mid",
             x + cell / 2 - 0.75, canvas->y + 14.5, is_set ? "1" : "0");
    }
    canvas->y += 25;
    end_step(canvas);
}

static int last_bit_of_float(double value)
{
    return ilogb(value) - (FLT_MANT_DIG - 1);
}

bool draw_bits(struct panel *panel)
{
    struct canvas *const canvas = &panel->canvas;
    const float a = positive_option(&panel->options, "a"),
                b = positive_option(&panel->options, "b");
    const double exact = (double)a + b;
    const float rounded = (float)exact;
    const int kept = last_bit_of_float(exact), lowest = lowest_bit(b);
    const struct columns columns = {ilogb(exact), lowest};
    if (b > a || lowest >= kept || columns.highest - lowest >= MOST_COLUMNS ||
        ilogb(rounded) != columns.highest)
        die("choose a large a and a small b, whose exact sum has %d to %d bits", FLT_MANT_DIG + 1,
            MOST_COLUMNS);

    draw_number(canvas, columns, "The sum so far is", a, last_bit_of_float(a), lowest);
    draw_number(canvas, columns, "We add", b, lowest, lowest);
    draw_number(canvas, columns, "The exact result is", exact, lowest, kept);
    draw_number(canvas, columns, "Rounded to 24 bits, it is", rounded, kept, kept);
    paragraph(canvas, "", MARGIN, words("The addition has lost %.15g.", exact - rounded).s);
    key_box(canvas, "bad", "bits that do not fit in the float");
    return true;
}

static void draw_slot_bits(struct canvas *canvas, const char *label, uint64_t slot)
{
    enum { BITS = 64, FLAG = 32 };
    const double cell = (RIGHT - MARGIN) / (double)BITS;
    begin_step(canvas, words("%s.", label).s);
    paragraph(canvas, "", MARGIN, label);
    for (int bit = BITS - 1; bit >= 0; bit--) {
        const bool is_set = (slot >> bit & 1) != 0;
        const char *const class = bit > FLAG ? "idle" : bit == FLAG ? "c1" : "c0";
        const double x = MARGIN + (BITS - 1 - bit) * cell;
        box(canvas, words("%s%s", class, is_set || bit > FLAG ? "" : " dim").s, x, canvas->y + 1,
            cell, 18);
        text(canvas, is_set ? "on tiny mid" : "faint tiny mid", x + cell / 2 - 0.35,
             canvas->y + 13.5, is_set ? "1" : "0");
    }
    canvas->y += 25;
    end_step(canvas);
}

bool draw_flagged_slot(struct panel *panel)
{
    struct canvas *const canvas = &panel->canvas;
    const uint64_t ready = (uint64_t)1 << 32;
    const float sum = positive_option(&panel->options, "a");
    uint32_t bits;
    memcpy(&bits, &sum, sizeof bits);
    draw_slot_bits(canvas, "Empty: the block has not posted its sum yet", 0);
    draw_slot_bits(canvas, words("Ready, with a sum of %g", sum).s, ready | bits);
    draw_slot_bits(canvas, "Ready, with a sum of 0: only the flag shows it", ready);
    key_box(canvas, "idle", "not used");
    key_box(canvas, "c1", "the ready flag");
    key_box(canvas, "c0", "the 32 bits of the float");
    return true;
}
