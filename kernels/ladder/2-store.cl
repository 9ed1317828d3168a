// The bare language: no name that a header or a library would have to supply.
__kernel void rung(__global int* answer) {
  answer[0] = 16;
}
