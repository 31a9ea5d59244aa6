/* A record of the jobs that a call really ran. The linker's --wrap puts the recorder round the
 * runtime's functions, so the real pool runs the real tasks on teams of the real sizes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct recorded_job recorded_job;

/* Work on one thread, and then perhaps a job or a call of tsri_reserve_members. */
typedef struct {
    double nanoseconds;
    recorded_job *job;
    bool reserves;
    int members; /* that it reserves */
} recorded_step;

typedef struct {
    int count;
    recorded_step *steps;
    bool has_packed;
    bool borrows_block; /* It multiplies by a block that another task has packed. */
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

/* That task has filled a packed block, or it multiplies by one. */
void record_packing(void);
void record_use_of_block(void);

/* The work of a task and of all the jobs inside it. */
double total_work(const recorded_task *task);
