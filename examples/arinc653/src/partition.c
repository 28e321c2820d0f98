/* The partition: its memory, its processes and the names of its objects. */
#include "kernel.h"

PARTITION partition;

/* @implements LLR-PAR-1 */
static void process_start(PROCESS *process, APEX_INTEGER id)
{
    process->id = id;
    process->mutex = NO_MUTEX_OWNED;
    process->deadline = INFINITE_TIME_VALUE;
}

/* @implements LLR-PAR-1 */
void kernel_start(APEX_BYTE *memory, APEX_INTEGER size)
{
    memset(&partition, 0, sizeof partition);
    partition.mode = COLD_START;
    partition.memory = memory;
    partition.free_memory = size;
    for (APEX_INTEGER id = 1; id <= MAX_PROCESSES; id++)
        process_start(process_at(id), id);
    process_start(&partition.handler.process, NULL_PROCESS_ID);
}

/* @implements LLR-PAR-2 */
APEX_BYTE *memory_take(APEX_INTEGER size)
{
    APEX_BYTE *taken = partition.memory;
    if (size > partition.free_memory)
        return NULL;
    partition.memory += size;
    partition.free_memory -= size;
    return taken;
}

/* @implements LLR-PAR-3 */
PROCESS *process_at(APEX_INTEGER id)
{
    if (id < 1 || id > MAX_PROCESSES)
        return NULL;
    return &partition.processes[id - 1];
}

/* @implements LLR-DIR-1 */
bool directory_has(const DIRECTORY *directory, APEX_INTEGER id)
{
    return id >= 1 && id <= directory->count;
}

/* @implements LLR-DIR-2 */
RETURN_CODE_TYPE directory_find(const DIRECTORY *directory, const char *name, APEX_INTEGER *id)
{
    for (APEX_INTEGER i = 0; i < directory->count; i++) {
        if (strncmp(directory->names[i], name, MAX_NAME_LENGTH) == 0) {
            *id = i + 1;
            return NO_ERROR;
        }
    }
    return INVALID_CONFIG;
}

/* @implements LLR-DIR-3 */
RETURN_CODE_TYPE directory_admit(const DIRECTORY *directory, const char *name)
{
    APEX_INTEGER id;
    if (directory->count == MAX_OBJECTS)
        return INVALID_CONFIG;
    if (directory_find(directory, name, &id) == NO_ERROR)
        return NO_ACTION;
    if (partition.mode == NORMAL)
        return INVALID_MODE;
    return NO_ERROR;
}

/* @implements LLR-DIR-4 */
APEX_INTEGER directory_add(DIRECTORY *directory, const char *name)
{
    strncpy(directory->names[directory->count], name, MAX_NAME_LENGTH);
    return ++directory->count;
}
