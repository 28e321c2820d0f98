/* Queues of waiting processes, which every blocking service shares. */
#include "kernel.h"

/* @implements LLR-WAIT-1 */
bool discipline_valid(QUEUING_DISCIPLINE_TYPE discipline)
{
    return discipline == FIFO || discipline == PRIORITY;
}

/* @implements LLR-WAIT-2 */
bool time_out_valid(SYSTEM_TIME_TYPE time_out)
{
    return time_out >= INFINITE_TIME_VALUE && time_out <= MAX_TIME_OUT;
}

/* @implements LLR-WAIT-2 */
SYSTEM_TIME_TYPE time_after(SYSTEM_TIME_TYPE delay)
{
    if (delay == INFINITE_TIME_VALUE)
        return INFINITE_TIME_VALUE;
    return partition.now + delay;
}

/* @implements LLR-WAIT-3 */
bool in_handler(void)
{
    return partition.current == &partition.handler.process;
}

/* @implements LLR-WAIT-3 */
bool may_wait(void)
{
    return !in_handler() && partition.current->mutex == NO_MUTEX_OWNED;
}

/* @implements LLR-WAIT-4 */
void suspend(QUEUE *queue, SYSTEM_TIME_TYPE wake_time)
{
    PROCESS *self = partition.current;
    PROCESS **place = &queue->first;
    while (*place != NULL && (queue->discipline == FIFO || (*place)->priority >= self->priority))
        place = &(*place)->next;
    self->next = *place;
    *place = self;
    self->queue = queue;
    self->wake_time = wake_time;
    self->state = WAITING;
    board_switch();
}

/* @implements LLR-WAIT-5 */
RETURN_CODE_TYPE wait_in(QUEUE *queue, SYSTEM_TIME_TYPE time_out)
{
    if (time_out == 0)
        return NOT_AVAILABLE;
    if (!may_wait())
        return INVALID_MODE;
    suspend(queue, time_after(time_out));
    return partition.current->result;
}

/* @implements LLR-WAIT-6 */
void resume(PROCESS *process, RETURN_CODE_TYPE result)
{
    PROCESS **place = &process->queue->first;
    while (*place != process)
        place = &(*place)->next;
    *place = process->next;
    process->state = READY;
    process->result = result;
}

/* @implements LLR-WAIT-6 */
APEX_INTEGER queue_length(const QUEUE *queue)
{
    APEX_INTEGER length = 0;
    for (const PROCESS *process = queue->first; process != NULL; process = process->next)
        length++;
    return length;
}

/* @implements LLR-WAIT-7 */
void message_put(PROCESS *process, const APEX_BYTE *message, APEX_INTEGER length)
{
    memcpy(process->message, message, (size_t)length);
    process->length = length;
}

/* @implements LLR-WAIT-7 */
APEX_INTEGER message_get(APEX_BYTE *message, RETURN_CODE_TYPE result)
{
    if (result != NO_ERROR)
        return 0;
    memcpy(message, partition.current->message, (size_t)partition.current->length);
    return partition.current->length;
}
