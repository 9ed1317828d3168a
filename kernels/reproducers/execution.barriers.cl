/*!
# Each work-item writes how far off the value is that it took from the other end of its group: through local
# memory, through global memory, and in a loop.
[config]
name: Barriers
kernel_name: exchange

[test]
name: Groups of 39
global_size: 3900 1 1
local_size: 39 1 1
arg_in: 0 buffer int[3900] repeat -1
arg_out: 0 buffer int[3900] repeat 0
arg_out: 1 buffer int[11700] repeat 0

[test]
name: Groups of 256
global_size: 16384 1 1
local_size: 256 1 1
arg_in: 0 buffer int[16384] repeat -1
arg_out: 0 buffer int[16384] repeat 0
arg_out: 1 buffer int[49152] repeat 0
!*/

kernel void exchange(global int* scratch, global int* errors) {
  local int tile[256];
  const int id = get_local_id(0), mirror = get_local_size(0) - 1 - id;
  const int own = get_global_id(0), other = own - id + mirror;

  tile[id] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  errors[3 * own] = tile[mirror] - other;

  scratch[own] = own;
  barrier(CLK_GLOBAL_MEM_FENCE);
  errors[3 * own + 1] = scratch[other] - other;

  int value = own;
  for (int round = 0; round < 5; ++round) {
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[id] = value + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = tile[mirror];
  }
  errors[3 * own + 2] = value - (other + 5);
  barrier(CLK_GLOBAL_MEM_FENCE);
  scratch[own] = 0;
}
