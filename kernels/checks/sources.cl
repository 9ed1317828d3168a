// The host hands this over in pieces, with a number of its own in place of the salt. The macros are options.
__kernel void first(__global uint* output) { output[0] = HAT_KEY + HAT_FLAG; }

__kernel void second(__global uint* output) { output[1] = HAT_KEY ^ $SALT; }
