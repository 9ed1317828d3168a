// The functions that combine a value from each work-item of a sub-group or, with HAT_WORK_GROUP, of a work-group.
#ifdef HAT_WORK_GROUP
#define TOGETHER(name) work_group_##name
#define TEAM 0
#define TEAMS 1
#define MEMBER get_local_linear_id()
#define MEMBERS get_enqueued_local_size(0)
#define MOST_MEMBERS get_local_size(0)
#else
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define TOGETHER(name) sub_group_##name
#define TEAM get_sub_group_id()
#define TEAMS get_num_sub_groups()
#define MEMBER get_sub_group_local_id()
#define MEMBERS get_sub_group_size()
#define MOST_MEMBERS get_max_sub_group_size()
#endif

__kernel void combine(__global const int* input, __global int* output, __global int* scratch) {
  const size_t n = get_global_size(0);
  const int x = input[get_global_id(0)];
  output += get_global_id(0);
  output[0 * n] = TEAM;
  output[1 * n] = MEMBER;
  output[2 * n] = MOST_MEMBERS;
  output[3 * n] = TEAMS;
  output[4 * n] = MEMBERS;
  output[5 * n] = TOGETHER(reduce_add)(x);
  output[6 * n] = TOGETHER(reduce_min)(x);
  output[7 * n] = TOGETHER(reduce_max)(x);
  output[8 * n] = TOGETHER(scan_inclusive_add)(x);
  output[9 * n] = TOGETHER(scan_exclusive_add)(x);
  output[10 * n] = TOGETHER(scan_inclusive_max)(x);
  output[11 * n] = TOGETHER(scan_exclusive_min)(x);
  output[12 * n] = (int)TOGETHER(reduce_add)((float)x);
  output[13 * n] = TOGETHER(broadcast)(x, MEMBERS / 2);
  output[14 * n] = TOGETHER(any)(x % 37 == 0) != 0;
  output[15 * n] = TOGETHER(all)(x % 37 != 0) != 0;

  const int last = TOGETHER(broadcast)((int)get_global_id(0), MEMBERS - 1);
  scratch[get_global_id(0)] = x;
  TOGETHER(barrier)(CLK_GLOBAL_MEM_FENCE);
  output[16 * n] = scratch[(uint)last % n];

  output[17 * n] = TOGETHER(scan_inclusive_min)(x);
  output[18 * n] = TOGETHER(scan_exclusive_max)(x);
  // From either side of 2^31, where a signed comparison would go wrong.
  output[19 * n] = as_int(0x80000000u - TOGETHER(reduce_max)(0x80000000u - as_uint(x)));
#if HAT_INT64
  output[20 * n] = TOGETHER(reduce_add)(x * 0x100000000L) / 0x100000000L;
#endif
#if HAT_SHUFFLE
  output[21 * n] = sub_group_shuffle(x, MEMBERS - 1 - MEMBER);
#endif
#if HAT_BALLOT
  const uint4 votes = sub_group_ballot(x > 0);
  const uint next = (MEMBER + 1) % MEMBERS;
  output[22 * n] = shuffle(votes, (uint2)(next / 32)).x >> next % 32 & 1;
#endif
}
