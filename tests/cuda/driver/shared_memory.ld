/* Tells the driver where a module's __shared__ variables lie. A section named as an identifier
 * would get such symbols by itself, but clang's AddressSanitizer does not guard one. */
SECTIONS {
    .shared_memory : {
        shared_memory_start = .;
        KEEP(*(.shared_memory))
        shared_memory_end = .;
    }
} INSERT AFTER .data;
