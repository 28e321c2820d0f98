/* Tells the harness about the kernel. */
#ifndef ADAPTER_H
#define ADAPTER_H

#include "board.h"

#define ADAPTER_NAME "apex"
#define ADAPTER_VERSION APEX_VERSION

/* The requirements give a type to each range of values. The kernel does not. */
typedef APEX_INTEGER MESSAGE_SIZE_TYPE, MEMORY_TYPE, OBJECT_COUNT_TYPE, PROCESS_ID_TYPE, WAITING_RANGE_TYPE,
    ERROR_COUNT_TYPE, MESSAGE_COUNT_TYPE, CAPACITY_TYPE, SEMAPHORE_VALUE_TYPE, PRIORITY_TYPE, OWNER_TYPE,
    LOCK_COUNT_TYPE;
typedef SYSTEM_TIME_TYPE CLOCK_TYPE, DURATION_TYPE, DEADLINE_TYPE;
typedef bool FLAG_TYPE;

/* These the adapter works out from the kernel's state. */
typedef enum { ORDINARY_PROCESS, MUTEX_HOLDER, ERROR_HANDLER } ROLE_TYPE;
typedef enum { NOT_CREATED, NONE_PENDING, SOME_PENDING, SATURATED } HANDLER_LOAD_TYPE;

typedef struct {
    PROCESS_STATE_TYPE STATE;
    APEX_INTEGER BASE_PRIORITY, CURRENT_PRIORITY;
    RETURN_CODE_TYPE RESULT;
    APEX_BYTE MESSAGE[MESSAGE_SIZE_LIMIT + 1];
    APEX_INTEGER LENGTH;
} PROCESS_STATUS_TYPE;

/* When a background process has to wait, board_switch jumps out of the service.
 * The harness then finds the call's outputs not written. */
#define MAY_STAY_PENDING(call) \
    do { \
        if (setjmp(board.pending) == 0) \
            call; \
    } while (0)

#define SEND_BUFFER(...) MAY_STAY_PENDING(SEND_BUFFER(__VA_ARGS__))
#define RECEIVE_BUFFER(...) MAY_STAY_PENDING(RECEIVE_BUFFER(__VA_ARGS__))
#define READ_BLACKBOARD(...) MAY_STAY_PENDING(READ_BLACKBOARD(__VA_ARGS__))
#define WAIT_SEMAPHORE(...) MAY_STAY_PENDING(WAIT_SEMAPHORE(__VA_ARGS__))
#define WAIT_EVENT(...) MAY_STAY_PENDING(WAIT_EVENT(__VA_ARGS__))
#define ACQUIRE_MUTEX(...) MAY_STAY_PENDING(ACQUIRE_MUTEX(__VA_ARGS__))
#define TIMED_WAIT(...) MAY_STAY_PENDING(TIMED_WAIT(__VA_ARGS__))
#define PERIODIC_WAIT(...) MAY_STAY_PENDING(PERIODIC_WAIT(__VA_ARGS__))

#endif
