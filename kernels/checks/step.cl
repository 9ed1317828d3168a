// Steps of a linear congruential generator. Steps with different keys do not commute, so the result shows the
// order in which launches ran, and how often.
__kernel void take_steps(__global const uint* input, __global uint* output, uint count, uint key, uint rounds) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  uint x = input[i];
  for (uint round = 0; round < rounds; ++round) x = x * 1664525u + key;
  output[i] = x;
}
