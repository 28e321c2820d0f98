/* A simulated board for the kernel: its memory, its timer and its log, and the
 * other processes that run while the caller waits. */
#ifndef BOARD_H
#define BOARD_H

#include <setjmp.h>

#include "../src/kernel.h"

typedef struct {
    /* The caller's waits are played to their end. Any other process that has to
     * wait is left waiting, by a jump to pending. */
    PROCESS *caller, *background;
    jmp_buf pending;

    SYSTEM_TIME_TYPE resume_delay, waiting_time;
    char late_message[MESSAGE_SIZE_LIMIT + 1];

    APEX_BYTE log[MAX_ERROR_MESSAGE_SIZE];
    APEX_INTEGER log_length;
} BOARD;

extern BOARD board;

void board_reset(void);

/* Makes a process the current one, starting it if it is dormant. */
void board_run(PROCESS *process);

#endif
