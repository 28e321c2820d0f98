/* Written by "dossier harness", which replaces this file: do not edit it.
 *
 * What the harness asks of adapter.c. */
#ifndef HARNESS_HARNESS_H
#define HARNESS_HARNESS_H

#include "adapter.h"
#include "protocol.h"

/* The parameters of the data definitions. */
typedef enum {
    STATE_BLACKBOARD_COUNT,
    STATE_FREE_BLACKBOARDS,
    STATE_blackboard_WAITING_PROCESSES,
    STATE_blackboard_EMPTY_INDICATOR,
    STATE_blackboard_MAX_MESSAGE_SIZE,
    STATE_blackboard_MESSAGE,
    STATE_BUFFER_COUNT,
    STATE_FREE_BUFFERS,
    STATE_buffer_WAITING_PROCESSES,
    STATE_buffer_NB_MESSAGE,
    STATE_buffer_MAX_NB_MESSAGE,
    STATE_buffer_MAX_MESSAGE_SIZE,
    STATE_buffer_QUEUING_DISCIPLINE,
    STATE_buffer_OLDEST_MESSAGE,
    STATE_OPERATING_MODE,
    STATE_FREE_MEMORY,
    STATE_CLOCK,
    STATE_caller_ID,
    STATE_caller_ROLE,
    STATE_caller_WAITING_TIME,
    STATE_RESUME_DELAY,
    STATE_LATE_MESSAGE,
    STATE_background_process_ID,
    STATE_background_process_STATUS,
    STATE_running_process_BASE_PRIORITY,
    STATE_OBJECT_ID,
    STATE_EVENT_COUNT,
    STATE_FREE_EVENTS,
    STATE_event_WAITING_PROCESSES,
    STATE_event_EVENT_STATE,
    STATE_log_MESSAGE,
    STATE_log_LENGTH,
    STATE_error_handler_ENTRY_POINT,
    STATE_error_handler_CONCURRENCY_CONTROL,
    STATE_error_handler_CORE,
    STATE_error_handler_PENDING_ERRORS,
    STATE_error_handler_LOAD,
    STATE_oldest_error_ERROR_CODE,
    STATE_oldest_error_PROCESS_ID,
    STATE_fault_ERROR_CODE,
    STATE_partition_RECOVERY_ACTION,
    STATE_newest_error_ERROR_CODE,
    STATE_MUTEX_COUNT,
    STATE_FREE_MUTEXES,
    STATE_mutex_WAITING_PROCESSES,
    STATE_mutex_OWNER,
    STATE_mutex_LOCK_COUNT,
    STATE_mutex_CEILING,
    STATE_mutex_QUEUING_DISCIPLINE,
    STATE_requester_ID,
    STATE_requester_ROLE,
    STATE_requester_BASE_PRIORITY,
    STATE_requester_CURRENT_PRIORITY,
    STATE_requester_OWNED_MUTEX,
    STATE_named_process_HELD_MUTEX,
    STATE_SEMAPHORE_COUNT,
    STATE_FREE_SEMAPHORES,
    STATE_semaphore_WAITING_PROCESSES,
    STATE_semaphore_CURRENT_VALUE,
    STATE_semaphore_MAXIMUM_VALUE,
    STATE_semaphore_QUEUING_DISCIPLINE,
    STATE_caller_PERIOD,
    STATE_caller_TIME_CAPACITY,
    STATE_caller_TIME_TO_RELEASE,
    STATE_caller_PERIODIC,
    STATE_caller_DEADLINE,
    STATE_interrupt_TIME,
    HARNESS_STATES
} harness_parameter;

/* The value of one of them, in the member of its name. */
typedef union {
    OBJECT_COUNT_TYPE BLACKBOARD_COUNT;
    OBJECT_COUNT_TYPE FREE_BLACKBOARDS;
    WAITING_RANGE_TYPE blackboard_WAITING_PROCESSES;
    EMPTY_INDICATOR_TYPE blackboard_EMPTY_INDICATOR;
    MESSAGE_SIZE_TYPE blackboard_MAX_MESSAGE_SIZE;
    char blackboard_MESSAGE[261];
    OBJECT_COUNT_TYPE BUFFER_COUNT;
    OBJECT_COUNT_TYPE FREE_BUFFERS;
    WAITING_RANGE_TYPE buffer_WAITING_PROCESSES;
    MESSAGE_COUNT_TYPE buffer_NB_MESSAGE;
    CAPACITY_TYPE buffer_MAX_NB_MESSAGE;
    MESSAGE_SIZE_TYPE buffer_MAX_MESSAGE_SIZE;
    QUEUING_DISCIPLINE_TYPE buffer_QUEUING_DISCIPLINE;
    char buffer_OLDEST_MESSAGE[261];
    OPERATING_MODE_TYPE OPERATING_MODE;
    MEMORY_TYPE FREE_MEMORY;
    CLOCK_TYPE CLOCK;
    PROCESS_ID_TYPE caller_ID;
    ROLE_TYPE caller_ROLE;
    SYSTEM_TIME_TYPE caller_WAITING_TIME;
    DURATION_TYPE RESUME_DELAY;
    char LATE_MESSAGE[261];
    PROCESS_ID_TYPE background_process_ID;
    PROCESS_STATUS_TYPE background_process_STATUS;
    APEX_INTEGER running_process_BASE_PRIORITY;
    APEX_INTEGER OBJECT_ID;
    OBJECT_COUNT_TYPE EVENT_COUNT;
    OBJECT_COUNT_TYPE FREE_EVENTS;
    WAITING_RANGE_TYPE event_WAITING_PROCESSES;
    EVENT_STATE_TYPE event_EVENT_STATE;
    char log_MESSAGE[517];
    APEX_INTEGER log_LENGTH;
    SYSTEM_ADDRESS_TYPE error_handler_ENTRY_POINT;
    CONCURRENCY_CONTROL_TYPE error_handler_CONCURRENCY_CONTROL;
    APEX_INTEGER error_handler_CORE;
    ERROR_COUNT_TYPE error_handler_PENDING_ERRORS;
    HANDLER_LOAD_TYPE error_handler_LOAD;
    ERROR_CODE_TYPE oldest_error_ERROR_CODE;
    PROCESS_ID_TYPE oldest_error_PROCESS_ID;
    ERROR_CODE_TYPE fault_ERROR_CODE;
    RECOVERY_ACTION_TYPE partition_RECOVERY_ACTION;
    ERROR_CODE_TYPE newest_error_ERROR_CODE;
    OBJECT_COUNT_TYPE MUTEX_COUNT;
    OBJECT_COUNT_TYPE FREE_MUTEXES;
    WAITING_RANGE_TYPE mutex_WAITING_PROCESSES;
    OWNER_TYPE mutex_OWNER;
    LOCK_COUNT_TYPE mutex_LOCK_COUNT;
    PRIORITY_TYPE mutex_CEILING;
    QUEUING_DISCIPLINE_TYPE mutex_QUEUING_DISCIPLINE;
    PROCESS_ID_TYPE requester_ID;
    ROLE_TYPE requester_ROLE;
    PRIORITY_TYPE requester_BASE_PRIORITY;
    PRIORITY_TYPE requester_CURRENT_PRIORITY;
    APEX_INTEGER requester_OWNED_MUTEX;
    OBJECT_COUNT_TYPE named_process_HELD_MUTEX;
    OBJECT_COUNT_TYPE SEMAPHORE_COUNT;
    OBJECT_COUNT_TYPE FREE_SEMAPHORES;
    WAITING_RANGE_TYPE semaphore_WAITING_PROCESSES;
    SEMAPHORE_VALUE_TYPE semaphore_CURRENT_VALUE;
    SEMAPHORE_VALUE_TYPE semaphore_MAXIMUM_VALUE;
    QUEUING_DISCIPLINE_TYPE semaphore_QUEUING_DISCIPLINE;
    DURATION_TYPE caller_PERIOD;
    DURATION_TYPE caller_TIME_CAPACITY;
    DURATION_TYPE caller_TIME_TO_RELEASE;
    FLAG_TYPE caller_PERIODIC;
    DEADLINE_TYPE caller_DEADLINE;
    CLOCK_TYPE interrupt_TIME;
    char harness_nothing;
} harness_value;

/* Puts the software in its initial state. It is called before each case. */
void adapter_reset(void);

/* These return 1 when done, and 0 for what they cannot do, which is answered
 * "unsupported". To fail the request, call harness_error. */
int adapter_set(harness_parameter parameter, const harness_value *value);
int adapter_get(harness_parameter parameter, harness_value *value);

/* Runs the software for dt seconds. The step's inputs have gone to adapter_set,
 * and its outputs are all that adapter_get then gives. */
int adapter_step(double dt);

#endif
