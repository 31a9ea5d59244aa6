#pragma once

/* Stands for any of the library's calls that set its count. */
void set_count(int threads);
