/* Where the ant colony searches. All give the same schedule. */
#pragma once

typedef enum { BACKEND_SEQ, BACKEND_CPU, BACKEND_CUDA, BACKEND_COUNT } Backend;

extern const char *const backend_names[BACKEND_COUNT];
