/* A record of the jobs that a call really ran. The linker's --wrap puts the recorder round the
 * runtime's functions, so the real pool runs the real tasks on teams of the real sizes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct recorded_job recorded_job;

/* Work on one thread, and then perhaps a job. */
typedef struct {
    double nanoseconds;
    recorded_job *job;
} recorded_step;

typedef struct {
    int count;
    recorded_step *steps;
} recorded_task;

struct recorded_job {
    int count;
    recorded_task *tasks;
    int64_t estimate; /* the job's own, in nanoseconds */
    int team_size;    /* 1 unless it recruited a team */
    bool nests;
    bool was_posted; /* for the members of an enclosing job's team */
};

/* What this thread does from now until `end_recording` is the returned task. */
void begin_recording(void);
recorded_task end_recording(void);
void free_recording(recorded_task *task);

/* Adds work to the task that this thread is running. */
void record_work(double nanoseconds);

/* The work of a task and of all the jobs inside it. */
double total_work(const recorded_task *task);
