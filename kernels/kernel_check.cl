// size_t, a vector type and math built-ins: what a runtime loses with its header or its kernel library.
// The host puts a fresh number in the place of the token.
__kernel void kernel_check(__global const float4* input, __global float4* output) {
  const size_t id = get_global_id(0);
  const float4 x = input[id];
  output[id] = exp(x) + sqrt(x) + ((float)id * 0x1p-8f + HAT_TOKEN);
}
