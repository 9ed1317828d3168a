// Needs a compiler and a linker, and nothing else. Every higher rung stores 16 as its answer.
__kernel void rung(__global int* answer) {}
