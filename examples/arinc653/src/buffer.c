/* Buffers: bounded queues of messages. */
#include "kernel.h"

/* @implements LLR-DIR-1 */
static BUFFER *buffer_at(APEX_INTEGER id)
{
    return directory_has(&partition.buffer_names, id) ? &partition.buffers[id - 1] : NULL;
}

/* @implements LLR-BUF-2 */
static void push(BUFFER *buffer, const APEX_BYTE *message, APEX_INTEGER length)
{
    APEX_INTEGER slot = (buffer->oldest + buffer->count) % buffer->capacity;
    memcpy(buffer->slots + slot * buffer->slot_size, message, (size_t)length);
    buffer->lengths[slot] = length;
    buffer->count++;
}

/* @implements LLR-BUF-2 */
static APEX_INTEGER pop(BUFFER *buffer, APEX_BYTE *message)
{
    APEX_INTEGER slot = buffer->oldest;
    memcpy(message, buffer->slots + slot * buffer->slot_size, (size_t)buffer->lengths[slot]);
    buffer->oldest = (slot + 1) % buffer->capacity;
    buffer->count--;
    return buffer->lengths[slot];
}

/* @implements LLR-BUF-1 */
void CREATE_BUFFER(const char *name, APEX_INTEGER max_message_size, APEX_INTEGER max_nb_message,
                   QUEUING_DISCIPLINE_TYPE discipline, APEX_INTEGER *id, RETURN_CODE_TYPE *code)
{
    *code = directory_admit(&partition.buffer_names, name);
    if (*code != NO_ERROR)
        return;
    if (max_message_size < 1 || max_message_size > MESSAGE_SIZE_LIMIT ||
        max_nb_message < 1 || max_nb_message > NB_MESSAGE_LIMIT || !discipline_valid(discipline)) {
        *code = INVALID_PARAM;
        return;
    }
    APEX_BYTE *slots = memory_take(max_message_size * max_nb_message);
    if (slots == NULL) {
        *code = INVALID_CONFIG;
        return;
    }
    *id = directory_add(&partition.buffer_names, name);
    BUFFER *buffer = buffer_at(*id);
    buffer->slots = slots;
    buffer->slot_size = max_message_size;
    buffer->capacity = max_nb_message;
    buffer->waiting.discipline = discipline;
}

/* @implements LLR-BUF-3 */
void SEND_BUFFER(APEX_INTEGER id, const APEX_BYTE *message, APEX_INTEGER length, SYSTEM_TIME_TYPE time_out,
                 RETURN_CODE_TYPE *code)
{
    BUFFER *buffer = buffer_at(id);
    if (buffer == NULL || length < 1 || length > buffer->slot_size || !time_out_valid(time_out)) {
        *code = INVALID_PARAM;
    } else if (buffer->count == buffer->capacity) {
        message_put(partition.current, message, length);
        *code = wait_in(&buffer->waiting, time_out);
    } else if (buffer->waiting.first != NULL) {
        message_put(buffer->waiting.first, message, length);
        resume(buffer->waiting.first, NO_ERROR);
        *code = NO_ERROR;
    } else {
        push(buffer, message, length);
        *code = NO_ERROR;
    }
}

/* @implements LLR-BUF-4 */
void RECEIVE_BUFFER(APEX_INTEGER id, SYSTEM_TIME_TYPE time_out, APEX_BYTE *message, APEX_INTEGER *length,
                    RETURN_CODE_TYPE *code)
{
    BUFFER *buffer = buffer_at(id);
    if (buffer == NULL || !time_out_valid(time_out)) {
        *code = INVALID_PARAM;
    } else if (buffer->count == 0) {
        *code = wait_in(&buffer->waiting, time_out);
        *length = message_get(message, *code);
    } else {
        PROCESS *sender = buffer->waiting.first;
        *length = pop(buffer, message);
        if (sender != NULL) {
            push(buffer, sender->message, sender->length);
            resume(sender, NO_ERROR);
        }
        *code = NO_ERROR;
    }
}

/* @implements LLR-DIR-2 */
void GET_BUFFER_ID(const char *name, APEX_INTEGER *id, RETURN_CODE_TYPE *code)
{
    *code = directory_find(&partition.buffer_names, name, id);
}

/* @implements LLR-BUF-5 */
void GET_BUFFER_STATUS(APEX_INTEGER id, BUFFER_STATUS_TYPE *status, RETURN_CODE_TYPE *code)
{
    const BUFFER *buffer = buffer_at(id);
    if (buffer == NULL) {
        *code = INVALID_PARAM;
        return;
    }
    status->NB_MESSAGE = buffer->count;
    status->MAX_NB_MESSAGE = buffer->capacity;
    status->MAX_MESSAGE_SIZE = buffer->slot_size;
    status->WAITING_PROCESSES = queue_length(&buffer->waiting);
    *code = NO_ERROR;
}
