/* Time management: the clock, time-outs, periods and deadlines. */
#include "kernel.h"

/* @implements LLR-TIME-1 */
static bool reached(SYSTEM_TIME_TYPE time)
{
    return time != INFINITE_TIME_VALUE && time <= partition.now;
}

/* @implements LLR-TIME-1, LLR-TIME-2 */
void clock_interrupt(SYSTEM_TIME_TYPE now)
{
    partition.now = now;
    for (APEX_INTEGER id = 1; id <= MAX_PROCESSES; id++) {
        PROCESS *process = process_at(id);
        if (process->state == WAITING && reached(process->wake_time))
            resume(process, TIMED_OUT);
        if (reached(process->deadline)) {
            process->deadline = INFINITE_TIME_VALUE;
            health_raise(process, DEADLINE_MISSED, NULL, 0);
        }
    }
}

/* @implements LLR-TIME-3 */
void GET_TIME(SYSTEM_TIME_TYPE *time, RETURN_CODE_TYPE *code)
{
    *time = partition.now;
    *code = NO_ERROR;
}

/* @implements LLR-TIME-4 */
void TIMED_WAIT(SYSTEM_TIME_TYPE delay, RETURN_CODE_TYPE *code)
{
    if (!may_wait()) {
        *code = INVALID_MODE;
    } else if (delay < 0 || delay > MAX_TIME_OUT) {
        *code = INVALID_PARAM;
    } else {
        suspend(&partition.sleeping, time_after(delay));
        *code = NO_ERROR;
    }
}

/* @implements LLR-TIME-5 */
void PERIODIC_WAIT(RETURN_CODE_TYPE *code)
{
    PROCESS *self = partition.current;
    SYSTEM_TIME_TYPE release = self->next_release;
    if (!self->periodic || !may_wait()) {
        *code = INVALID_MODE;
        return;
    }
    self->deadline = release + self->time_capacity;
    self->next_release = release + self->period;
    suspend(&partition.sleeping, release);
    *code = NO_ERROR;
}

/* @implements LLR-TIME-6 */
void REPLENISH(SYSTEM_TIME_TYPE budget, RETURN_CODE_TYPE *code)
{
    PROCESS *self = partition.current;
    if (in_handler() || partition.mode != NORMAL) {
        *code = NO_ACTION;
    } else if (!time_out_valid(budget)) {
        *code = INVALID_PARAM;
    } else if (self->periodic && (budget == INFINITE_TIME_VALUE || time_after(budget) > self->next_release)) {
        *code = INVALID_MODE;
    } else {
        self->deadline = time_after(budget);
        *code = NO_ERROR;
    }
}
