// Each group passes its share of the input through all of local memory, which is two arrays of `words`.
#if __OPENCL_VERSION__ >= 110
#define COPY_EVERY_OTHER(to, from, count) async_work_group_strided_copy(to, from, count, 2, 0)
#else
#define COPY_EVERY_OTHER(to, from, count) async_work_group_copy(to, from, count, 0)
#endif

__kernel void pass_through(__global const uint* input, __global uint* stored, __global uint* copied,
                           __local uint* first, __local uint* second, uint words) {
  const uint id = get_local_id(0);
  const uint size = get_local_size(0);
  input += 2 * words * get_group_id(0);
  stored += 2 * words * get_group_id(0);
  copied += 2 * words * get_group_id(0);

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
}
