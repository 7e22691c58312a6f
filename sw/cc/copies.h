/* Copies of structures in device code. LLVM moves at most 8 bytes at a time, and from 128 bytes on
 * one at a time, in a loop. nvcc moves as many as the alignment allows: an int4 is one access. */
#pragma once

/* LLVM's IR, as text, with such copies and zero fills made of plain loads and stores. The caller
 * frees it. */
char *widen_copies(const char *ir);
