// Each group reads a slab of its own, each work-item `depth` vectors of that.
KERNEL void read_global(__global const VECTOR* restrict input, __global VECTOR* restrict sums, uint depth) {
  input += get_group_id(0) * GROUP * depth + get_local_id(0);
  VECTOR sum = 0;
#pragma unroll 8
  for (uint k = 0; k < depth; ++k) sum += input[(size_t)k * GROUP];
  sums[get_global_id(0)] = sum;
}

KERNEL void write_global(__global const VECTOR* restrict seed, __global VECTOR* restrict output) {
  const uint i = get_global_id(0);
  STREAM_OUT(output + i, *seed * (i % WRITE_PERIOD + 1));
}

KERNEL void copy_global(__global const VECTOR* restrict input, __global VECTOR* restrict output) {
  const size_t i = get_global_id(0);
  STREAM_OUT(output + i, input[i]);
}

// In each round the group reads SPAN vectors of its tile, from a place that moves, so no read can be hoisted.
KERNEL void read_local(__global const VECTOR* restrict tiles, __global VECTOR* restrict sums, uint rounds) {
  __local VECTOR tile[2 * SPAN];
  const uint item = get_local_id(0);
  tiles += (uint)get_group_id(0) % TILE_PERIOD * 2 * SPAN;
  for (uint i = item; i < 2 * SPAN; i += GROUP) tile[i] = tiles[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  VECTOR sum = 0;
  for (uint round = 0; round < rounds; ++round) {
    __local const VECTOR* from = tile + (item + round) % SPAN;
    VECTOR part = 0;
#pragma unroll 8
    for (uint k = 0; k < SPAN / GROUP; ++k) part += from[k * GROUP];
    sum = sum * 3 + part;
  }
  sums[get_global_id(0)] = sum;
}
