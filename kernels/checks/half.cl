// Arithmetic on halves, as scalars and as vectors, one row of the output each.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF

__kernel void halves(__global const half* as, __global const half* bs, __global half* output) {
  const size_t i = get_global_id(0);
  const size_t n = get_global_size(0);
  const half a = as[i];
  const half b = bs[i];
  output[0 * n + i] = a + b;
  output[1 * n + i] = a - b;
  output[2 * n + i] = a * b;
  output[3 * n + i] = a < b ? a : b;
  output[4 * n + i] = (half)((float)a * 3.0f);
  if (i % 4 == 0) vstore4(vload4(0, as + i) * vload4(0, bs + i), 0, output + 5 * n + i);
}
