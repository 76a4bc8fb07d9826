// A picture has its own background, so it is legible on a page of any colour. Blue, orange, green
// and pink stay apart for colour-blind readers, and garbage has a question mark as well.
#include "frame.h"

struct theme {
    const char *page, *ink, *faint, *idle, *waste;
};

static const struct theme light = {"#f8fafb", "#1c2128", "#57606a", "#dde2e8", "#aab4bf"};
static const struct theme dark = {"#1d232a", "#e2e6ea", "#9aa5b1", "#323b45", "#5f6b78"};

static void write_theme(FILE *to, const struct theme *theme)
{
    fprintf(to, ".pic .page{fill:%s}.pic text{fill:%s}.pic .faint{fill:%s}", theme->page,
            theme->ink, theme->faint);
    fprintf(to, ".pic .idle{stroke:%s}.pic .waste{stroke:%s}", theme->idle, theme->waste);
    fprintf(to, ".pic .barrier,.pic .syncwarp,.pic .gridsync{stroke:%s}", theme->faint);
}

void begin_frame(FILE *to, int height)
{
    fprintf(to,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"pic\" width=\"600\" height=\"%d\""
            " viewBox=\"0 0 480 %d\" font-family=\"Helvetica,Arial,sans-serif\""
            " font-size=\"13.5\">\n",
            height * 5 / 4, height);
    fputs("<style>\n"
          ".pic path{fill:none}.pic .dot{stroke-linecap:round}.pic .mid{text-anchor:middle}\n"
          ".pic .title{font-weight:bold;font-size:15px}.pic .dim{stroke-opacity:.22}\n"
          ".pic .c0{stroke:#3d9ad9}.pic .c1{stroke:#e69f00}.pic .c2{stroke:#14a37f}"
          ".pic .c3{stroke:#dd8fbd}\n"
          ".pic .pad{stroke:#f2d94e}\n"
          ".pic .bad{stroke:#d01c3c}.pic .barrier{stroke-dasharray:6 3}"
          ".pic .syncwarp{stroke-dasharray:1.5 3}\n",
          to);
    write_theme(to, &light);
    fputs("\n@media (prefers-color-scheme:dark){", to);
    write_theme(to, &dark);
    fputs("}\n.pic text.on{fill:#000;font-size:12px}"
          ".pic text.mark{fill:#fff;font-size:12px;font-weight:bold}\n"
          ".pic text.small{font-size:12px}.pic text.tiny{font-size:9px}\n"
          "</style>\n",
          to);
    fprintf(to, "<rect class=\"page\" width=\"480\" height=\"%d\" rx=\"6\"/>\n", height);
}

void end_frame(FILE *to)
{
    fputs("</svg>\n", to);
}
