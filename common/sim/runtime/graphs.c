// CUDA graphs: the work that one stream is given during a capture is kept, and done at each launch.
#include "runtime.h"

// An executable graph is a copy of this, and shares its nodes, which are never freed.
struct CUgraph_st {
    LIST(struct work) nodes;
    bool destroyed;
};

static struct capture {
    cudaGraph_t graph; // NULL while there is no capture
    cudaStream_t stream;
    bool relaxed, invalidated;
    site_t site;
} capture;

bool sim_is_capturing(cudaStream_t stream)
{
    return capture.graph && stream == capture.stream;
}

cudaError_t sim_forbid(cudaError_t error, const char *what, const char *cure, site_t site)
{
    if (sim_fault("bad-capture", ERROR, site)) {
        sim_explain(cure, "host code %s while a stream is being captured", what);
        sim_note(capture.site, "the capture begins here");
    }
    capture.invalidated = true;
    return sim_set_error(error);
}

void sim_refuse_capture(cudaStream_t stream, const char *call, site_t site)
{
    if (sim_is_capturing(stream))
        sim_unsupported(site, call, "in a capture, which may hold kernels, copies and memsets");
}

cudaError_t sim_check_stream(cudaStream_t stream, site_t site)
{
    if (!capture.graph || sim_stream_index(stream) != LEGACY ||
        !sim_is_blocking[sim_stream_index(capture.stream)])
        return cudaSuccess;
    return sim_forbid(
        cudaErrorStreamCaptureImplicit, "uses the default stream",
        "Name the captured stream in every launch, and use the Async copies and memsets.", site);
}

cudaError_t sim_check_unsafe(const char *what, bool conflicts, site_t site)
{
    if (!capture.graph || (capture.relaxed && !conflicts))
        return cudaSuccess;
    return sim_forbid(
        cudaErrorStreamCaptureUnsupported, what,
        "A capture only records work, and nothing runs until cudaGraphLaunch: do this "
        "before cudaStreamBeginCapture, or after cudaStreamEndCapture.",
        site);
}

bool sim_captures(struct work node, cudaStream_t stream, cudaError_t *error)
{
    capture.invalidated |= *error && sim_is_capturing(stream);
    if (!*error)
        *error = sim_check_stream(stream, node.site);
    if (*error || !sim_is_capturing(stream))
        return *error;
    if (capture.invalidated)
        *error = sim_set_error(cudaErrorStreamCaptureInvalidated);
    if (node.kind == LAUNCH)
        node.launch = sim_copy_launch(node.launch);
    APPEND(capture.graph->nodes, node);
    return true;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    if (sim_stream_index(stream) == LEGACY) {
        if (sim_fault("bad-capture", ERROR, CALLER))
            sim_explain("Make a stream with cudaStreamCreate, and capture that one.",
                        "the default stream cannot be captured");
        return sim_set_error(cudaErrorStreamCaptureUnsupported);
    }
    if (sim_is_capturing(stream))
        return sim_set_error(cudaErrorIllegalState);
    if (capture.graph)
        sim_unsupported(CALLER, "cudaStreamBeginCapture", "for two streams at once");
    capture = (struct capture){sim_zeroed(1, sizeof *capture.graph), stream,
                               mode == cudaStreamCaptureModeRelaxed, false, CALLER};
    return sim_sticky_error();
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    if (!sim_is_capturing(stream))
        return sim_set_error(cudaErrorIllegalState);
    *graph = capture.invalidated ? NULL : capture.graph;
    capture.graph = NULL;
    return *graph ? sim_sticky_error() : sim_set_error(cudaErrorStreamCaptureInvalidated);
}

static cudaError_t check_graph(const struct CUgraph_st *graph, site_t site)
{
    if (graph && graph->destroyed && sim_fault("bad-pointer", ERROR, site))
        sim_explain("Destroy a graph only after its last use.", "this graph has been destroyed");
    return graph && !graph->destroyed ? cudaSuccess : sim_set_error(cudaErrorInvalidValue);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *ready, cudaGraph_t graph,
                                 unsigned long long flags)
{
    if (flags)
        sim_unsupported(CALLER, "cudaGraphInstantiate", "with flags");
    if (check_graph(graph, CALLER))
        return cudaErrorInvalidValue;
    *ready = sim_copy_of(graph, sizeof *graph);
    return sim_sticky_error();
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream)
{
    const struct CUgraph_st *graph = (cudaGraph_t)ready;
    if (check_graph(graph, CALLER) ||
        (sim_is_capturing(stream) ? sim_check_unsafe("launches a graph", true, CALLER)
                                  : sim_check_stream(stream, CALLER)))
        return cudaPeekAtLastError();
    cudaError_t error = cudaSuccess;
    sim_enqueue(stream, CALLER); // no dependent launch reaches into a graph, or out of it
    for (size_t i = 0; i < graph->nodes.count && !error; i++) {
        struct work node = graph->nodes.at[i];
        node.launch.stream = stream;
        error = node.kind == LAUNCH ? (cudaError_t)sim_launch(&node.launch)
                                    : sim_transfer(node, stream, false);
    }
    sim_enqueue(stream, CALLER);
    return error;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    if (check_graph(graph, CALLER))
        return cudaErrorInvalidValue;
    graph->destroyed = true;
    return sim_sticky_error();
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready)
{
    return cudaGraphDestroy((cudaGraph_t)ready);
}
