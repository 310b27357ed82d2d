/* Back-propagation in many perceptrons: a work-group for each, and a work-item for every GROUP-th
 * output, so that neighbouring items touch neighbouring weights. It follows perceptron.h.
 *
 * The host defines HIDDEN, NODES, INPUTS, BIAS, ONLINE, STRIDE, HIDDEN_STRIDE, SIZE, GROUP and
 * CHUNK. A weight is only ever touched by one item, so items share nothing but local memory. */

#define ROWS (HIDDEN + BIAS)
#define PUSHES (HIDDEN * (1 + BIAS)) /* for the input weights, and then for the biases */
#define PARTS ((GROUP + CHUNK - 1) / CHUNK)
#define PITCH (GROUP + PARTS) /* so that the rows of a chunk start in different banks */
#define OUTER (2 * HIDDEN_STRIDE)

/* Unrolling keeps the pushes in registers, up to about as many as there are. */
#if PUSHES <= 160
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

/* Sums each of the first `count` values over the group. */
void sum_over_group(const float *values, const int count, local float *partial, local float *totals)
{
    const int item = get_local_id(0);
    UNROLL
    for (int first = 0; first < count; first += CHUNK) {
        const int rows = min(CHUNK, count - first);
        UNROLL
        for (int row = 0; row < rows; row++)
            partial[row * PITCH + item] = values[first + row];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = item; i < rows * PARTS; i += GROUP) {
            local float *row = partial + i / PARTS * PITCH;
            float sum = 0;
            for (int column = i % PARTS; column < GROUP; column += PARTS)
                sum += row[column];
            row[i % PARTS] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int row = item; row < rows; row += GROUP) {
            float sum = 0;
            for (int part = 0; part < PARTS; part++)
                sum += partial[row * PITCH + part];
            totals[first + row] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

/* Also finds the share of each row's output weights that their decay leaves. */
void activate(global const float *weights, const float *inputs, const float *rates, float decay,
              local float *activations, local float *keep)
{
    for (int row = get_local_id(0); row < ROWS; row += GROUP) {
        float kept = 1;
        for (int node = 0; node < NODES; node++) {
            const float activation =
                row < HIDDEN ? tanh(weights[row] * inputs[node] + weights[HIDDEN_STRIDE + row]) : 1;
            const float slope = 1 - activation * activation;
            activations[row * NODES + node] = activation;
            kept -= rates[node] * decay * (inputs[node] * inputs[node] + BIAS) * slope * slope;
        }
        keep[row] = kept;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* One output's column of weights. `next` holds the previous ones on entry. */
void step_output(global const float *restrict current, global float *restrict next,
                 global const float *responses, const float *inputs, const float *rates,
                 float momentum, local const float *activations, local const float *keep,
                 float *pushes)
{
    float errors[NODES] = {0};
    for (int row = 0; row < ROWS; row++) {
        float weight = current[row * STRIDE];
        if (!ONLINE)
            weight = keep[row] * (weight + momentum * (weight - next[row * STRIDE]));
        for (int node = 0; node < NODES; node++)
            errors[node] += activations[row * NODES + node] * weight;
    }
    for (int node = 0; node < NODES; node++) {
        const float output = tanh(errors[node]);
        errors[node] = (responses[node * STRIDE] - output) * (1 - output * output) * rates[node];
    }
    UNROLL
    for (int row = 0; row < ROWS; row++) {
        const float weight = current[row * STRIDE];
        const float ahead = keep[row] * (weight + momentum * (weight - next[row * STRIDE]));
        float moved = ahead, slope_push = 0, bias_push = 0;
        for (int node = 0; node < NODES; node++) {
            const float activation = activations[row * NODES + node];
            const float push = errors[node] * (1 - activation * activation);
            moved += activation * errors[node];
            slope_push += push * inputs[node];
            bias_push += push;
        }
        next[row * STRIDE] = moved;
        if (row < HIDDEN)
            pushes[row] += (ONLINE ? weight : ahead) * slope_push;
        if (BIAS && row < HIDDEN)
            pushes[BIAS * HIDDEN + row] += (ONLINE ? weight : ahead) * bias_push;
    }
}

void look_ahead(global const float *current, global float *next, float momentum)
{
    for (int row = get_local_id(0); row < HIDDEN; row += GROUP)
        for (int i = row; i < OUTER; i += HIDDEN_STRIDE)
            next[i] = current[i] + momentum * (current[i] - next[i]);
}

void step_hidden(global float *next, global const grn_segment *segment, const float *inputs,
                 const float *rates, local const float *activations, local const float *totals,
                 global const float *strengths)
{
    for (int row = get_local_id(0); row < HIDDEN; row += GROUP) {
        float slope_push = totals[row], bias_push = totals[BIAS * HIDDEN + row];
        for (int node = 0; node < NODES && !ONLINE; node++) {
            const float activation = activations[row * NODES + node],
                        slope = 1 - activation * activation;
            const float exposure = inputs[node] * inputs[node] + BIAS;
            const float restraint =
                rates[node] * activation * slope *
                (segment->penalty - 2 * segment->decay * exposure * slope * strengths[row]);
            slope_push -= restraint * inputs[node];
            bias_push -= restraint;
        }
        next[row] += segment->hidden_share * slope_push;
        if (BIAS)
            next[HIDDEN_STRIDE + row] += segment->hidden_share * bias_push;
    }
}

void exchange(global float *a, global float *b, int start, int count, int rows, int pitch)
{
    for (int column = get_local_id(0); column < count; column += GROUP) {
        for (int i = start + column; i < start + rows * pitch; i += pitch) {
            const float held = a[i];
            a[i] = b[i];
            b[i] = held;
        }
    }
}

/* Both kernels take the arrays of a grn_perceptron_batch. */
#define BATCH                                                                                      \
    global float *all_current, global float *all_previous, global const grn_segment *segments,     \
        global const float *all_inputs, global const float *all_responses,                         \
        global grn_perceptron_size *sizes, global float *all_strengths

/* Takes up to `count` steps of each perceptron's segment, from step `first`. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void advance(BATCH, int first, int count)
{
    local float activations[ROWS * NODES], keep[ROWS], totals[PUSHES], partial[CHUNK * PITCH];
    const size_t perceptron = get_group_id(0);
    const int item = get_local_id(0);
    global const grn_segment *segment = segments + perceptron;
    global float *current = all_current + perceptron * SIZE;
    global float *next = all_previous + perceptron * SIZE;
    global float *strengths = all_strengths + perceptron * HIDDEN_STRIDE;
    const int self = segment->self, end = min(first + count, segment->steps);
    float inputs[NODES], rates[NODES], pushes[PUSHES];
    for (int node = 0; node < NODES; node++) {
        inputs[node] = all_inputs[perceptron * INPUTS + node];
        rates[node] = segment->rate * segment->masses[node];
    }

    for (int step = first; step < end; step++) {
        global const float *responses =
            all_responses + (ONLINE ? step : perceptron * NODES) * STRIDE;
        const float momentum = segment->momenta[ONLINE ? 0 : step];
        if (ONLINE)
            inputs[0] = all_inputs[perceptron * INPUTS + step];
        look_ahead(current, next, momentum);
        activate(ONLINE ? current : next, inputs, rates, segment->decay, activations, keep);
        UNROLL
        for (int i = 0; i < PUSHES; i++)
            pushes[i] = 0;
        for (int output = item; output < STRIDE; output += GROUP)
            if (output != self)
                step_output(current + OUTER + output, next + OUTER + output, responses + output,
                            inputs, rates, momentum, activations, keep, pushes);
        sum_over_group(pushes, PUSHES, partial, totals);
        step_hidden(next, segment, inputs, rates, activations, totals, strengths);
        global float *used = current;
        current = next;
        next = used;
    }

    /* The two arrays take turns, and the host expects each where it was. */
    if (end > first && (end - first) % 2) {
        exchange(current, next, 0, HIDDEN, 2, HIDDEN_STRIDE);
        exchange(current, next, OUTER, STRIDE, ROWS, STRIDE);
    }
}

/* Measures each condensed perceptron at the end of its segment. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void measure(BATCH)
{
    local float activations[ROWS * NODES], keep[ROWS], totals[HIDDEN], partial[CHUNK * PITCH];
    const size_t perceptron = get_group_id(0);
    const int item = get_local_id(0);
    global const float *weights = all_current + perceptron * SIZE;
    float inputs[NODES], masses[NODES], squares[HIDDEN];
    for (int node = 0; node < NODES; node++) {
        inputs[node] = all_inputs[perceptron * INPUTS + node];
        masses[node] = segments[perceptron].masses[node];
    }
    UNROLL
    for (int row = 0; row < HIDDEN; row++) {
        squares[row] = 0;
        for (int output = item; output < STRIDE; output += GROUP) {
            const float weight = weights[OUTER + row * STRIDE + output];
            squares[row] += weight * weight;
        }
    }
    activate(weights, inputs, masses, 0, activations, keep);
    sum_over_group(squares, HIDDEN, partial, totals);

    for (int row = item; row < HIDDEN; row += GROUP)
        all_strengths[perceptron * HIDDEN_STRIDE + row] = totals[row];
    if (item == 0) {
        grn_perceptron_size size = {0, 0};
        for (int row = 0; row < ROWS; row++)
            for (int node = 0; node < NODES; node++)
                size.activity += masses[node] * activations[row * NODES + node] *
                                 activations[row * NODES + node];
        for (int row = 0; row < HIDDEN; row++)
            size.strength += totals[row];
        sizes[perceptron] = size;
    }
}
