#include "board.h"
#include "protocol.h"

#define MILLISECOND 1000000

BOARD board;

void board_reset(void)
{
    /* More than the kernel is given, since a case may set FREE_MEMORY afresh. */
    static APEX_BYTE memory[16384];

    memset(memory, 0, sizeof memory);
    memset(&board, 0, sizeof board);
    board.resume_delay = 3 * MILLISECOND;
    board.log_length = -1;
    strcpy(board.late_message, "late message");

    kernel_start(memory, 4096);
    /* No case starts at time 0, where a delay could pass for a time. */
    partition.now = 1000 * MILLISECOND;
    board.caller = board.background = &partition.processes[0];
    board_run(board.caller);
}

void board_run(PROCESS *process)
{
    if (process->state == DORMANT) {
        process->state = READY;
        process->base_priority = process->priority = 20;
        process->period = 20 * MILLISECOND;
        process->time_capacity = 5 * MILLISECOND;
        process->next_release = partition.now + 7 * MILLISECOND;
    }
    partition.current = process;
}

void board_log(const APEX_BYTE *message, APEX_INTEGER length)
{
    if (length < 0 || length > MAX_ERROR_MESSAGE_SIZE) {
        harness_error("the log cannot take %d bytes", (int)length);
        return;
    }
    memcpy(board.log, message, (size_t)length);
    board.log_length = length;
}

static PROCESS *another_process(void)
{
    PROCESS *process = partition.processes;
    while (process < partition.processes + MAX_PROCESSES - 1 && process->state == WAITING)
        process++;
    return process;
}

/* Has another process call the service that a queue is waiting for. */
static void serve(const QUEUE *queue)
{
    const APEX_BYTE *late = (const APEX_BYTE *)board.late_message;
    APEX_INTEGER length = (APEX_INTEGER)strlen(board.late_message);
    APEX_BYTE received[MESSAGE_SIZE_LIMIT];
    RETURN_CODE_TYPE code;

    board_run(another_process());
    for (APEX_INTEGER i = 0; i < MAX_OBJECTS; i++) {
        if (queue == &partition.buffers[i].waiting && partition.buffers[i].count == 0) {
            SEND_BUFFER(i + 1, late, length, 0, &code);
        } else if (queue == &partition.buffers[i].waiting) {
            RECEIVE_BUFFER(i + 1, 0, received, &length, &code);
        } else if (queue == &partition.blackboards[i].waiting) {
            DISPLAY_BLACKBOARD(i + 1, late, length, &code);
        } else if (queue == &partition.semaphores[i].waiting) {
            SIGNAL_SEMAPHORE(i + 1, &code);
        } else if (queue == &partition.events[i].waiting) {
            SET_EVENT(i + 1, &code);
        } else if (queue == &partition.mutexes[i].waiting && partition.mutexes[i].owner != NULL) {
            board_run(partition.mutexes[i].owner);
            RELEASE_MUTEX(i + 1, &code);
        }
    }
}

/* The timer also fires a nanosecond early, which must wake nobody. */
static void run_until(SYSTEM_TIME_TYPE time, const PROCESS *waiting)
{
    if (time > partition.now)
        clock_interrupt(time - 1);
    if (waiting->state == WAITING)
        clock_interrupt(time);
}

void board_switch(void)
{
    PROCESS *self = partition.current;
    SYSTEM_TIME_TYPE start = partition.now, relief = start + board.resume_delay;
    bool limited = self->wake_time != INFINITE_TIME_VALUE;

    if (self != board.caller)
        longjmp(board.pending, 1);
    if (self->queue != &partition.sleeping && !(limited && self->wake_time <= relief)) {
        run_until(relief, self);
        /* The processes ahead in the queue are served first, and a mutex may be locked many times. */
        for (int turn = 0; turn < MAX_PROCESSES + MAX_LOCK_LEVEL && self->state == WAITING; turn++)
            serve(self->queue);
    }
    if (self->state == WAITING && limited)
        run_until(self->wake_time, self);
    partition.current = self;
    board.waiting_time = partition.now - start;
    if (self->state != READY)
        harness_error("the caller is never resumed");
}
