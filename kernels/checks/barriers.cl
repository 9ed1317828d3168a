// Work-items of a group hand values to each other. Each row of the output rests on one use of barrier().
#define FIXED 32

uint from_neighbour(__local uint* tile, uint id, uint neighbour, uint value) {
  tile[id] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint taken = tile[neighbour];
  barrier(CLK_LOCAL_MEM_FENCE);
  return taken;
}

__kernel void exchange(__global const uint* input, __global uint* output, __global uint* scratch,
                       __local uint* tile, uint rounds) {
  __local uint fixed[FIXED];
  const uint size = get_local_size(0) * get_local_size(1);
  const uint id = get_local_id(0) + get_local_size(0) * get_local_id(1);
  const uint total = size * get_num_groups(0);
  const uint first = size * get_group_id(0);
  const uint mirror = size - 1 - id;
  const uint value = input[first + id];
  output += first + id;

  if (mirror < FIXED) fixed[mirror] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  output[0 * total] = fixed[id % min(size, (uint)FIXED)];

  scratch[first + id] = value;
  barrier(CLK_GLOBAL_MEM_FENCE);
  output[1 * total] = scratch[first + mirror];

  uint mixed = value;
  for (uint round = 0; round < rounds; ++round) {
    mixed = 3 * mixed + from_neighbour(tile, id, (mirror + round) % size, mixed);
  }
  output[2 * total] = mixed;

  tile[id] = value;
  for (uint live = size; live > 1; live = (live + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (id < live / 2) tile[id] += tile[live - 1 - id];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  output[3 * total] = tile[0];
  barrier(CLK_LOCAL_MEM_FENCE);

  // Last, since PoCL compiles whatever follows such a branch twice.
  uint chosen = value;
  if (get_group_id(0) % 2 == 1) chosen = from_neighbour(tile, id, mirror, value);
  output[4 * total] = chosen;
}
