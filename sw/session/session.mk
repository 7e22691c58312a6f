# The part of a run that lives in the program's process, under CUDA's API.
LIBRARY_SOURCES += $(wildcard sw/session/*.c)
