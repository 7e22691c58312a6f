/* NVIDIA's libraries talk to its driver, past the runtime, so they cannot work here. */
#pragma once

/* Stops the program, naming the library, if it has loaded one. */
void libraries_check(void);
