// What a runtime declares in its built-in header.
__kernel void rung(__global int* answer) {
  const size_t id = get_global_id(0);
  const uint4 four = (uint4)(4);
  answer[id] = (int)(four.x * four.w);
}
