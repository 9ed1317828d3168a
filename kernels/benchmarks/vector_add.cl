KERNEL void vector_add(__global const VECTOR* restrict a, __global const VECTOR* restrict b,
                       __global VECTOR* restrict sums) {
  const size_t i = get_global_id(0);
  STREAM_OUT(sums + i, a[i] + b[i]);
}
