/*!
[config]
name: The atomic functions of OpenCL C 2.0
build_options: -cl-std=CL3.0

[test]
name: Each function returns the old value and stores the new, in global and then in local memory
kernel_name: each
arg_in: 0 buffer uint[20] repeat 0x81234567
arg_out: 0 buffer uint[20] repeat 0xfedcba9 0x91111110 0x713579be 0xfedcba9 0x81234567 0x1214121 0x8fefcfef 0x8ece8ece \
    0x81234567 0xfedcba9
arg_out: 1 buffer uint[20] repeat 0x81234567
arg_in: 2 uint 0x81234567
arg_in: 3 uint 0xfedcba9

[test]
name: No update is lost
kernel_name: count
global_size: 4194304 1 1
local_size: 64 1 1
arg_in: 0 buffer uint[2] repeat 0 4194304
arg_out: 0 buffer uint[2] repeat 4194304 0
!*/

#define RELAXED memory_order_relaxed, memory_scope_device
#define EACH(space, cells) \
  returned[0] = atomic_exchange_explicit((space atomic_uint*)cells + 0, x, RELAXED); \
  returned[1] = atomic_fetch_add_explicit((space atomic_uint*)cells + 1, x, RELAXED); \
  returned[2] = atomic_fetch_sub_explicit((space atomic_uint*)cells + 2, x, RELAXED); \
  returned[3] = atomic_fetch_min_explicit((space atomic_uint*)cells + 3, x, RELAXED); \
  returned[4] = atomic_fetch_max_explicit((space atomic_uint*)cells + 4, x, RELAXED); \
  returned[5] = atomic_fetch_and_explicit((space atomic_uint*)cells + 5, x, RELAXED); \
  returned[6] = atomic_fetch_or_explicit((space atomic_uint*)cells + 6, x, RELAXED); \
  returned[7] = atomic_fetch_xor_explicit((space atomic_uint*)cells + 7, x, RELAXED); \
  returned[8] = atomic_fetch_min_explicit((space atomic_int*)cells + 8, (int)x, RELAXED); \
  returned[9] = atomic_fetch_max_explicit((space atomic_int*)cells + 9, (int)x, RELAXED);

kernel void each(global uint* cells, global uint* returned, uint old, uint x) {
  local uint tile[10];
  EACH(global, cells)
  returned += 10;
  for (int i = 0; i < 10; ++i) tile[i] = old;
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH(local, tile)
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 10; ++i) cells[10 + i] = tile[i];
}

kernel void count(volatile global atomic_uint* counts) {
  atomic_fetch_add_explicit(counts + 0, 1, RELAXED);
  atomic_fetch_sub_explicit(counts + 1, 1, RELAXED);
}
