/* Huge pages, where the system gives them only on request. A fault for each 4 KB is a third of a
 * short run's time, and the model's state is too scattered for the TLB. Each is only advice. */
#pragma once
#include <stddef.h>

void huge_pages_advise(void *start, size_t bytes);

/* For the next 64 MB that the first thread gets from malloc. */
void huge_pages_for_heap(void);
