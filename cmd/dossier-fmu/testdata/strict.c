/* A model for FMI 2 and 3 that prints each call, and aborts at one which the
 * standard's state machine for co-simulation does not allow. It integrates
 * gain * u. The input "plan" makes it end or fail in its next step. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OK, WARNING, DISCARD, ERROR, FATAL };
enum { GO_ON = 1, END_AFTER, END_MIDWAY, REFUSE, FAIL, DIE };
enum { U = 1, GAIN, Y, PLAN };
enum { NEW = 1, SET_UP = 2, INITIALISING = 4, STEPPING = 8, STOPPED = 16, TERMINATED = 32, FAILED = 64, DEAD = 128 };

typedef struct {
    void (*logger)(void *, const char *, int, const char *, const char *, ...);
    void *(*allocate)(size_t, size_t);
    void (*release)(void *);
} callbacks;

typedef struct {
    int state, plan;
    bool set_since_step;
    double time, u, gain, y;
    const callbacks *host;
    void (*log3)(void *, int, const char *, const char *);
} model;

static void demand(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "ILLEGAL: %s\n", what);
        abort();
    }
}

static int call(model *m, const char *name, int allowed, int next)
{
    printf("%s ", name);
    fflush(stdout);
    demand(m->state & allowed, name);
    m->state = next ? next : m->state;
    return OK;
}

static int set(model *m, unsigned reference, double value)
{
    call(m, "set", reference == GAIN ? NEW | SET_UP | INITIALISING : INITIALISING | STEPPING, 0);
    demand(reference == U || reference == GAIN || reference == PLAN, "setting an output");
    m->set_since_step = m->state == STEPPING;
    m->u = reference == U ? value : m->u;
    m->gain = reference == GAIN ? value : m->gain;
    m->plan = reference == PLAN ? (int)value : m->plan;
    return OK;
}

static double get(model *m)
{
    call(m, "get", INITIALISING | STEPPING | STOPPED | TERMINATED, 0);
    demand(!m->set_since_step, "getting between a set and a step");
    return m->y;
}

static int step(model *m, double now, double dt)
{
    call(m, "step", STEPPING, m->plan == DIE ? DEAD : m->plan == FAIL ? FAILED : m->plan > GO_ON ? STOPPED : 0);
    demand(dt > 0 && fabs(now - m->time) < 1e-9, "a step that does not follow on");
    dt = m->plan == END_MIDWAY ? dt / 2 : dt;
    m->time += dt;
    m->y += m->gain * m->u * dt;
    m->set_since_step = false;
    return m->plan == DIE ? FATAL : m->plan == FAIL ? ERROR : m->plan == REFUSE ? DISCARD : OK;
}

static bool ends(const model *m) { return m->plan == END_AFTER || m->plan == END_MIDWAY; }

static model *begin(model *m, const char *token, const char *resources, const char *start, const char *end)
{
    demand(strcmp(token, "token") == 0, "the token");
    demand(strstr(resources, start) == resources && strcmp(resources + strlen(resources) - strlen(end), end) == 0, resources);
    m->state = NEW;
    m->gain = 1;
    call(m, "instantiate", NEW, 0);
    return m;
}

model *fmi2Instantiate(const char *name, int type, const char *guid, const char *resources, const callbacks *host, int visible, int logging)
{
    model *m = begin(host->allocate(1, sizeof(model)), guid, resources, "file:///", "/resources");
    demand(type == 1, "the type");
    m->host = host;
    return m;
}
int fmi2SetupExperiment(model *m, int has_tolerance, double tolerance, double start, int has_stop, double stop) { return call(m, "setup", NEW, SET_UP); }
int fmi2EnterInitializationMode(model *m) { return call(m, "enter", SET_UP, INITIALISING); }
int fmi2ExitInitializationMode(model *m) { return call(m, "exit", INITIALISING, STEPPING); }
int fmi2SetReal(model *m, const unsigned r[], size_t n, const double v[]) { return set(m, *r, *v); }
int fmi2SetInteger(model *m, const unsigned r[], size_t n, const int v[]) { return set(m, *r, *v); }
int fmi2GetReal(model *m, const unsigned r[], size_t n, double v[]) { *v = get(m); return OK; }
int fmi2GetInteger(model *m, const unsigned r[], size_t n, int v[]) { *v = (int)-get(m); return OK; }
int fmi2DoStep(model *m, double now, double dt, int no_roll_back)
{
    int status = step(m, now, dt);
    if (status == ERROR)
        m->host->logger(NULL, "strict", status, "trouble", "%s at %g in plan %d", "failed", now, m->plan);
    return ends(m) ? DISCARD : status;
}
int fmi2GetBooleanStatus(model *m, int kind, int *v) { *v = kind == 3 && ends(m); return call(m, "status", STOPPED, 0); }
int fmi2GetRealStatus(model *m, int kind, double *v) { *v = kind == 2 ? m->time : -1; return call(m, "status", STOPPED, 0); }
int fmi2Terminate(model *m) { return call(m, "terminate", STEPPING | STOPPED, TERMINATED); }
void fmi2FreeInstance(model *m) { call(m, "free", ~DEAD, 0); m->host->release(m); }

model *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *resources, bool visible, bool logging, bool event_mode,
    bool early_return, const unsigned *required, size_t n, void *environment, void (*log3)(void *, int, const char *, const char *), void *update)
{
    model *m = begin(calloc(1, sizeof(model)), token, resources, "/", "/resources/");
    demand(!event_mode && !early_return && !n && !update, "a capability that the model lacks");
    m->log3 = log3;
    return m;
}
int fmi3EnterInitializationMode(model *m, bool has_tolerance, double tolerance, double start, bool has_stop, double stop) { return call(m, "enter", NEW, INITIALISING); }
int fmi3ExitInitializationMode(model *m) { return call(m, "exit", INITIALISING, STEPPING); }
int fmi3SetFloat64(model *m, const unsigned r[], size_t n, const double v[], size_t count) { return count == 1 ? set(m, *r, *v) : ERROR; }
int fmi3SetInt64(model *m, const unsigned r[], size_t n, const int64_t v[], size_t count) { return set(m, *r, (double)*v); }
int fmi3SetInt8(model *m) { return ERROR; }
int fmi3GetInt64(model *m) { return ERROR; }
int fmi3GetFloat64(model *m, const unsigned r[], size_t n, double v[], size_t count) { *v = get(m); return OK; }
int fmi3GetInt8(model *m, const unsigned r[], size_t n, int8_t v[], size_t count) { *v = (int8_t)-get(m); return OK; }
int fmi3DoStep(model *m, double now, double dt, bool no_roll_back, bool *event, bool *terminate, bool *early, double *reached)
{
    int status = step(m, now, dt);
    if (status == ERROR)
        m->log3(NULL, status, "trouble", "failed at %g in plan 5");
    *event = *early = false;
    *terminate = ends(m);
    *reached = m->time;
    return status;
}
int fmi3Terminate(model *m) { return call(m, "terminate", STEPPING | STOPPED, TERMINATED); }
void fmi3FreeInstance(model *m) { call(m, "free", ~DEAD, 0); free(m); }
