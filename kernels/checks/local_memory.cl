// Each group passes its share of the input through all of local memory, which is two arrays of `words`.
#if __OPENCL_VERSION__ >= 110
#define COPY_EVERY_OTHER(to, from, count) async_work_group_strided_copy(to, from, count, 2, 0)
#else
#define COPY_EVERY_OTHER(to, from, count) async_work_group_copy(to, from, count, 0)
#endif

__kernel void pass_through(__global const uint* input, __global uint* stored, __global uint* copied,
                           __global uint* assorted, __local uint* first, __local uint* second, uint words) {
  __local uint4 quads[4];
  const uint id = get_local_id(0);
  const uint size = get_local_size(0);
  input += 2 * words * get_group_id(0);
  stored += 2 * words * get_group_id(0);
  copied += 2 * words * get_group_id(0);
  assorted += 64 * get_group_id(0);

  // NVIDIA's header has a second overload, so that any other type of count is ambiguous.
  prefetch(input, (size_t)words);
  for (uint i = id; i < words; i += size) {
    first[i] = input[i];
    second[i] = input[words + i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = id; i < words; i += size) {
    stored[i] = second[words - 1 - i];
    stored[words + i] = first[words - 1 - i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  event_t arrived[2];
  arrived[0] = async_work_group_copy(first, input + words, words, 0);
  arrived[1] = COPY_EVERY_OTHER(second, input, words);
  wait_group_events(2, arrived);
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t left = async_work_group_copy(copied, first, words, 0);
  left = async_work_group_copy(copied + words, second, words, left);
  wait_group_events(1, &left);

  // The start of `first` again: as vectors, as an odd number of bytes, and spread out.
  for (uint i = id; i < 4; i += size) quads[i] = vload4(i, first);
  mem_fence(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t others[3];
  others[0] = async_work_group_copy((__global uint4*)assorted, quads, 4, 0);
  others[1] = async_work_group_copy((__global uchar*)(assorted + 16), (__local uchar*)first, 61, 0);
  others[2] = COPY_EVERY_OTHER(assorted + 32, first, 16);
  wait_group_events(3, others);
}
