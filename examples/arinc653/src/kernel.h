/* The kernel's own state, and what it needs of the board that it runs on. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "apex.h"

typedef enum { IGNORE, STOP_PARTITION, RESTART_PARTITION } RECOVERY_ACTION_TYPE;
typedef enum { DORMANT, READY, WAITING } PROCESS_STATE_TYPE;

typedef struct PROCESS PROCESS;

typedef struct {
    PROCESS *first;
    QUEUING_DISCIPLINE_TYPE discipline;
} QUEUE;

struct PROCESS {
    APEX_INTEGER id;
    PROCESS_STATE_TYPE state;
    APEX_INTEGER base_priority, priority;
    APEX_INTEGER mutex;
    bool periodic;
    SYSTEM_TIME_TYPE period, time_capacity, next_release, deadline;

    /* Whoever ends a wait finishes the waiting service's work, and leaves the
     * result and any message here. */
    QUEUE *queue;
    PROCESS *next;
    SYSTEM_TIME_TYPE wake_time;
    RETURN_CODE_TYPE result;
    APEX_BYTE message[MESSAGE_SIZE_LIMIT];
    APEX_INTEGER length;
};

/* A directory names the objects of one kind. Identifiers count from 1. */
typedef struct {
    NAME_TYPE names[MAX_OBJECTS];
    APEX_INTEGER count;
} DIRECTORY;

/* Senders wait only while a buffer is full and receivers only while it is
 * empty, so one queue serves both. */
typedef struct {
    APEX_BYTE *slots;
    APEX_INTEGER lengths[NB_MESSAGE_LIMIT];
    APEX_INTEGER slot_size, capacity, oldest, count;
    QUEUE waiting;
} BUFFER;

typedef struct {
    APEX_BYTE *message;
    APEX_INTEGER size, length; /* the length is 0 while it is empty */
    QUEUE waiting;
} BLACKBOARD;

typedef struct {
    APEX_INTEGER value, maximum;
    QUEUE waiting;
} SEMAPHORE;

typedef struct {
    EVENT_STATE_TYPE state;
    QUEUE waiting;
} EVENT;

typedef struct {
    PROCESS *owner;
    APEX_INTEGER priority, lock_count;
    QUEUE waiting;
} MUTEX;

typedef struct {
    PROCESS process;
    APEX_BYTE *stack; /* NULL until the handler is created */
    SYSTEM_ADDRESS_TYPE entry_point;
    CONCURRENCY_CONTROL_TYPE control;
    APEX_INTEGER core;
    ERROR_STATUS_TYPE errors[MAX_PENDING_ERRORS];
    APEX_INTEGER pending;
} HANDLER;

/* All starts as zero: so an event is DOWN and a queue is FIFO until told otherwise. */
typedef struct {
    OPERATING_MODE_TYPE mode;
    RECOVERY_ACTION_TYPE recovery_action;
    SYSTEM_TIME_TYPE now;
    APEX_BYTE *memory;
    APEX_INTEGER free_memory;

    PROCESS processes[MAX_PROCESSES];
    PROCESS *current;
    QUEUE sleeping;
    HANDLER handler;

    DIRECTORY buffer_names, blackboard_names, semaphore_names, event_names, mutex_names;
    BUFFER buffers[MAX_OBJECTS];
    BLACKBOARD blackboards[MAX_OBJECTS];
    SEMAPHORE semaphores[MAX_OBJECTS];
    EVENT events[MAX_OBJECTS];
    MUTEX mutexes[MAX_OBJECTS];
} PARTITION;

extern PARTITION partition;

/* The board calls these. */
void kernel_start(APEX_BYTE *memory, APEX_INTEGER size);
void clock_interrupt(SYSTEM_TIME_TYPE now);
void fault_interrupt(ERROR_CODE_TYPE error);

/* The board provides these. board_switch runs other processes, and returns
 * when the current one waits no longer. */
void board_switch(void);
void board_log(const APEX_BYTE *message, APEX_INTEGER length);

/* partition.c */
APEX_BYTE *memory_take(APEX_INTEGER size);
PROCESS *process_at(APEX_INTEGER id);
bool directory_has(const DIRECTORY *directory, APEX_INTEGER id);
RETURN_CODE_TYPE directory_find(const DIRECTORY *directory, const char *name, APEX_INTEGER *id);
RETURN_CODE_TYPE directory_admit(const DIRECTORY *directory, const char *name);
APEX_INTEGER directory_add(DIRECTORY *directory, const char *name);

/* wait.c */
bool discipline_valid(QUEUING_DISCIPLINE_TYPE discipline);
bool time_out_valid(SYSTEM_TIME_TYPE time_out);
bool in_handler(void);
bool may_wait(void);
SYSTEM_TIME_TYPE time_after(SYSTEM_TIME_TYPE delay);
void suspend(QUEUE *queue, SYSTEM_TIME_TYPE wake_time);
RETURN_CODE_TYPE wait_in(QUEUE *queue, SYSTEM_TIME_TYPE time_out);
void resume(PROCESS *process, RETURN_CODE_TYPE result);
APEX_INTEGER queue_length(const QUEUE *queue);
void message_put(PROCESS *process, const APEX_BYTE *message, APEX_INTEGER length);
APEX_INTEGER message_get(APEX_BYTE *message, RETURN_CODE_TYPE result);

/* health.c */
void health_raise(const PROCESS *process, ERROR_CODE_TYPE error, const APEX_BYTE *message, APEX_INTEGER length);

#endif
