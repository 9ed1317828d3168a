typedef struct Shared_s { int array[64]; } Shared_t;

HAT_KERNEL void scanGroups(HAT_GLOBAL_MEM S32Array_t* data, HAT_GLOBAL_MEM S32Array_t* totals) {
  HAT_LOCAL_MEM Shared_t shared;
  int lane = HAT_LIX;
  int sum = data->array[(long)HAT_GIX];
  for (int distance = 1; distance < HAT_LSX; distance = distance * 2) {
    shared.array[(long)lane] = sum;
    HAT_BARRIER;
    if (lane >= distance) {
      sum = sum + shared.array[(long)(lane - distance)];
    }
    HAT_BARRIER;
  }
  data->array[(long)HAT_GIX] = sum;
  if (lane == HAT_LSX - 1) {
    totals->array[(long)HAT_BIX] = sum;
  }
}

HAT_KERNEL void addEarlierGroups(HAT_GLOBAL_MEM S32Array_t* data, HAT_GLOBAL_MEM S32Array_t* totals) {
  if (HAT_BIX > 0) {
    data->array[(long)HAT_GIX] = data->array[(long)HAT_GIX] + totals->array[(long)(HAT_BIX - 1)];
  }
}
