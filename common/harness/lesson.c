// One run of a step's program, from the command line to the exit status.
#include "lesson.h"

#include "plan.h"

static bool is_known_wrong(const struct step *step, const struct trial *trial)
{
    const struct job job = job_for(step, trial);
    return step->is_wrong_for != NULL && step->is_wrong_for(&job);
}

// Runs the trials until one fails. Skips those in which a deliberate bug would show.
static bool check_plan(const struct lesson *lesson, const struct plan *plan)
{
    const struct step *const step = lesson->self.step;
    const unsigned kinds = data_count(step->problem);
    const struct trial *largest = NULL;
    size_t passed = 0;
    for (size_t i = 0; i < plan->count; i++) {
        const struct trial *const trial = &plan->list[i];
        if (is_known_wrong(step, trial))
            continue;
        for (unsigned data = 0; data < kinds; data++) {
            const struct input input = input_make(step->problem, trial, data, lesson->options.seed);
            const struct verdict verdict = check_input(step, &input, false);
            input_free(&input);
            if (!verdict.right) {
                report_failure(lesson->to, step, trial, &verdict, &lesson->options);
                return false;
            }
        }
        largest = trial;
        passed++;
    }

    if (passed == 1)
        fprintf(lesson->to, "Right at %s, on %u kinds of data.\n",
                size_text(step->problem, largest).s, kinds);
    const char *const which =
        passed == plan->count ? "all %zu trials" : "the %zu trials that avoid its bugs";
    if (passed > 1)
        fprintf(lesson->to, "Right in %s, of sizes up to %s, on %u kinds of data.\n",
                text_of(which, passed).s, shape_text(step->problem, largest).s, kinds);
    return true;
}

// One checked call, on the shape that was given, or else on the last of the usual ones that fits.
static enum status call_for_profiler(const struct lesson *lesson)
{
    const struct step *const step = lesson->self.step;
    const struct trials shown = step->problem->shown;
    struct trial trial = lesson->options.trial;
    for (size_t i = 0; i < shown.count && !lesson->options.one_shape; i++)
        if (obstacle(step, &shown.list[i]).s[0] == '\0')
            trial = launched_as(shown.list[i], &lesson->options.trial);
    const struct input input =
        input_make(step->problem, &trial, data_of(step->problem, &trial), lesson->options.seed);
    const struct verdict verdict =
        call_once(step, &input, (struct conditions){NAN_POISON, .profiled = true});
    if (verdict.right)
        printf("One call at %s, on %s.\n", size_text(step->problem, &trial).s,
               step->problem->data[input.host.data]);
    else
        report_failure(lesson->to, step, &trial, &verdict, &lesson->options);
    input_free(&input);
    return verdict.right ? ALL_RIGHT : FOUND_WRONG;
}

// Two steps are compared only if this is the same for both.
static const struct problem *loosest(const struct problem *problem)
{
    return problem->refines != NULL ? problem->refines : problem;
}

// Where a step cannot have the clusters that it needs, its rival runs alone in its place.
static void do_without_clusters(struct lesson *lesson, struct contender baseline)
{
    if (lesson->rival.step != NULL && lacks_clusters(lesson->rival.step))
        lesson->rival = baseline;
    const struct contender self = lesson->self, rival = lesson->rival;
    if (!lacks_clusters(self.step))
        return;
    if (lesson->rival.step == NULL)
        errx(CANNOT_RUN, "%s " NEEDS_CLUSTERS "; use the simulator (add -sim to the make target)",
             self.name);
    fprintf(lesson->to, "%s " NEEDS_CLUSTERS ", so only %s runs here.\n", self.name, rival.name);
    lesson->self = rival;
    lesson->rival.step = NULL;
}

enum status run_lesson(struct contender self, struct contender rival, struct contender baseline,
                       int argc, char **argv)
{
    if (rival.step != NULL && loosest(self.step->problem) != loosest(rival.step->problem))
        rival.step = NULL;
    const struct options options = parse_options(argc, argv, self.step);
    struct lesson lesson = {self, rival, options, options.csv ? stderr : stdout};
    setvbuf(stdout, NULL, _IOLBF, 0);
    device_open(&options);
    do_without_clusters(&lesson, baseline);
    const struct step *const step = lesson.self.step;
    const struct plan plan = plan_checks(step, &options);

    fprintf(lesson.to, "%s: %s\nOn %s.\n\n", lesson.self.name, step->title, device.name);
    if (options.profile)
        return call_for_profiler(&lesson);
    const bool shown_right = !step->shows_partials || show_partials(&lesson);
    if (!check_plan(&lesson, &plan))
        return FOUND_WRONG;
    if (step->problem->shows_errors && lesson.rival.step != NULL)
        show_errors(&lesson);
    if (step->problem->shows_bits)
        show_bits(&lesson);
    if (!options.check_only && !measure(&lesson) && step->is_wrong_for == NULL)
        return FOUND_WRONG;

    if (!shown_right && step->is_wrong_for != NULL)
        fprintf(lesson.to, "\nThis step is wrong on purpose, and exits with status 1: that is the "
                           "lesson. The next step fixes it.\n");
    return shown_right ? ALL_RIGHT : FOUND_WRONG;
}
