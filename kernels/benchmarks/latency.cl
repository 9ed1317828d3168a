// Next to no work, but the result shows that every launch ran, and ran once.
__kernel void advance(__global uint* state) {
  *state = *state * 5 + 1;
}
