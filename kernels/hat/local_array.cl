typedef struct Shared_s { int array[64]; } Shared_t;

// Reverses each group's part, so that every element crosses between two work-items.
HAT_KERNEL void reverseGroups(HAT_GLOBAL_MEM S32Array_t* input, HAT_GLOBAL_MEM S32Array_t* output) {
  HAT_LOCAL_MEM Shared_t shared;
  shared.array[(long)HAT_LIX] = input->array[(long)HAT_GIX];
  HAT_BARRIER;
  output->array[(long)HAT_GIX] = shared.array[(long)(HAT_LSX - 1 - HAT_LIX)];
}
