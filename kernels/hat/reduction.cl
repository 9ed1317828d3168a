typedef struct Shared_s { int array[64]; } Shared_t;

// The tree is in local memory: HAT_BARRIER does not order global memory, so a tree there would be a race.
HAT_KERNEL void sumGroups(HAT_GLOBAL_MEM S32Array_t* input, HAT_GLOBAL_MEM S32Array_t* sums) {
  HAT_LOCAL_MEM Shared_t shared;
  int lane = HAT_LIX;
  shared.array[(long)lane] = input->array[(long)HAT_GIX];
  for (int stride = HAT_LSX / 2; stride > 0; stride = stride / 2) {
    HAT_BARRIER;
    if (lane < stride) {
      shared.array[(long)lane] = shared.array[(long)lane] + shared.array[(long)(lane + stride)];
    }
  }
  if (lane == 0) {
    sums->array[(long)HAT_BIX] = shared.array[0];
  }
}
