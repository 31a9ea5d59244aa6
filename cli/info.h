#ifndef CLI_INFO_H
#define CLI_INFO_H

void print_info(void);

#endif
