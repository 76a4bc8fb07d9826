// CUDA's streams and events. All work is done as soon as it is asked for, and vector clocks say
// what a GPU could have left undone.
#include "runtime.h"

struct clock sim_clocks[STREAMS], sim_host_clock;
bool sim_is_blocking[STREAMS] = {[PER_THREAD] = true};

static void join(struct clock *to, const struct clock *from)
{
    for (int i = 0; i < STREAMS; i++)
        to->of[i] = MAX(to->of[i], from->of[i]);
}

const struct clock *sim_stream_clock(cudaStream_t stream)
{
    const unsigned s = sim_stream_index(stream);
    join(&sim_clocks[s], &sim_host_clock);
    if (sim_is_blocking[s])
        join(&sim_clocks[s], &sim_clocks[LEGACY]);
    for (int other = 0; s == LEGACY && other < STREAMS; other++)
        if (sim_is_blocking[other])
            join(&sim_clocks[s], &sim_clocks[other]);
    return &sim_clocks[s];
}

void sim_host_waits(const struct clock *clock)
{
    for (int i = 0; i < (clock ? 1 : STREAMS); i++)
        join(&sim_host_clock, clock ? clock : &sim_clocks[i]);
}

enum { ALL_EVENT_FLAGS = 7 };

struct CUevent_st {
    bool timed;
    double milliseconds; // 0 until it is recorded
    struct clock clock;
};

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    if (flags > cudaStreamNonBlocking)
        return sim_set_error(cudaErrorInvalidValue);
    static uint64_t handle = PER_THREAD;
    while (++handle % STREAMS <= PER_THREAD)
        continue;
    sim_is_blocking[handle % STREAMS] |= flags != cudaStreamNonBlocking;
    *stream = (cudaStream_t)(void *)as_pointer(handle);
    return sim_sticky_error();
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return stream ? sim_sticky_error() : sim_set_error(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    if (sim_check_stream(stream, CALLER) ||
        sim_check_unsafe("waits for a stream", sim_is_capturing(stream), CALLER))
        return cudaPeekAtLastError();
    sim_host_waits(sim_stream_clock(stream));
    return sim_sticky_error();
}

// A query always finds that the work is over, which is as good as waiting for it.
cudaError_t cudaStreamQuery(cudaStream_t stream) ALIAS_OF(cudaStreamSynchronize);
cudaError_t cudaEventQuery(cudaEvent_t event) ALIAS_OF(cudaEventSynchronize);

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    (void)flags;
    if (!event)
        return sim_set_error(cudaErrorInvalidResourceHandle);
    if (sim_is_capturing(stream))
        return sim_forbid(cudaErrorStreamCaptureIsolation, "waits for an event from outside",
                          "Wait for it just before cudaGraphLaunch instead.", CALLER);
    if (sim_check_stream(stream, CALLER))
        return cudaErrorStreamCaptureImplicit;
    join(&sim_clocks[sim_stream_index(stream)], &event->clock);
    return sim_sticky_error();
}

// The function runs on the host, so here the whole host waits for the stream.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    sim_refuse_capture(stream, "cudaLaunchHostFunc", CALLER);
    if (sim_sticky_error() || sim_check_stream(stream, CALLER))
        return cudaPeekAtLastError();
    sim_host_waits(sim_stream_clock(stream));
    function(data);
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    if (flags > ALL_EVENT_FLAGS)
        return sim_set_error(cudaErrorInvalidValue);
    *event = sim_zeroed(1, sizeof **event);
    (*event)->timed = !(flags & cudaEventDisableTiming);
    return sim_sticky_error();
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    if (!event)
        return sim_set_error(cudaErrorInvalidResourceHandle);
    free(event);
    return sim_sticky_error();
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    if (!event)
        return sim_set_error(cudaErrorInvalidResourceHandle);
    sim_refuse_capture(stream, "cudaEventRecord", CALLER);
    if (sim_check_stream(stream, CALLER))
        return cudaErrorStreamCaptureImplicit;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    event->clock = *sim_stream_clock(stream);
    return sim_sticky_error();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    if (!event)
        return sim_set_error(cudaErrorInvalidResourceHandle);
    if (sim_check_unsafe("waits for an event", false, CALLER))
        return cudaErrorStreamCaptureUnsupported;
    sim_host_waits(&event->clock);
    return sim_sticky_error();
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    static bool told;
    if (!milliseconds)
        return sim_set_error(cudaErrorInvalidValue);
    if (!start || !end || !start->timed || !end->timed || start->milliseconds == 0 ||
        end->milliseconds == 0)
        return sim_set_error(cudaErrorInvalidResourceHandle);
    struct clock both = sim_host_clock;
    join(&both, &end->clock);
    if (memcmp(&both, &sim_host_clock, sizeof both) != 0 &&
        sim_fault("race-stream", WARNING, CALLER))
        sim_explain(
            "A GPU may return cudaErrorNotReady and no time: call cudaEventSynchronize first.",
            "host code asks for the time of an event that it has not waited for");
    if (!told)
        sim_say("event times are this CPU's, and say nothing about a GPU");
    told = true;
    *milliseconds = (float)(end->milliseconds - start->milliseconds);
    return sim_sticky_error();
}
