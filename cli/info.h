#pragma once

void print_info(void);
