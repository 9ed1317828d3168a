/*!
[config]
name: Asynchronous copies through local memory
clc_version_min: 11

[test]
kernel_name: gather
global_size: 256 1 1
local_size: 64 1 1
arg_in: 0 buffer uint[8192] repeat 1 2 3 4 5 6 7 8
arg_out: 1 buffer uint[8192] repeat 1 2 3 4 5 6 7 8
arg_out: 2 buffer uint[4096] repeat 1 3 5 7

[test]
name: Vectors, bytes and a stride, to global memory
kernel_name: scatter
global_size: 4 1 1
local_size: 4 1 1
arg_out: 0 buffer uint4[4] 1 1 1 1 2 2 2 2 3 3 3 3 4 4 4 4
arg_out: 1 buffer uchar[3] 1 2 3
arg_in: 2 buffer uint[8] repeat 0
arg_out: 2 buffer uint[8] 1 0 2 0 3 0 4 0
!*/

kernel void gather(global const uint* in, global uint* all, global uint* odd) {
  local uint first[2048], second[1024];
  const size_t group = get_group_id(0);
  event_t done = async_work_group_copy(first, in + 2048 * group, 2048, 0);
  done = async_work_group_strided_copy(second, in + 2048 * group, 1024, 2, done);
  wait_group_events(1, &done);
  barrier(CLK_LOCAL_MEM_FENCE);
  done = async_work_group_copy(all + 2048 * group, first, 2048, 0);
  done = async_work_group_copy(odd + 1024 * group, second, 1024, done);
  wait_group_events(1, &done);
}

kernel void scatter(global uint4* vectors, global uchar* bytes, global uint* spread) {
  local uint4 quads[4];
  local uchar small[4];
  local uint words[4];
  const uint i = get_local_id(0);
  quads[i] = words[i] = small[i] = i + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t done = async_work_group_copy(vectors, quads, 4, 0);
  done = async_work_group_copy(bytes, small, 3, done);
  done = async_work_group_strided_copy(spread, words, 4, 2, done);
  wait_group_events(1, &done);
}
