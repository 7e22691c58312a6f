LIBRARY_SOURCES += $(wildcard sw/accelerator/*.c)
