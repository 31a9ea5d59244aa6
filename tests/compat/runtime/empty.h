/* Stands for the headers of the toolkit whose types cuda_runtime_api.h has here. */
