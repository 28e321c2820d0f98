/* Reaches the state of the kernel for the harness.
 *
 * It sets only what no service can: the mode, the clock, the configuration and
 * which process runs. The scripts in tests/ build all objects through the
 * kernel's services. It reads the kernel's own variables, so that the services
 * which report a status are checked against something other than themselves. */
#include "harness.h"

static APEX_INTEGER object_id;

void adapter_reset(void)
{
    board_reset();
    object_id = 0;
}

static int run(APEX_INTEGER id, PROCESS **role)
{
    if (id < 1 || id > MAX_PROCESSES)
        return 0;
    *role = &partition.processes[id - 1];
    /* A waiting process can be looked at, but cannot run. */
    if ((*role)->state != WAITING)
        board_run(*role);
    return 1;
}

int adapter_set(harness_parameter parameter, const harness_value *value)
{
    PROCESS *caller = board.caller;
    switch (parameter) {
    case STATE_OPERATING_MODE: partition.mode = value->OPERATING_MODE; break;
    case STATE_FREE_MEMORY: partition.free_memory = value->FREE_MEMORY; break;
    case STATE_partition_RECOVERY_ACTION: partition.recovery_action = value->partition_RECOVERY_ACTION; break;
    case STATE_CLOCK: clock_interrupt(value->CLOCK); break;
    case STATE_fault_ERROR_CODE: fault_interrupt(value->fault_ERROR_CODE); break;
    case STATE_RESUME_DELAY: board.resume_delay = value->RESUME_DELAY; break;
    case STATE_OBJECT_ID: object_id = value->OBJECT_ID; break;
    case STATE_caller_PERIODIC: caller->periodic = value->caller_PERIODIC; break;
    case STATE_caller_PERIOD: caller->period = value->caller_PERIOD; break;
    case STATE_caller_TIME_CAPACITY: caller->time_capacity = value->caller_TIME_CAPACITY; break;
    case STATE_caller_TIME_TO_RELEASE: caller->next_release = partition.now + value->caller_TIME_TO_RELEASE; break;
    case STATE_caller_DEADLINE: caller->deadline = value->caller_DEADLINE; break;
    case STATE_caller_ID: return run(value->caller_ID, &board.caller);
    case STATE_background_process_ID: return run(value->background_process_ID, &board.background);
    case STATE_running_process_BASE_PRIORITY:
        partition.current->base_priority = partition.current->priority = value->running_process_BASE_PRIORITY;
        break;
    case STATE_caller_ROLE:
        if (value->caller_ROLE != ERROR_HANDLER || partition.handler.stack == NULL)
            return 0;
        board_run(board.caller = &partition.handler.process);
        break;
    case STATE_LATE_MESSAGE:
        if (strlen(value->LATE_MESSAGE) > MESSAGE_SIZE_LIMIT)
            return 0;
        strcpy(board.late_message, value->LATE_MESSAGE);
        break;
    default: return 0;
    }
    return 1;
}

/* Copies a message into a value, in which the harness has put zeros. */
static void copy(void *to, const APEX_BYTE *message, APEX_INTEGER length)
{
    if (length > 0 && length <= MAX_ERROR_MESSAGE_SIZE)
        memcpy(to, message, (size_t)length);
}

static APEX_INTEGER waiting_in(const QUEUE *queue)
{
    APEX_INTEGER count = 0;
    for (const PROCESS *p = queue->first; p != NULL && count <= MAX_PROCESSES; p = p->next)
        count++;
    return count;
}

/* Gives the index of the object under test, or -1 if there is none. */
static APEX_INTEGER chosen(const DIRECTORY *directory)
{
    APEX_INTEGER id = object_id != 0 ? object_id : directory->count;
    return id >= 1 && id <= directory->count && id <= MAX_OBJECTS ? id - 1 : -1;
}

static ROLE_TYPE role(APEX_INTEGER mutex_aside)
{
    if (board.caller == &partition.handler.process)
        return ERROR_HANDLER;
    return board.caller->mutex > 0 && board.caller->mutex != mutex_aside ? MUTEX_HOLDER : ORDINARY_PROCESS;
}

static int get_partition(harness_parameter parameter, harness_value *value)
{
    switch (parameter) {
    case STATE_OPERATING_MODE: value->OPERATING_MODE = partition.mode; break;
    case STATE_FREE_MEMORY: value->FREE_MEMORY = partition.free_memory; break;
    case STATE_partition_RECOVERY_ACTION: value->partition_RECOVERY_ACTION = partition.recovery_action; break;
    case STATE_CLOCK: value->CLOCK = partition.now; break;
    case STATE_RESUME_DELAY: value->RESUME_DELAY = board.resume_delay; break;
    case STATE_LATE_MESSAGE: strcpy(value->LATE_MESSAGE, board.late_message); break;
    case STATE_log_MESSAGE: copy(value->log_MESSAGE, board.log, board.log_length); break;
    case STATE_log_LENGTH: value->log_LENGTH = board.log_length; break;
    case STATE_BUFFER_COUNT: value->BUFFER_COUNT = partition.buffer_names.count; break;
    case STATE_BLACKBOARD_COUNT: value->BLACKBOARD_COUNT = partition.blackboard_names.count; break;
    case STATE_SEMAPHORE_COUNT: value->SEMAPHORE_COUNT = partition.semaphore_names.count; break;
    case STATE_EVENT_COUNT: value->EVENT_COUNT = partition.event_names.count; break;
    case STATE_MUTEX_COUNT: value->MUTEX_COUNT = partition.mutex_names.count; break;
    case STATE_FREE_BUFFERS: value->FREE_BUFFERS = MAX_OBJECTS - partition.buffer_names.count; break;
    case STATE_FREE_BLACKBOARDS: value->FREE_BLACKBOARDS = MAX_OBJECTS - partition.blackboard_names.count; break;
    case STATE_FREE_SEMAPHORES: value->FREE_SEMAPHORES = MAX_OBJECTS - partition.semaphore_names.count; break;
    case STATE_FREE_EVENTS: value->FREE_EVENTS = MAX_OBJECTS - partition.event_names.count; break;
    case STATE_FREE_MUTEXES: value->FREE_MUTEXES = MAX_OBJECTS - partition.mutex_names.count; break;
    default: return 0;
    }
    return 1;
}

static int get_process(harness_parameter parameter, harness_value *value)
{
    const PROCESS *caller = board.caller, *other = board.background;
    PROCESS_STATUS_TYPE *status = &value->background_process_STATUS;
    switch (parameter) {
    case STATE_caller_ID: value->caller_ID = caller->id; break;
    case STATE_caller_ROLE: value->caller_ROLE = role(0); break;
    case STATE_caller_WAITING_TIME: value->caller_WAITING_TIME = board.waiting_time; break;
    case STATE_caller_PERIODIC: value->caller_PERIODIC = caller->periodic; break;
    case STATE_caller_PERIOD: value->caller_PERIOD = caller->period; break;
    case STATE_caller_TIME_CAPACITY: value->caller_TIME_CAPACITY = caller->time_capacity; break;
    case STATE_caller_TIME_TO_RELEASE: value->caller_TIME_TO_RELEASE = caller->next_release - partition.now; break;
    case STATE_caller_DEADLINE: value->caller_DEADLINE = caller->deadline; break;
    case STATE_requester_ID:
        value->requester_ID = caller->id;
        return role(0) != ERROR_HANDLER;
    case STATE_requester_ROLE: value->requester_ROLE = role(object_id); break;
    case STATE_requester_BASE_PRIORITY: value->requester_BASE_PRIORITY = caller->base_priority; break;
    case STATE_requester_CURRENT_PRIORITY: value->requester_CURRENT_PRIORITY = caller->priority; break;
    case STATE_requester_OWNED_MUTEX: value->requester_OWNED_MUTEX = caller->mutex; break;
    case STATE_background_process_STATUS:
        status->STATE = other->state;
        status->BASE_PRIORITY = other->base_priority;
        status->CURRENT_PRIORITY = other->priority;
        status->RESULT = other->result;
        status->LENGTH = other->length;
        copy(status->MESSAGE, other->message, other->length <= MESSAGE_SIZE_LIMIT ? other->length : 0);
        break;
    default: return 0;
    }
    return 1;
}

static int get_handler(harness_parameter parameter, harness_value *value)
{
    const HANDLER *handler = &partition.handler;
    switch (parameter) {
    case STATE_error_handler_ENTRY_POINT: value->error_handler_ENTRY_POINT = handler->entry_point; break;
    case STATE_error_handler_CONCURRENCY_CONTROL: value->error_handler_CONCURRENCY_CONTROL = handler->control; break;
    case STATE_error_handler_CORE: value->error_handler_CORE = handler->core; break;
    case STATE_error_handler_PENDING_ERRORS: value->error_handler_PENDING_ERRORS = handler->pending; break;
    case STATE_error_handler_LOAD:
        value->error_handler_LOAD = handler->stack == NULL                  ? NOT_CREATED
                                    : handler->pending == 0                 ? NONE_PENDING
                                    : handler->pending < MAX_PENDING_ERRORS ? SOME_PENDING
                                                                            : SATURATED;
        break;
    default: return 0;
    }
    return 1;
}

static int get_error(harness_parameter parameter, harness_value *value)
{
    const ERROR_STATUS_TYPE *errors = partition.handler.errors;
    APEX_INTEGER pending = partition.handler.pending;
    if (pending < 1 || pending > MAX_PENDING_ERRORS)
        return 0;
    switch (parameter) {
    case STATE_oldest_error_ERROR_CODE: value->oldest_error_ERROR_CODE = errors[0].ERROR_CODE; break;
    case STATE_oldest_error_PROCESS_ID: value->oldest_error_PROCESS_ID = errors[0].FAILED_PROCESS_ID; break;
    case STATE_newest_error_ERROR_CODE: value->newest_error_ERROR_CODE = errors[pending - 1].ERROR_CODE; break;
    default: return 0;
    }
    return 1;
}

static int get_buffer(harness_parameter parameter, harness_value *value, const BUFFER *buffer)
{
    switch (parameter) {
    case STATE_buffer_WAITING_PROCESSES: value->buffer_WAITING_PROCESSES = waiting_in(&buffer->waiting); break;
    case STATE_buffer_QUEUING_DISCIPLINE: value->buffer_QUEUING_DISCIPLINE = buffer->waiting.discipline; break;
    case STATE_buffer_NB_MESSAGE: value->buffer_NB_MESSAGE = buffer->count; break;
    case STATE_buffer_MAX_NB_MESSAGE: value->buffer_MAX_NB_MESSAGE = buffer->capacity; break;
    case STATE_buffer_MAX_MESSAGE_SIZE: value->buffer_MAX_MESSAGE_SIZE = buffer->slot_size; break;
    case STATE_buffer_OLDEST_MESSAGE:
        copy(value->buffer_OLDEST_MESSAGE, buffer->slots + buffer->oldest * buffer->slot_size, buffer->lengths[buffer->oldest]);
        return buffer->count > 0;
    default: return 0;
    }
    return 1;
}

static int get_blackboard(harness_parameter parameter, harness_value *value, const BLACKBOARD *blackboard)
{
    switch (parameter) {
    case STATE_blackboard_WAITING_PROCESSES: value->blackboard_WAITING_PROCESSES = waiting_in(&blackboard->waiting); break;
    case STATE_blackboard_EMPTY_INDICATOR: value->blackboard_EMPTY_INDICATOR = blackboard->length == 0 ? EMPTY : OCCUPIED; break;
    case STATE_blackboard_MAX_MESSAGE_SIZE: value->blackboard_MAX_MESSAGE_SIZE = blackboard->size; break;
    case STATE_blackboard_MESSAGE:
        copy(value->blackboard_MESSAGE, blackboard->message, blackboard->length);
        return blackboard->length > 0;
    default: return 0;
    }
    return 1;
}

static int get_semaphore(harness_parameter parameter, harness_value *value, const SEMAPHORE *semaphore)
{
    switch (parameter) {
    case STATE_semaphore_WAITING_PROCESSES: value->semaphore_WAITING_PROCESSES = waiting_in(&semaphore->waiting); break;
    case STATE_semaphore_QUEUING_DISCIPLINE: value->semaphore_QUEUING_DISCIPLINE = semaphore->waiting.discipline; break;
    case STATE_semaphore_CURRENT_VALUE: value->semaphore_CURRENT_VALUE = semaphore->value; break;
    case STATE_semaphore_MAXIMUM_VALUE: value->semaphore_MAXIMUM_VALUE = semaphore->maximum; break;
    default: return 0;
    }
    return 1;
}

static int get_event(harness_parameter parameter, harness_value *value, const EVENT *event)
{
    switch (parameter) {
    case STATE_event_WAITING_PROCESSES: value->event_WAITING_PROCESSES = waiting_in(&event->waiting); break;
    case STATE_event_EVENT_STATE: value->event_EVENT_STATE = event->state; break;
    default: return 0;
    }
    return 1;
}

static int get_mutex(harness_parameter parameter, harness_value *value, const MUTEX *mutex)
{
    switch (parameter) {
    case STATE_mutex_WAITING_PROCESSES: value->mutex_WAITING_PROCESSES = waiting_in(&mutex->waiting); break;
    case STATE_mutex_QUEUING_DISCIPLINE: value->mutex_QUEUING_DISCIPLINE = mutex->waiting.discipline; break;
    case STATE_mutex_OWNER: value->mutex_OWNER = mutex->owner == NULL ? NULL_PROCESS_ID : mutex->owner->id; break;
    case STATE_mutex_LOCK_COUNT: value->mutex_LOCK_COUNT = mutex->lock_count; break;
    case STATE_mutex_CEILING: value->mutex_CEILING = mutex->priority; break;
    default: return 0;
    }
    return 1;
}

int adapter_get(harness_parameter parameter, harness_value *value)
{
    APEX_INTEGER i;
    return get_partition(parameter, value) || get_process(parameter, value) ||
           get_handler(parameter, value) || get_error(parameter, value) ||
           ((i = chosen(&partition.buffer_names)) >= 0 && get_buffer(parameter, value, &partition.buffers[i])) ||
           ((i = chosen(&partition.blackboard_names)) >= 0 && get_blackboard(parameter, value, &partition.blackboards[i])) ||
           ((i = chosen(&partition.semaphore_names)) >= 0 && get_semaphore(parameter, value, &partition.semaphores[i])) ||
           ((i = chosen(&partition.event_names)) >= 0 && get_event(parameter, value, &partition.events[i])) ||
           ((i = chosen(&partition.mutex_names)) >= 0 && get_mutex(parameter, value, &partition.mutexes[i]));
}

int adapter_step(double dt)
{
    (void)dt;
    return 0;
}
